"""The rooms and events of a partition that are in memory. Others are loaded from their logs."""

import asyncio
import heapq
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from cellrace_engine import Game, Refusal
from cellrace_game.event import rounds
from cellrace_game.event.state import Event
from cellrace_game.metrics import FAULTS
from cellrace_game.room import timing
from cellrace_game.room.state import Room
from cellrace_protocol.shapes import Player
from cellrace_store import keys
from cellrace_store.partition.lease import Lease
from cellrace_store.schema.commands import Command
from cellrace_store.schema.event_log import decode_entries
from cellrace_store.schema.event_state import applied
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord, UnreadableLog, decode_log
from cellrace_store.store import Store

ROOMS = 50_000
IDLE_MS = 60_000
LOADS_AT_ONCE = 100
LONG_LOG_COMMANDS = 1000
COMMANDS_A_SLICE = 200
UNREADABLE_ROOMS = 1000

_DAMAGE = (UnreadableLog, Refusal, ValueError, LookupError)

# Commands, each with the time at which it was sent.
Timed = list[tuple[int, Command]]


@dataclass(slots=True)
class Cached:
    """`appended` counts the moves that follow the log's record, which was `written_at` then."""

    subject: Room | Event
    used_at: int
    written_at: int = 0
    appended: int = 0


@dataclass
class Loading:
    """A long room is replayed beside the partition's work, and only its own commands wait."""

    task: asyncio.Task[Room | None]
    waiting: Timed = field(default_factory=list)


class Cache:
    def __init__(
        self, lease: Lease, store: Store, countdown_ms: int, on_loaded: Callable[[str], None]
    ) -> None:
        self.cached: dict[str, Cached] = {}
        self.loading: dict[str, Loading] = {}
        self.unreadable: set[str] = set()
        self.countdown_ms = countdown_ms
        self._lease = lease
        self._store = store
        self._on_loaded = on_loaded

    def add(self, subject: Room | Event, now: int) -> Cached:
        self.cached[subject.id] = cached = Cached(subject, now)
        return cached

    async def load(self, ids: list[str]) -> None:
        """Bring in those that exist, leaving the event loop its turns."""
        if len(self.unreadable) > UNREADABLE_ROOMS:
            self.unreadable.clear()
        ids = [each for each in ids if each not in self.loading]
        for start in range(0, len(ids), LOADS_AT_ONCE):
            await self._load(ids[start : start + LOADS_AT_ONCE])

    def take_loaded(self) -> Timed:
        """Admit the long rooms that are ready, and return the commands that waited for them."""
        waited: Timed = []
        for room_id in [key for key, each in self.loading.items() if each.task.done()]:
            loading = self.loading.pop(room_id)
            if room := loading.task.result():
                self.add(room, self._store.clock.now())
            waited += loading.waiting
        return waited

    def put_away(self, ended: Room) -> None:
        """Free an ended room, unless reading it for each request would hold up the partition."""
        if sum(seat.seq for seat in ended.seats) < LONG_LOG_COMMANDS:
            del self.cached[ended.id]

    def evict(self, now: int) -> None:
        self.cached = {key: c for key, c in self.cached.items() if now - c.used_at < IDLE_MS}
        surplus = len(self.cached) - ROOMS
        for each in heapq.nsmallest(surplus, self.cached.values(), key=lambda each: each.used_at):
            del self.cached[each.subject.id]

    async def _load(self, ids: list[str]) -> None:
        found: dict[str, tuple[bytes, RoomRecord]] = {}
        for subject, log in zip(ids, await self._lease.logs(ids), strict=True):
            try:
                if log is not None and keys.is_event_id(subject):
                    await self._load_event(subject, log)
                elif log is not None and subject not in self.unreadable:
                    found[subject] = (log, decode_log(log))
            except _DAMAGE as error:
                await self._set_aside(subject, log or b"", error)
        if not found:
            return
        players = await self._store.players.named(
            player for _, record in found.values() for player in record.players
        )
        for room_id, (log, record) in found.items():
            length = sum(len(seat.commands) for seat in record.seats if seat.final is None)
            # What an event has put into the stream must not wait where a crash would lose it.
            if length >= LONG_LOG_COMMANDS and not isinstance(record.purpose, EventGame):
                self._load_beside(room_id, log, record, players)
            elif room := await self._replayed(room_id, log, record, players):
                self.add(room, self._store.clock.now())

    def _load_beside(
        self, room_id: str, log: bytes, record: RoomRecord, players: Mapping[str, Player]
    ) -> None:
        task = asyncio.create_task(self._replayed(room_id, log, record, players))
        task.add_done_callback(lambda _: task.cancelled() or self._on_loaded(room_id))
        self.loading[room_id] = Loading(task)

    async def _replayed(
        self, room_id: str, log: bytes, record: RoomRecord, players: Mapping[str, Player]
    ) -> Room | None:
        try:
            games = [await _game(record, index) for index in range(len(record.seats))]
            room = Room(room_id, record, self._store.clock.now(), self.countdown_ms)
            room.restore(players, games)
            room.deadline = timing.next_deadline(room)
        except _DAMAGE as error:
            await self._set_aside(room_id, log, error)
            return None
        return room

    async def _load_event(self, event_id: str, log: bytes) -> None:
        state = None
        for entries in decode_entries(log):
            state = applied(state, entries)
            await asyncio.sleep(0)
        now = self._store.clock.now()
        event = Event(event_id, state or applied(None, []), now)
        event.deadline = rounds.next_deadline(event, now)
        self.add(event, now)

    async def _set_aside(self, subject: str, log: bytes, cause: Exception) -> None:
        if subject not in self.unreadable:
            FAULTS.inc()
            await self._lease.set_aside(f"a copy of the log of {subject}", log, cause)
            self.unreadable.add(subject)


async def _game(record: RoomRecord, index: int) -> Game | None:
    seat = record.seats[index]
    if record.deal is None or not record.is_dealt or seat.final is not None:
        return None
    game = Game(record.deal, record.variant)
    for count, command in enumerate(seat.commands, 1):
        game.play(command)
        seat.commands[count - 1] = sys.intern(command)
        if count % COMMANDS_A_SLICE == 0:
            await asyncio.sleep(0)
    return game
