"""Reads a room: an ended one from its log, and a running one from its worker."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from cellrace_engine import Refusal, replay
from cellrace_gateway.readers.past import ShownGame, as_it_was, commands_by, games_after
from cellrace_gateway.recent import Recent
from cellrace_gateway.workers import Workers, no_such_room_error
from cellrace_protocol.errors import RequestError
from cellrace_protocol.from_engine import board_of, tally_of
from cellrace_store import keys, topics
from cellrace_store.schema.room_log import Position, RoomRecord, UnreadableLog, decode_log
from cellrace_store.schema.snapshots import BOTS_BY_ID, Snapshot, snapshot_of
from cellrace_store.store import Store

LONG_LOG_BYTES = 20_000
# A long room is costly to read, and once it has ended only its names and its rematch can change.
LONG_ROOM_SECONDS = 5.0
REPLAY_SECONDS = 2.0
# Nobody announces a change of a lobby's seats.
LOBBY_SECONDS = 1.0


class RoomReader:
    def __init__(self, store: Store, workers: Workers) -> None:
        self.clock = store.clock
        self._store = store
        self._workers = workers
        self._recent = Recent(workers.changes)
        self._replaying = asyncio.Lock()
        self._long: dict[str, RoomRecord] = {}

    async def record(self, room: str, may_be_stale: bool = False) -> RoomRecord:
        """A room's record as it was last written, which lacks a running room's latest moves."""
        if may_be_stale and (known := self._long.get(room)):
            topics.recheck_in(LONG_ROOM_SECONDS)
            return known
        log = await self._log(room)
        record = _decoded(log, with_moves=False)
        if not record.is_dealt and record.phase != "ended":
            topics.recheck_in(LOBBY_SECONDS)
        if len(log) > LONG_LOG_BYTES and record.phase == "ended":
            if room not in self._long:
                asyncio.get_running_loop().call_later(LONG_ROOM_SECONDS, self._long.pop, room)
            self._long[room] = record
        return record

    async def live_record(self, room: str) -> RoomRecord | None:
        """As `record`, for a room that is in Redis. It never needs the archive."""
        log = await self._store.logs.live(room)
        return None if log is None else _decoded(log, with_moves=False)

    async def look(
        self, room: str, full: bool = False, record: RoomRecord | None = None
    ) -> Snapshot:
        record = record or await self.record(room, may_be_stale=full)
        if record.phase != "ended":
            return await self._workers.look(room, full)
        if full and room in self._long:
            work = partial(self._snapshot, room, record, full)
            return await self._recent.get((room, record.v), LONG_ROOM_SECONDS, work)
        return await self._snapshot(room, record, full)

    async def delayed(self, room: Snapshot) -> Snapshot:
        """A full snapshot, taken back by its room's delay."""
        delay = room.rules.delay
        counts = commands_by(room, self._store.clock.now() - 1000 * delay)
        work = partial(self.replayed, room, counts)
        games = await self._recent.get((room.room, counts), REPLAY_SECONDS, work)
        held_back = sum(seat.seq for seat in room.seats) - sum(counts)
        return as_it_was(room, games, room.v - held_back, delay)

    async def replayed(self, room: Snapshot, counts: Sequence[int]) -> list[ShownGame]:
        """The games of a full snapshot, after that many commands of each seat."""
        async with self._replaying:
            return await asyncio.to_thread(games_after, room, counts)

    async def find(self, room: str) -> Snapshot | None:
        """Like `look`, for a room that may not exist."""
        with _unless_missing():
            return await self.look(room)
        return None

    async def exists(self, room: str) -> bool:
        return await self._store.logs.get(room) is not None

    async def has_ended(self, room: str) -> bool:
        with _unless_missing():
            return (await self.record(room)).phase == "ended"
        return False

    async def as_stored(self, room: str, full: bool = False) -> Snapshot | None:
        """The room by its log alone, even if it is running."""
        with _unless_missing():
            return await self._snapshot(room, _decoded(await self._log(room), True), full)
        return None

    async def _log(self, room: str) -> bytes:
        log = await self._store.logs.get(room) if keys.is_room_id(room) else None
        if log is None:
            raise no_such_room_error()
        return log

    async def _snapshot(self, room: str, record: RoomRecord, full: bool) -> Snapshot:
        positions = [seat.final for seat in record.seats]
        if record.is_dealt and not all(positions):
            # One thread is enough: each more would take its share of the interpreter from moves.
            async with self._replaying:
                positions = await asyncio.to_thread(_replayed, record)
        names = await self._store.players.named(record.players)
        players = [BOTS_BY_ID.get(player) or names[player] for player in record.players]
        return snapshot_of(room, record, players, positions, self._store.clock.now(), full)


def _decoded(log: bytes, with_moves: bool) -> RoomRecord:
    try:
        return decode_log(log, with_moves)
    except UnreadableLog:
        raise _damaged_error() from None


def _replayed(record: RoomRecord) -> list[Position | None]:
    assert record.deal is not None
    try:
        games = [replay(record.deal, record.variant, seat.commands) for seat in record.seats]
    except (Refusal, ValueError):
        raise _damaged_error() from None
    return [
        Position(tally_of(game, seat.hints), board_of(game))
        for game, seat in zip(games, record.seats, strict=True)
    ]


def _damaged_error() -> RequestError:
    return RequestError("no_such_room", "this room's log is damaged and cannot be read")


@contextmanager
def _unless_missing() -> Iterator[None]:
    try:
        yield
    except RequestError as error:
        if error.code != "no_such_room":
            raise
