"""Sends `analysis` to the spectators who asked for it.

Only the position that a feed has shown its followers is asked about, and only while it is still the
one on show. So analysis is never ahead of a board, however far that is delayed, and never stale.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from typing import TypeVar

from cellrace_gateway.access.in_play import deals_in_play
from cellrace_gateway.readers.rooms import RoomReader
from cellrace_gateway.rooms.client import Client, Deliveries
from cellrace_gateway.rooms.feed import Feed
from cellrace_gateway.rooms.findings import Findings
from cellrace_protocol.bodies.study import Finding
from cellrace_protocol.errors import RequestError
from cellrace_protocol.messages import Analysis
from cellrace_store.errors import StoreUnavailable
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import Analysed, Moved
from cellrace_store.store import Store

LOOK_AGAIN_SECONDS = 1.0
# What a spectator is playing is read again after this long, in case a notice was lost.
IN_PLAY_SECONDS = 30.0
READS_AT_ONCE = 32

Subject = TypeVar("Subject", bound=Hashable)


class _Audience:
    """The followers of one feed who want analysis, and the games as those followers see them."""

    __slots__ = ("clients", "commands", "feed", "room", "seqs", "told")

    def __init__(self, feed: Feed, room: Snapshot) -> None:
        self.feed = feed
        self.room = room
        self.clients: set[Client] = set()
        # By seat: the position on show, who has its analysis, and the commands as far as known.
        self.seqs: dict[int, int] = {}
        self.told: defaultdict[int, set[Client]] = defaultdict(set)
        self.commands: defaultdict[int, list[str]] = defaultdict(list)

    def show(self, seat: int, seq: int) -> None:
        if self.seqs.get(seat) != seq:
            self.seqs[seat] = seq
            self.told.pop(seat, None)


class Analyses:
    def __init__(
        self, store: Store, rooms: RoomReader, deliveries: Deliveries, gateway: str
    ) -> None:
        self.findings = Findings(store.connection, gateway)
        self._store = store
        self._rooms = rooms
        self._deliveries = deliveries
        self._audiences: dict[Feed, _Audience] = {}
        self._of_room: defaultdict[str, set[_Audience]] = defaultdict(set)
        self._due: set[_Audience] = set()
        self._woken = asyncio.Event()
        # By player: when their running games were read, and the deal of each one's room.
        self._in_play: dict[str, tuple[float, dict[str, int]]] = {}
        self._changed_meanwhile: set[str] = set()
        self._reads: dict[Hashable, asyncio.Task[None]] = {}
        self._read_turns = asyncio.Semaphore(READS_AT_ONCE)

    def entered(self, feed: Feed, room: Snapshot, client: Client, is_shown: bool = True) -> None:
        """A follower who is handed to a delayed feed is not shown `room`, but a later snapshot."""
        if feed.room not in client.analysed:
            return
        if feed not in self._audiences:
            self._audiences[feed] = _Audience(feed, room)
            self._of_room[feed.room].add(self._audiences[feed])
        self._audiences[feed].clients.add(client)
        for told in self._audiences[feed].told.values():
            told.discard(client)
        if is_shown:
            self.shown(feed, room)

    def shown(self, feed: Feed, room: Snapshot) -> None:
        if audience := self._audiences.get(feed):
            audience.room = room
            for index, seat in enumerate(room.seats):
                audience.show(index, seat.seq)
            self._wake(audience)

    def moved(self, feed: Feed, move: Moved) -> None:
        if audience := self._audiences.get(feed):
            audience.show(move.seat, move.seq)
            if len(commands := audience.commands[move.seat]) == move.seq - 1:
                commands.append(move.move)
            self._wake(audience)

    def hear(self, analysed: Analysed) -> None:
        self.findings.hear(analysed)
        for audience in self._of_room.get(analysed.room, ()):
            if audience.seqs.get(analysed.seat) == analysed.seq:
                self._wake(audience)

    def forget_games_of(self, player: str) -> None:
        self._in_play.pop(player, None)
        if player in self._reads:
            self._changed_meanwhile.add(player)

    async def run(self) -> None:
        sweeping = asyncio.create_task(self._keep_sweeping())
        try:
            while True:
                await self._woken.wait()
                self._woken.clear()
                while self._due:
                    self._serve(self._due.pop())
                    await asyncio.sleep(0)
        finally:
            for task in (sweeping, *self._reads.values()):
                task.cancel()

    async def _keep_sweeping(self) -> None:
        """Forget who has gone, and ask again for what is missing, since questions can be lost."""
        while True:
            await asyncio.sleep(LOOK_AGAIN_SECONDS)
            oldest = time.monotonic() - IN_PLAY_SECONDS
            self._in_play = {who: read for who, read in self._in_play.items() if read[0] > oldest}
            for feed, audience in list(self._audiences.items()):
                audience.clients &= feed.followers.keys()
                if audience.clients:
                    self._wake(audience)
                    continue
                del self._audiences[feed]
                self._of_room[feed.room].remove(audience)
                if not self._of_room[feed.room]:
                    del self._of_room[feed.room]

    def _wake(self, audience: _Audience) -> None:
        self._due.add(audience)
        self._woken.set()

    def _serve(self, audience: _Audience) -> None:
        for seat, seq in audience.seqs.items():
            told = audience.told[seat]
            waiting = audience.clients - told
            due = (client for client in waiting if self._may_have(audience, client, seat))
            if (first := next(due, None)) is None:
                continue
            if len(audience.commands[seat]) < seq:
                self._read(audience, audience, self._read_commands)
                continue
            commands = audience.commands[seat][:seq]
            if finding := self.findings.present(audience.room, seat, commands):
                clients = [first, *due]
                told.update(clients)
                self._send(clients, audience.feed.room, seat, seq, finding)

    def _may_have(self, audience: _Audience, client: Client, seat: int) -> bool:
        follower, room, player = audience.feed.followers.get(client), audience.room, client.player
        if follower is None or room.room not in client.analysed:
            return False
        sight = follower.sight
        if seat not in sight.boards or (sight.you is not None and room.seats[sight.you].is_playing):
            return False
        if player is None:
            return True
        if player not in self._in_play:
            self._read(player, audience, self._read_in_play)
            return False
        games = self._in_play[player][1].items()
        return not any(deal == room.deal and other != room.room for other, deal in games)

    def _send(
        self, clients: list[Client], room: str, seat: int, seq: int, finding: Finding
    ) -> None:
        message = Analysis(room, seat, seq, finding.verdict, finding.to_go, finding.undos)
        encoded = {codec: codec.encode(message) for codec in {client.codec for client in clients}}
        for client in clients:
            client.outbox.append(encoded[client.codec])
        self._deliveries.later(clients)

    def _read(
        self, subject: Subject, audience: _Audience, read: Callable[[Subject], Awaitable[None]]
    ) -> None:
        """Read something in the background, and serve the audience again once it is known."""

        async def read_and_wake() -> None:
            try:
                with suppress(RequestError, StoreUnavailable):
                    async with self._read_turns:
                        await read(subject)
                    self._wake(audience)
            finally:
                del self._reads[subject]

        if subject not in self._reads:
            self._reads[subject] = asyncio.create_task(read_and_wake())

    async def _read_commands(self, audience: _Audience) -> None:
        room = await self._rooms.look(audience.feed.room, full=True)
        for index, seat in enumerate(room.seats):
            if seat.commands and len(seat.commands) > len(audience.commands[index]):
                audience.commands[index] = seat.commands

    async def _read_in_play(self, player: str) -> None:
        read_at = time.monotonic()
        try:
            deals = await deals_in_play(self._store, self._rooms, player)
            if player not in self._changed_meanwhile:
                self._in_play[player] = read_at, deals
        finally:
            self._changed_meanwhile.discard(player)
