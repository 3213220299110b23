"""The rooms that a gateway follows. Pub/sub can lose updates, so it finds gaps and fills them."""

import asyncio
import time
from functools import partial

from cellrace_gateway.access.gates import Gate
from cellrace_gateway.access.visibility import Viewer, delay_for
from cellrace_gateway.metrics import FOLLOWED_ROOMS
from cellrace_gateway.readers.rooms import RoomReader
from cellrace_gateway.rooms.analysis import Analyses
from cellrace_gateway.rooms.client import Client, Deliveries
from cellrace_gateway.rooms.delayed import DelayedRoom
from cellrace_gateway.rooms.feed import Feed
from cellrace_gateway.rooms.moves import Move
from cellrace_gateway.workers import Workers
from cellrace_protocol.errors import RequestError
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
        self,
        workers: Workers,
        rooms: RoomReader,
        deliveries: Deliveries,
        analyses: Analyses,
        entering: Gate,
    ) -> None:
        self._entering = entering
        self._analyses = analyses
        self._workers = workers
        self._deliveries = deliveries
        self._rooms = rooms
        self._feeds: dict[str, Feed] = {}
        self._delayed: dict[str, DelayedRoom] = {}
        self._clock = rooms.clock
        self._changed: set[Feed] = set()
        self._catching_up: set[Feed] = set()
        workers.on_move, workers.on_update = self._receive_move, self._receive
        workers.on_resume = self._resume

    def __getitem__(self, room: str) -> Feed:
        """The feed of a room that some client follows."""
        return self._feeds[room]

    def followed_by(self, client: Client, room: str) -> Feed:
        """The feed that this follower of the room gets: the live one, or the delayed one."""
        live = self._feeds[room]
        return live if client in live.followers else self._delayed[room].feed

    async def enter(self, client: Client, viewer: Viewer, command: Command, ref: Ref) -> Reply:
        """Send a command. If the reply is a snapshot, the client gets it and follows from there."""
        is_late = is_delayed = False

        def on_reply(reply: Reply) -> None:
            nonlocal is_late, is_delayed
            if isinstance(reply, Snapshot) and client.is_open:
                is_late = feed.has_overtaken(reply, asked_at)
                if not is_late:
                    is_delayed = not self._enter_live(feed, reply, client, viewer, ref)

        # Snapshots come back among the moves, so an address may await only a few at once.
        async with self._entering.admit(client.address):
            feed = await self._subscribed(command.room)
            asked_at = feed.v
            reply = await self._workers.ask(command, on_reply)
        if is_delayed:
            await self._enter_delayed(feed, client, viewer, ref)
        return await self.enter(client, viewer, Look(feed.room, None), ref) if is_late else reply

    async def enter_ended(self, client: Client, viewer: Viewer, room: str, ref: Ref) -> None:
        """Follow an ended room, which needs no worker."""
        feed = await self._subscribed(room)
        snapshot = await self._rooms.look(room)
        if snapshot.v < feed.v:
            await self.enter(client, viewer, Look(room, None), ref)
        elif client.is_open and not self._enter_live(feed, snapshot, client, viewer, ref):
            await self._enter_delayed(feed, client, viewer, ref)

    def _enter_live(
        self, feed: Feed, room: Snapshot, client: Client, viewer: Viewer, ref: Ref
    ) -> bool:
        """Return False, and answer nothing, where the viewer has to be delayed."""
        if delay_for(room, viewer, self._clock.now()):
            self._delayed_room(feed, room)
            self._show_all(feed, room)
            return False
        if feed.room in client.following:
            self.followed_by(client, feed.room).drop(client)
        self._hold_back(feed, room)
        feed.enter(room, client, viewer, ref)
        self._changed.add(feed)
        return True

    async def _enter_delayed(self, feed: Feed, client: Client, viewer: Viewer, ref: Ref) -> None:
        delayed = self._delayed[feed.room]
        room = await delayed.snapshot()
        if self._delayed.get(feed.room) is not delayed:
            raise RequestError("unavailable", "the room took too long to read: try again")
        if client.is_open:
            if client in feed.followers:
                feed.hand_over(client, delayed.feed)
            delayed.feed.enter(room, client, viewer, ref)
            self._changed.add(feed)

    def _delayed_room(self, feed: Feed, room: Snapshot) -> DelayedRoom:
        if feed.room not in self._delayed:
            behind = Feed(feed.room, self._deliveries, self._analyses)
            behind.presence = feed.presence
            self._delayed[feed.room] = DelayedRoom(behind, room, self._rooms, self._clock)
        self._delayed[feed.room].feed.used_at = time.monotonic()
        return self._delayed[feed.room]

    def _hold_back(self, feed: Feed, room: Snapshot) -> None:
        """Before the live feed shows a snapshot, take out the followers who may not have it yet."""
        if delayed := self._delayed.get(feed.room):
            delayed.hear(room)
        if not room.rules.delay or (room.v == feed.v and room.phase == feed.phase):
            return
        now = self._clock.now()
        for client, follower in list(feed.followers.items()):
            if delay_for(room, follower.viewer, now):
                behind = self._delayed_room(feed, room).feed
                feed.hand_over(client, behind)
                self._analyses.entered(behind, room, client, is_shown=False)

    def _show_all(self, feed: Feed, room: Snapshot, again: bool = False) -> None:
        self._hold_back(feed, room)
        feed.show(room, again=again)

    def _is_followed(self, feed: Feed) -> bool:
        delayed = self._delayed.get(feed.room)
        return bool(feed.followers or (delayed and delayed.feed.followers))

    def _release_delayed(self) -> None:
        now = time.monotonic()
        for room, delayed in list(self._delayed.items()):
            if delayed.feed.followers:
                delayed.feed.used_at = now
                delayed.release()
            elif now - delayed.feed.used_at > LINGER_SECONDS:
                del self._delayed[room]

    def leave(self, client: Client, room: str) -> None:
        if room in client.following:
            feed = self._feeds[room]
            own = self.followed_by(client, room)
            is_awaited = own.followers[client].sight.you is not None and feed.phase != "playing"
            own.leave(client)
            feed.used_at = time.monotonic()
            # No countdown may begin on the word that this player is still here.
            if is_awaited:
                self._report(feed)
            else:
                self._changed.add(feed)

    async def refresh(self, players: set[str]) -> None:
        """Show ended rooms with these players' new names. Workers do it for running ones."""
        for feed in list(self._feeds.values()):
            is_due = feed.phase == "ended" and players.intersection(feed.players)
            if is_due and self._is_followed(feed) and (room := await self._rooms.find(feed.room)):
                self._show_all(feed, room, again=True)

    async def _subscribed(self, room: str) -> Feed:
        await self._workers.subscriber(room)
        if room not in self._feeds:
            self._feeds[room] = Feed(room, self._deliveries, self._analyses)
        feed = self._feeds[room]
        feed.used_at = time.monotonic()
        if not self._is_followed(feed):
            await self._workers.subscribe(room)
            feed.used_at = time.monotonic()
        return feed

    async def run(self) -> None:
        """Report on each room in turn, and at once on one whose followers have changed."""
        while True:
            feeds = list(self._feeds.values())
            for tick in range(TICKS_A_ROUND):
                FOLLOWED_ROOMS.set(len(self._feeds))
                self._workers.pace(len(self._feeds))
                await asyncio.sleep(TICK_SECONDS)
                self._release_delayed()
                due, self._changed = self._changed, set()
                for feed in feeds[tick::TICKS_A_ROUND]:
                    if self._is_followed(feed):
                        due.add(feed)
                    elif time.monotonic() - feed.used_at > LINGER_SECONDS:
                        del self._feeds[feed.room]
                        self._delayed.pop(feed.room, None)
                        self._workers.unsubscribe(feed.room)
                for feed in due:
                    self._report(feed)

    def _report(self, feed: Feed) -> None:
        if feed.is_stale:
            self._catch_up(feed)
        if feed.phase != "ended":
            players, watchers = feed.attendance()
            if delayed := self._delayed.get(feed.room):
                watchers += len(delayed.feed.followers)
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
            delayed = self._delayed.get(update.room)
            if isinstance(update, Snapshot):
                self._show(feed, update)
            elif isinstance(update, Present):
                feed.pass_presence(update)
                if delayed:
                    delayed.feed.pass_presence(update)
            elif isinstance(update, Reacted):
                feed.pass_reaction(update)
                if delayed:
                    delayed.hear_reaction(update)
            elif update.v > feed.v:
                self._catch_up(feed)

    def _show(self, feed: Feed, room: Snapshot, asked_at: int = -1) -> None:
        if feed.has_overtaken(room, asked_at):
            self._catch_up(feed)
        else:
            self._show_all(feed, room)

    def _receive_move(self, move: Moved) -> None:
        feed, asker = self._feeds.get(move.room), self._workers.claim(move.origin)
        if feed is not None and move.v == feed.v + 1:
            if isinstance(asker, Move):
                asker.acknowledge(move)
                feed.pass_move(move, but=asker.client)
            else:
                feed.pass_move(move, but=None)
            if delayed := self._delayed.get(move.room):
                delayed.hear(move)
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
        if self._is_followed(feed) and feed not in self._catching_up:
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
