"""Applies one batch of commands to a partition's rooms and events, in memory."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from cellrace_game.changes import Changes
from cellrace_game.event import dispatch as event_dispatch
from cellrace_game.event import hosting
from cellrace_game.partition.cache import Cache, Cached, Timed
from cellrace_game.partition.match_queue import MatchQueue
from cellrace_game.room import dispatch, event_games, opening, timing
from cellrace_game.room.state import Room
from cellrace_protocol.shapes import Player
from cellrace_store.schema.commands import (
    Command,
    FindMatch,
    ListSeekers,
    Open,
    Outcome,
    Play,
    Probe,
    Tick,
    Withdraw,
)
from cellrace_store.schema.event_commands import Enter, Found, SetGame
from cellrace_store.schema.updates import Failed, Noted

WAITING_COMMANDS = 4096

_ROOMLESS = frozenset({Outcome, Probe, FindMatch, Withdraw, ListSeekers})


def needs_log(command: Command) -> bool:
    return type(command) not in _ROOMLESS


@dataclass
class Batch:
    """`pairings` has the stored pairing of each ticket in it, and `players` the name of each
    entrant whose room it may have to make. No round starts before `resumed_at`.
    """

    cache: Cache
    queue: MatchQueue
    pending_effects: Container[str]
    pairings: dict[str, Open]
    players: Mapping[str, Player]
    is_overloaded: bool
    resumed_at: int
    out: Changes = field(default_factory=Changes)
    touched: dict[str, Cached] = field(default_factory=dict)
    new_pairings: dict[str, Open] = field(default_factory=dict)
    ended_effects: set[str] = field(default_factory=set)
    void_deadlines: set[str] = field(default_factory=set)
    waiting: Timed = field(default_factory=list)

    def apply(self, command: Command, now: int) -> None:
        cached = self.cache.cached.get(command.room)
        if cached is None and needs_log(command) and command.room in self.cache.loading:
            self._wait(command, now)
        elif type(command) is Play or self._is_for_a_log(command, now):
            cached = cached or self._make(command, now)
            if cached is None:
                return
            self.touched[command.room], subject = cached, cached.subject
            if not isinstance(subject, Room):
                event_dispatch.handle(subject, command, now, self.resumed_at, self.out)
            elif made := dispatch.handle(subject, command, now, self.out):
                self._add(made, now)

    def fail(self, command: Command, code: str, message: str) -> None:
        """Answer a command without applying it, so that it does not come back."""
        if isinstance(command, Outcome):
            self._end_effect(command.effect)
        elif isinstance(command, Tick):
            self.void_deadlines.add(command.room)
        self.out.answer(command.origin, command.room, Failed(code, message))

    def _wait(self, command: Command, now: int) -> None:
        if len(self.cache.loading[command.room].waiting) < WAITING_COMMANDS:
            self.waiting.append((now, command))
        else:
            busy = Failed("unavailable", "this room is being loaded: try again")
            self.out.answer(command.origin, command.room, busy)

    def _is_for_a_log(self, command: Command, now: int) -> bool:
        if isinstance(command, Outcome):
            return self._end_effect(command.effect) and needs_log(command)
        if isinstance(command, FindMatch | Withdraw):
            paired = self.queue.handle(command, now, self.pairings, self.out)
            self.new_pairings |= paired
        elif isinstance(command, ListSeekers):
            self.queue.list_seekers(command, now, self.out)
        elif isinstance(command, Probe):
            self.out.answer(command.origin, command.room, Noted())
        return needs_log(command)

    def _make(self, command: Command, now: int) -> Cached | None:
        """Deal with a command that finds no log. Return what it is still to be applied to."""
        if command.room in self.cache.unreadable:
            self.fail(command, "no_such_room", "this room's log is damaged and cannot be read")
        elif isinstance(command, SetGame) and not event_games.may_open(command, now):
            event_games.report_missing(command, self.out)
        elif isinstance(command, SetGame):
            return self._add(event_games.open_room(command, self.players[command.player], now), now)
        elif self.is_overloaded and isinstance(command, Open | Found):
            self.fail(command, "unavailable", "the server is too far behind to open a room")
        elif isinstance(command, Open):
            self._add(opening.open_room(command, now, self.out, self.cache.countdown_ms), now)
        elif isinstance(command, Found):
            return self.cache.add(hosting.found(command, now, self.out), now)
        elif isinstance(command, Enter) and command.heat and now < (command.heat.starts_at or 0):
            found = Found(command.room, None, None, command.heat)
            return self.cache.add(hosting.found(found, now, self.out), now)
        else:
            self.fail(command, "no_such_room", "there is no such room, or it has expired")
        return None

    def _add(self, room: Room, now: int) -> Cached:
        room.deadline = timing.next_deadline(room)
        self.touched[room.id] = cached = self.cache.add(room, now)
        return cached

    def _end_effect(self, effect_id: str) -> bool:
        if effect_id not in self.pending_effects or effect_id in self.ended_effects:
            return False
        self.ended_effects.add(effect_id)
        return True
