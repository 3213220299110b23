"""Applies one batch of commands to a partition's rooms, in memory."""

from collections.abc import Container

from cellrace_game.partition.match_queue import MatchQueue
from cellrace_game.partition.room_cache import Shelf
from cellrace_game.room import dispatch, opening, timing
from cellrace_game.room.changes import Output
from cellrace_game.room.state import Room
from cellrace_store.schema.commands import (
    Command,
    Create,
    Outcome,
    Play,
    Probe,
    Seek,
    Tick,
    Withdraw,
)
from cellrace_store.schema.updates import Failed, Noted

_ROOMLESS = (Outcome, Probe, Seek, Withdraw)


def needs_room(command: Command) -> bool:
    return type(command) not in _ROOMLESS


class Turn:
    def __init__(
        self,
        out: Output,
        shelf: Shelf,
        queue: MatchQueue,
        pairings: dict[str, Create],
        pending_effects: Container[str],
        is_overloaded: bool,
    ) -> None:
        self.out = out
        self.touched: dict[str, Room] = {}
        self.ended_effects: set[str] = set()
        self.void_deadlines: set[str] = set()
        self._shelf = shelf
        self._queue = queue
        self._pairings = pairings
        self._pending_effects = pending_effects
        self._is_overloaded = is_overloaded

    def apply(self, command: Command, now: int) -> None:
        if type(command) is not Play and not self._is_for_a_room(command, now):
            return
        room = self._shelf.rooms.get(command.room)
        if room is None:
            self._apply_to_no_room(command, now)
            return
        self.touched[room.id] = room
        dispatch.handle(room, command, now, self.out)
        while self.out.new_rooms:
            self._add(self.out.new_rooms.pop())

    def fail(self, command: Command, code: str, message: str) -> None:
        """Answer a command without applying it, so that it does not come back."""
        if isinstance(command, Outcome):
            self._end_effect(command.effect)
        elif isinstance(command, Tick):
            self.void_deadlines.add(command.room)
        self.out.answer(command.origin, command.room, Failed(code, message))

    def _is_for_a_room(self, command: Command, now: int) -> bool:
        if isinstance(command, Outcome):
            return self._end_effect(command.effect) and needs_room(command)
        if isinstance(command, Seek | Withdraw):
            self._queue.handle(command, now, self._pairings, self.out)
        elif isinstance(command, Probe):
            self.out.answer(command.origin, command.room, Noted())
        return needs_room(command)

    def _apply_to_no_room(self, command: Command, now: int) -> None:
        if command.room in self._shelf.unreadable:
            self.fail(command, "no_such_room", "this room's log is damaged and cannot be read")
        elif not isinstance(command, Create):
            self.fail(command, "no_such_room", "there is no such room, or it has expired")
        elif self._is_overloaded:
            self.fail(command, "unavailable", "the server is too far behind to open a room")
        else:
            self._add(opening.create(command, now, self.out))

    def _add(self, room: Room) -> None:
        room.deadline = timing.next_deadline(room)
        self._shelf.rooms[room.id] = self.touched[room.id] = room

    def _end_effect(self, effect_id: str) -> bool:
        if effect_id not in self._pending_effects or effect_id in self.ended_effects:
            return False
        self.ended_effects.add(effect_id)
        self.out.end_effect(effect_id)
        return True
