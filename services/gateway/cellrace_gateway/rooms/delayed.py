"""Shows a room to its spectators some seconds late. A gateway keeps one of these for a room.

It holds the games as they are shown and the moves that are still to be, however many watch. It can
be made at any time from the stored moves and their times, so a late watcher is delayed too.
"""

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from cellrace_gateway.readers.past import ShownGame, as_it_was, commands_by
from cellrace_gateway.readers.rooms import RoomReader
from cellrace_gateway.rooms.feed import Feed
from cellrace_protocol.errors import RequestError
from cellrace_protocol.from_engine import tally_of
from cellrace_store.clock import Clock
from cellrace_store.errors import StoreUnavailable
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import Moved, Reacted

RETRY_SECONDS = 1.0


class _Held(NamedTuple):
    """A move that is still to be shown. `time` counts from the room's start."""

    time: int
    seat: int
    seq: int
    command: str


class DelayedRoom:
    def __init__(self, feed: Feed, room: Snapshot, rooms: RoomReader, clock: Clock) -> None:
        """`feed` is for the delayed spectators alone."""
        self.feed = feed
        self._rooms = rooms
        self._clock = clock
        self._delay = room.rules.delay
        # The last snapshot that was heard, and the `v` and the seats' `seq` after later moves.
        self._room = room
        self._v = -1
        self._seqs: list[int] = []
        self._games: list[ShownGame] = []
        self._held: deque[_Held] = deque()
        # Once the race is decided: the time of its last move. After that one, nothing is held back.
        self._decided_by: int | None = None
        self._reading: asyncio.Task[None] | None = None
        self._heard_meanwhile: list[Moved | Snapshot] = []
        self._retry_at = 0.0

    async def snapshot(self) -> Snapshot:
        """The room as the spectators see it now."""
        while not self._games:
            await asyncio.shield(self._start_reading())
        self.release()
        return self._shown()

    def hear(self, update: Moved | Snapshot) -> None:
        """Take in a change of the live room."""
        if not self._games:
            if self._reading is not None:
                self._heard_meanwhile.append(update)
        elif isinstance(update, Snapshot):
            self._hear_snapshot(update)
        elif update.v == self._v + 1:
            self._v, self._seqs[update.seat] = update.v, update.seq
            self._held.append(_Held(self._elapsed(), update.seat, update.seq, update.move))
            if not self._delay:
                self.release()
        elif update.v > self._v:
            self._games = []

    def hear_reaction(self, reacted: Reacted) -> None:
        """A "good game" must not come before the move that ended it."""
        asyncio.get_running_loop().call_later(self._delay, self.feed.pass_reaction, reacted)

    def release(self) -> None:
        """Show the moves whose time has come. After a gap in the updates, read the room again."""
        if not self._games:
            if time.monotonic() >= self._retry_at:
                self._start_reading()
            return
        while self._held and (not self._delay or self._held[0].time <= self._shown_time()):
            self._show_move(self._held.popleft())
            self._end_delay_if_decided()
        self._end_delay_if_decided()

    def _hear_snapshot(self, room: Snapshot) -> None:
        if room.v < self._v or [seat.seq for seat in room.seats] != self._seqs:
            self._games = []
        elif room.v > self._v or room.phase == "ended":
            is_news = room.v > self._v or room != self._room
            self._take(room)
            self.feed.show(self._shown(), again=is_news)

    def _take(self, room: Snapshot) -> None:
        seats = [replace(seat, commands=None, times=None) for seat in room.seats]
        self._room, self._v = replace(room, seats=seats), room.v
        if room.is_decided and self._decided_by is None:
            self._decided_by = self._held[-1].time if self._held else -1

    def _show_move(self, move: _Held) -> None:
        shown, seat = self._games[move.seat], self._room.seats[move.seat]
        steps = shown.game.play(move.command)
        shown.commands.append(move.command)
        shown.times.append(seat.last_time if seat.seq == move.seq else move.time)
        tally = tally_of(shown.game, seat.tally.hints if seat.tally else 0)
        v = self._v - len(self._held)
        self.feed.pass_move(
            Moved(self.feed.room, v, move.seat, move.seq, move.command, steps, tally, None), None
        )
        if seat.has_ended and tally.status != "playing":
            self.feed.show(self._shown(), again=True)

    def _end_delay_if_decided(self) -> None:
        is_due = self._decided_by is not None and not (
            self._held and self._held[0].time <= self._decided_by
        )
        if self._delay and is_due:
            self._delay = 0
            self.release()
            self.feed.show(self._shown(), again=True)

    def _shown(self) -> Snapshot:
        return as_it_was(self._room, self._games, self._v - len(self._held), self._delay)

    def _elapsed(self) -> int:
        return self._clock.now() - (self._room.starts_at or 0)

    def _shown_time(self) -> int:
        return self._elapsed() - 1000 * self._delay

    def _start_reading(self) -> asyncio.Task[None]:
        if self._reading is None:
            self._reading = asyncio.create_task(self._read())
            self._reading.add_done_callback(_ignore_outage)
        return self._reading

    async def _read(self) -> None:
        try:
            room = await self._rooms.look(self.feed.room, full=True)
            if room.is_decided and any(seat.scripted for seat in room.seats):
                # A bot plays the rest of its game at once, with times that are still to come.
                self._delay = 0
            counts = tuple(seat.seq for seat in room.seats)
            if self._delay:
                counts = commands_by(room, self._clock.now() - 1000 * self._delay)
            self._games = await self._rooms.replayed(room, counts)
        except (RequestError, StoreUnavailable):
            self._retry_at = time.monotonic() + RETRY_SECONDS
            raise
        finally:
            self._reading = None
            heard, self._heard_meanwhile = self._heard_meanwhile, []
        self._seqs = [seat.seq for seat in room.seats]
        held = (
            _Held(at, index, seq, command)
            for index, seat in enumerate(room.seats)
            for seq, (at, command) in enumerate(
                zip(seat.times or (), seat.commands or (), strict=True), 1
            )
            if seq > counts[index]
        )
        self._held, self._decided_by = deque(sorted(held)), None
        self._take(room)
        self.feed.show(self._shown(), again=True)
        for update in heard:
            if update.v > room.v:
                self.hear(update)


def _ignore_outage(reading: asyncio.Task[None]) -> None:
    """Those who wait for the read get its failure, and `release` tries again for the rest."""
    with suppress(RequestError, StoreUnavailable, asyncio.CancelledError):
        reading.result()
