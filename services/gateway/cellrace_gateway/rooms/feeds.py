"""The rooms that a gateway follows. Pub/sub can lose updates, so it finds gaps and fills them."""

import asyncio
import time
from functools import partial

from cellrace_gateway.access.visibility import Viewer
from cellrace_gateway.metrics import FOLLOWED_ROOMS
from cellrace_gateway.readers.rooms import RoomReader
from cellrace_gateway.rooms.analysis import Analyses
from cellrace_gateway.rooms.client import Client, Deliveries
from cellrace_gateway.rooms.feed import Feed
from cellrace_gateway.rooms.moves import Move
from cellrace_gateway.workers import Workers
from cellrace_protocol.limits import ANSWER_SECONDS
from cellrace_protocol.shapes import Ref
from cellrace_store import topics
from cellrace_store.schema.commands import Command, Look, Report
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import (
    Analysed,
    Changed,
    Failed,
    Moved,
    Present,
    Reacted,
    Reply,
    Update,
    Version,
)

TICK_SECONDS = 0.1
TICKS_A_ROUND = 40
# A feed outlives its last follower, whose moves may still be on their way back.
LINGER_SECONDS = ANSWER_SECONDS + 3


class Feeds:
    def __init__(
        self, workers: Workers, rooms: RoomReader, deliveries: Deliveries, analyses: Analyses
    ) -> None:
        self._analyses = analyses
        self._workers = workers
        self._deliveries = deliveries
        self._rooms = rooms
        self._feeds: dict[str, Feed] = {}
        self._changed: set[Feed] = set()
        self._catching_up: set[Feed] = set()
        workers.on_move, workers.on_update = self._receive_move, self._receive
        workers.on_resume = self._resume

    def __getitem__(self, room: str) -> Feed:
        """The feed of a room that some client follows."""
        return self._feeds[room]

    async def enter(self, client: Client, viewer: Viewer, command: Command, ref: Ref) -> Reply:
        """Send a command. If the reply is a snapshot, the client gets it and follows from there."""
        feed = await self._subscribed(command.room)
        asked_at, is_late = feed.v, False

        def on_reply(reply: Reply) -> None:
            nonlocal is_late
            if isinstance(reply, Snapshot) and client.is_open:
                is_late = feed.has_overtaken(reply, asked_at)
                if not is_late:
                    feed.enter(reply, client, viewer, ref)
                    self._changed.add(feed)

        reply = await self._workers.ask(command, on_reply)
        return await self.enter(client, viewer, Look(feed.room, None), ref) if is_late else reply

    async def enter_ended(self, client: Client, viewer: Viewer, room: str, ref: Ref) -> None:
        """Follow an ended room, which needs no worker."""
        feed = await self._subscribed(room)
        snapshot = await self._rooms.look(room)
        if snapshot.v < feed.v:
            await self.enter(client, viewer, Look(room, None), ref)
        elif client.is_open:
            feed.enter(snapshot, client, viewer, ref)

    def leave(self, client: Client, room: str) -> None:
        if room in client.following:
            feed = self._feeds[room]
            is_awaited = feed.followers[client].sight.you is not None and feed.phase != "playing"
            feed.leave(client)
            feed.used_at = time.monotonic()
            # No countdown may begin on the word that this player is still here.
            if is_awaited:
                self._report(feed)
            else:
                self._changed.add(feed)

    async def refresh(self, players: set[str]) -> None:
        """Show ended rooms with these players' new names. Workers do it for running ones."""
        for feed in list(self._feeds.values()):
            is_due = feed.phase == "ended" and feed.followers and players.intersection(feed.players)
            if is_due and (room := await self._rooms.find(feed.room)):
                feed.show(room, again=True)

    async def _subscribed(self, room: str) -> Feed:
        await self._workers.subscriber(room)
        if room not in self._feeds:
            self._feeds[room] = Feed(room, self._deliveries, self._analyses)
        feed = self._feeds[room]
        feed.used_at = time.monotonic()
        if not feed.followers:
            await self._workers.subscribe(room)
            feed.used_at = time.monotonic()
        return feed

    async def run(self) -> None:
        """Report on each room in turn, and at once on one whose followers have changed."""
        while True:
            feeds = list(self._feeds.values())
            for tick in range(TICKS_A_ROUND):
                FOLLOWED_ROOMS.set(len(self._feeds))
                await asyncio.sleep(TICK_SECONDS)
                due, self._changed = self._changed, set()
                for feed in feeds[tick::TICKS_A_ROUND]:
                    if feed.followers:
                        due.add(feed)
                    elif time.monotonic() - feed.used_at > LINGER_SECONDS:
                        del self._feeds[feed.room]
                        self._workers.unsubscribe(feed.room)
                for feed in due:
                    self._report(feed)

    def _report(self, feed: Feed) -> None:
        if feed.is_stale:
            self._catch_up(feed)
        if feed.phase != "ended":
            players, watchers = feed.attendance()
            self._workers.send(
                Report(feed.room, None, self._workers.gateway, feed.v, players, watchers)
            )

    def _receive(self, update: Update) -> None:
        if isinstance(update, Analysed):
            self._analyses.hear(update)
        elif isinstance(update, Changed):
            for topic in update.topics:
                if topic.startswith(topics.RUNNING):
                    self._analyses.forget_games_of(topic.removeprefix(topics.RUNNING))
        elif isinstance(update, Snapshot | Present | Reacted | Version):
            if (feed := self._feeds.get(update.room)) is None:
                return
            if isinstance(update, Snapshot):
                self._show(feed, update)
            elif isinstance(update, Present):
                feed.pass_presence(update)
            elif isinstance(update, Reacted):
                feed.pass_reaction(update)
            elif update.v > feed.v:
                self._catch_up(feed)

    def _show(self, feed: Feed, room: Snapshot, asked_at: int = -1) -> None:
        if feed.has_overtaken(room, asked_at):
            self._catch_up(feed)
        else:
            feed.show(room)

    def _receive_move(self, move: Moved) -> None:
        feed, asker = self._feeds.get(move.room), self._workers.claim(move.origin)
        if feed is not None and move.v == feed.v + 1:
            if isinstance(asker, Move):
                asker.acknowledge(move)
                feed.pass_move(move, but=asker.client)
            else:
                feed.pass_move(move, but=None)
            return
        if feed is not None and move.v > feed.v:
            self._catch_up(feed)
        if asker is not None:
            asker(move)

    def _resume(self, rooms: list[str]) -> None:
        for room in rooms:
            if feed := self._feeds.get(room):
                self._catch_up(feed)

    def _catch_up(self, feed: Feed) -> None:
        feed.is_stale = True
        if feed.followers and feed not in self._catching_up:
            self._catching_up.add(feed)
            self._workers.request(Look(feed.room, None), partial(self._caught_up, feed, feed.v))

    def _caught_up(self, feed: Feed, asked_at: int, reply: Reply) -> None:
        self._catching_up.discard(feed)
        if isinstance(reply, Snapshot):
            self._show(feed, reply, asked_at)
        elif isinstance(reply, Failed) and reply.code == "unavailable":
            self._changed.add(feed)
        else:
            feed.is_stale = False
