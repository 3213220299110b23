"""Tells events and the live lists how games are going, in batches which may be lost."""

import asyncio
import heapq
from contextlib import suppress

from cellrace_game.room.state import Room
from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.partition.sender import Sender
from cellrace_store.schema.event_commands import Progressed, Running
from cellrace_store.schema.purposes import EventGame
from cellrace_store.store import Store

BATCH_SECONDS = 0.5
# The list shows only the newest rooms.
LISTED_A_BATCH = 100


class Progress:
    def __init__(self, store: Store, sender: Sender) -> None:
        self._store = store
        self._sender = sender
        self._games: dict[Room, EventGame] = {}
        self._listed: set[Room] = set()
        self._attempts: set[Room] = set()
        self._noted = asyncio.Event()

    def note(self, room: Room) -> None:
        record = room.record
        if record.day is not None:
            self._attempts.add(room)
            self._noted.set()
        if record.rules.listed:
            self._listed.add(room)
            self._noted.set()
        elif type(record.purpose) is EventGame:
            self._games[room] = record.purpose
            self._noted.set()

    async def run(self) -> None:
        while True:
            await self._noted.wait()
            await asyncio.sleep(BATCH_SECONDS)
            self._noted.clear()
            now = self._store.clock.now()
            self._tell_events(now)
            listed, self._listed = self._listed, set()
            attempts, self._attempts = self._attempts, set()
            with suppress(StoreUnavailable):
                await self._tell_list(listed, now)
                await self._tell_days(attempts, now)

    async def _tell_list(self, rooms: set[Room], now: int) -> None:
        if newest := heapq.nlargest(LISTED_A_BATCH, rooms, key=_listed_at):
            await self._store.listings.show([room.snapshot(now) for room in newest])
        if attended := [room.id for room in newest if _connected(room, now)]:
            await self._store.listings.note_present(attended, now)

    async def _tell_days(self, rooms: set[Room], now: int) -> None:
        by_day: dict[str, list[tuple[str, str]]] = {}
        for room in rooms:
            for player in _connected(room, now):
                by_day.setdefault(room.record.day or "", []).append((room.id, player))
        for day, attempts in by_day.items():
            await self._store.days.note_present(day, attempts)

    def _tell_events(self, now: int) -> None:
        by_event: dict[str, list[Running]] = {}
        for room, purpose in self._games.items():
            if not purpose.is_reported:
                seat = room.seats[0]
                tally = seat.tally() if seat.is_playing else None
                connected = room.presence.is_connected(seat.player.id, now)
                game = Running(seat.player.id, purpose.round, tally, connected)
                by_event.setdefault(purpose.event, []).append(game)
        self._games = {}
        for event, games in by_event.items():
            self._sender.send(keys.partition_of(event), Progressed(event, None, games))


def _connected(room: Room, now: int) -> list[str]:
    players = (seat.player.id for seat in room.people)
    return [player for player in players if room.presence.is_connected(player, now)]


def _listed_at(room: Room) -> int:
    return room.record.starts_at or room.record.created_at
