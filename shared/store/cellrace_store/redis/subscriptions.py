"""A process's subscriptions, on one link to each node, made again whenever that is lost."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from itertools import count

from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.address import Node
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Link, OnMessage, OnReply, settle

LOOK_SECONDS = 0.1
LOOKS_A_PING = 5
CONNECT_SECONDS = 1.0

logger = logging.getLogger(__name__)


class Subscriber:
    """The channels of one slot. One link carries them all, so their messages keep their order."""

    def __init__(
        self, connection: Connection, first: str, on_resume: Callable[[set[str]], None]
    ) -> None:
        """`on_resume` gets the other channels, when they may have lost messages."""
        self.first = first
        self.node: Node = None
        self.link: Link | None = None
        self._nodes, self._suffix = connection.topology, connection.channel_suffix
        self._on_resume = on_resume
        self._others: set[str] = set()
        self._live_link: Link | None = None
        self._resumed = asyncio.Event()

    @property
    def is_connected(self) -> bool:
        return self._live_link is not None and not self._live_link.is_closed

    async def connected(self) -> None:
        """Return once messages on the first channel will come."""
        if not self.is_connected:
            self._resumed.clear()
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    await self._resumed.wait()
            except TimeoutError:
                raise StoreUnavailable("there is no link to Redis") from None

    async def subscribe(self, channel: str) -> None:
        """Return once every later message on the channel will come."""
        await self.connected()
        self._others.add(channel)
        subscribed = asyncio.get_running_loop().create_future()
        self._send("SSUBSCRIBE", channel, partial(settle, subscribed))
        await subscribed

    def unsubscribe(self, channel: str) -> None:
        self._others.discard(channel)
        if self.link is not None:
            self._send("SUNSUBSCRIBE", channel)

    def attach(self, node: Node, link: Link) -> None:
        def resume(reply: object) -> None:
            if not link.is_closed:
                self._live_link = link
                self._resumed.set()
                self._on_resume(set(self._others))

        self.node, self.link = node, link
        for channel in self._others:
            self._send("SSUBSCRIBE", channel)
        self._send("SSUBSCRIBE", self.first, resume)

    def _send(self, command: str, channel: str, on_reply: OnReply = lambda reply: None) -> None:
        node, link = self.node, self.link
        assert link is not None

        def take(reply: object) -> None:
            if isinstance(reply, StoreUnavailable):
                self._nodes.learn(reply, node)
                link.close(str(reply))
            on_reply(reply)

        link.send((command, channel + self._suffix), take)


class Subscriptions:
    def __init__(self, connection: Connection, on_message: OnMessage) -> None:
        self._connection = connection.unconfirmed
        self._nodes = connection.topology
        end = -len(connection.channel_suffix)
        self._on_message: OnMessage = lambda channel, message: on_message(channel[:end], message)
        self._subscribers: set[Subscriber] = set()
        self._links: dict[Node, Link] = {}
        self._lost: set[Node] = set()

    def add(self, channel: str, on_resume: Callable[[set[str]], None]) -> Subscriber:
        subscriber = Subscriber(self._connection, channel, on_resume)
        self._subscribers.add(subscriber)
        self._attach(subscriber)
        return subscriber

    def remove(self, subscriber: Subscriber) -> None:
        self._subscribers.remove(subscriber)
        subscriber.unsubscribe(subscriber.first)

    async def run(self) -> None:
        try:
            for look in count():
                await asyncio.sleep(LOOK_SECONDS)
                for subscriber in self._subscribers:
                    if subscriber.link is None or subscriber.link.is_closed:
                        self._attach(subscriber)
                if look % LOOKS_A_PING == 0:
                    self._check_links()
        finally:
            for link in self._links.values():
                link.close()

    def _check_links(self) -> None:
        for subscriber in self._subscribers:
            if subscriber.link and subscriber.node != self._nodes.owner(subscriber.first):
                subscriber.link.close("a slot has moved")
        self._links = {node: link for node, link in self._links.items() if not link.is_closed}
        for node, link in self._links.items():
            link.send(("PING",), partial(self._note_pong, node))
        for one in {each.link: each for each in self._subscribers}.values():
            if one.link and one.is_connected:
                call = ("PUBSUB", "SHARDNUMSUB", one.first + self._connection.channel_suffix)
                self._connection.send(call, partial(self._note_count, one, one.link), one.first)

    def _note_count(self, subscriber: Subscriber, link: Link, reply: object) -> None:
        """While an address changes servers, a link can reach a replica, and hear nothing there."""
        if isinstance(reply, list) and reply[1] == 0 and subscriber in self._subscribers:
            link.close("they were not at the server that takes the writes")

    def _note_pong(self, node: Node, reply: object) -> None:
        if not isinstance(reply, StoreUnavailable):
            self._lost.discard(node)

    def _attach(self, subscriber: Subscriber) -> None:
        node = self._nodes.owner(subscriber.first)
        link = self._links.get(node)
        if link and link.is_closed and node not in self._lost:
            self._lost.add(node)
            logger.warning("Lost the subscriptions at %s: %s", node or "Redis", link.cause)
        if link is None or link.is_closed:
            self._links[node] = self._nodes.link(node, self._on_message)
        subscriber.attach(node, self._links[node])
