"""The rooms that a gateway follows. Pub/sub can lose events, so it finds gaps and fills them."""

import asyncio
import time
from functools import partial

from cellrace_gateway.access.visibility import Viewer
from cellrace_gateway.metrics import FOLLOWED_ROOMS
from cellrace_gateway.rooms.client import Client, Post
from cellrace_gateway.rooms.feed import Feed
from cellrace_gateway.rooms.moves import Move
from cellrace_gateway.workers import Workers
from cellrace_protocol.limits import ANSWER_SECONDS
from cellrace_protocol.shapes import Ref
from cellrace_store.partition.subscriber import Subscriber
from cellrace_store.schema.commands import Command, Look, Report
from cellrace_store.schema.updates import (
    Failed,
    Moved,
    Present,
    Reacted,
    Reply,
    Snapshot,
    Update,
    Version,
)

TICK_SECONDS = 0.1
TICKS_A_ROUND = 40
# A feed outlives its last follower, whose moves may still be on their way back.
LINGER_SECONDS = ANSWER_SECONDS + 3


class Feeds:
    def __init__(self, workers: Workers, post: Post) -> None:
        self._workers = workers
        self._post = post
        self._feeds: dict[str, Feed] = {}
        self._subscribers: dict[str, Subscriber] = {}
        self._changed: set[Feed] = set()
        self._catching_up: set[Feed] = set()
        workers.on_event, workers.on_resume = self._receive, self._resume

    async def enter(self, client: Client, viewer: Viewer, command: Command, ref: Ref) -> Reply:
        """Send a command. If the reply is a snapshot, the client gets it and follows from there."""
        subscriber = await self._workers.subscriber(command.room)
        feed = self._feeds.get(command.room)
        if feed is None:
            feed = self._feeds[command.room] = Feed(command.room, self._post)
            self._subscribers[command.room] = subscriber
        feed.used_at = time.monotonic()
        if not feed.followers:
            await subscriber.subscribe(command.room)

        def on_reply(reply: Reply) -> None:
            if isinstance(reply, Snapshot) and client.is_open:
                feed.enter(reply, client, viewer, ref)
                self._changed.add(feed)

        feed.used_at = time.monotonic()
        return await self._workers.ask(command, on_reply)

    def leave(self, client: Client, room: str) -> None:
        if follower := client.following.get(room):
            follower.feed.leave(client)
            follower.feed.used_at = time.monotonic()
            self._changed.add(follower.feed)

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
                        self._subscribers.pop(feed.room).unsubscribe(feed.room)
                for feed in due:
                    self._report(feed)

    def _report(self, feed: Feed) -> None:
        if feed.is_stale:
            self._catch_up(feed)
        if not feed.has_ended:
            players, watchers = feed.attendance()
            self._workers.send(
                Report(feed.room, None, self._workers.gateway, feed.v, players, watchers)
            )

    def _receive(self, event: Update) -> None:
        if isinstance(event, Moved):
            self._receive_move(event)
        elif isinstance(event, Snapshot | Present | Reacted | Version):
            if (feed := self._feeds.get(event.room)) is None:
                return
            if isinstance(event, Snapshot):
                feed.show(event)
            elif isinstance(event, Present):
                feed.pass_presence(event)
            elif isinstance(event, Reacted):
                feed.pass_reaction(event)
            elif event.v > feed.v:
                self._catch_up(feed)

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
            self._workers.request(Look(feed.room, None), partial(self._caught_up, feed))

    def _caught_up(self, feed: Feed, reply: Reply) -> None:
        self._catching_up.discard(feed)
        if isinstance(reply, Snapshot):
            feed.show(reply)
        elif isinstance(reply, Failed) and reply.code == "unavailable":
            self._changed.add(feed)
        else:
            feed.is_stale = False
