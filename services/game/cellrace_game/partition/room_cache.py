"""The rooms of a partition that are in memory. Others are loaded from their logs on demand."""

import asyncio
import heapq

from cellrace_engine import Refusal
from cellrace_game.metrics import FAULTS
from cellrace_game.room import timing
from cellrace_game.room.state import Room
from cellrace_store.partition.lease import Lease
from cellrace_store.schema.room_log import RoomRecord, UnreadableLog, decode_log
from cellrace_store.store import Store

ROOMS = 50_000
IDLE_MS = 60_000
LOADS_AT_ONCE = 100
LONG_LOG_COMMANDS = 1000
UNREADABLE_ROOMS = 1000


class Shelf:
    def __init__(self, lease: Lease, store: Store) -> None:
        self.rooms: dict[str, Room] = {}
        self.unreadable: set[str] = set()
        self._lease = lease
        self._store = store

    async def load(self, room_ids: list[str]) -> None:
        """Bring in those of the rooms that exist, leaving the event loop its turns."""
        if len(self.unreadable) > UNREADABLE_ROOMS:
            self.unreadable.clear()
        for start in range(0, len(room_ids), LOADS_AT_ONCE):
            await self._load(room_ids[start : start + LOADS_AT_ONCE])

    def put_away(self, ended: Room) -> None:
        """Free an ended room, unless replaying it for each look would hold up the partition."""
        if sum(seat.seq for seat in ended.seats) < LONG_LOG_COMMANDS:
            del self.rooms[ended.id]

    def evict(self, now: int) -> None:
        self.rooms = {key: room for key, room in self.rooms.items() if now - room.used_at < IDLE_MS}
        surplus = len(self.rooms) - ROOMS
        for room in heapq.nsmallest(surplus, self.rooms.values(), key=lambda room: room.used_at):
            del self.rooms[room.id]

    async def _load(self, room_ids: list[str]) -> None:
        found: dict[str, tuple[bytes, RoomRecord]] = {}
        for room_id, log in zip(room_ids, await self._lease.logs(room_ids), strict=True):
            if log is not None:
                try:
                    found[room_id] = (log, decode_log(log))
                except UnreadableLog as error:
                    await self._set_aside(room_id, log, error)
        if not found:
            return
        players = await self._store.players.named(
            seat.player for _, record in found.values() for seat in record.seats
        )
        now = self._store.clock.now()
        for room_id, (log, record) in found.items():
            try:
                room = Room.replayed(room_id, record, players, now)
                room.deadline = timing.next_deadline(room)
            except (Refusal, ValueError) as error:
                await self._set_aside(room_id, log, error)
            else:
                self.rooms[room_id] = room
            if sum(len(seat.commands) for seat in record.seats) >= LONG_LOG_COMMANDS:
                await asyncio.sleep(0)

    async def _set_aside(self, room_id: str, log: bytes, cause: Exception) -> None:
        if room_id not in self.unreadable:
            FAULTS.inc()
            await self._lease.set_aside(f"a copy of room {room_id}", log, cause)
            self.unreadable.add(room_id)
