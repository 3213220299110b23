"""Which node has each key, kept true through failovers and moves of slots."""

import asyncio
import random
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.address import Address, Node
from cellrace_store.redis.link import Argument, Link, OnMessage

# While a node is in trouble, another is asked for the map this often.
LOOK_SECONDS = 0.2
NODES_ASKED = 3


@lru_cache(maxsize=4096)
def _slot_of(key: Argument) -> int:
    return key_slot(key if isinstance(key, bytes) else str(key).encode())


class Nodes:
    """One server is the node None, and has no map."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._owners: list[Node] = []
        # Each primary's lowest slot in the last whole map, which outlasts a failover.
        self.first_slots: dict[Node, int] = {None: 0}
        # Those who may be asked for the map, replicas too, with the next one first.
        self._known: list[Node] = [None]
        self._links: WeakKeyDictionary[Link, Node] = WeakKeyDictionary()
        self._next_look: asyncio.TimerHandle | None = None
        self._looks: set[asyncio.Task[None]] = set()
        self._asked = self._answered = 0

    @property
    def is_cluster(self) -> bool:
        return bool(self._owners)

    @property
    def primaries(self) -> list[Node]:
        return [node for node in dict.fromkeys(self._owners) if node] or [None]

    def owner(self, key: Argument) -> Node:
        return self._owners[_slot_of(key)] if self._owners else None

    def link(self, node: Node, on_message: OnMessage | None = None) -> Link:
        """A new link, which is closed when its node is found to take no more writes."""
        link = self._address.link(node, on_message, self.doubt)
        self._links[link] = node
        return link

    def learn(self, error: StoreUnavailable, asked: Node) -> Node:
        """Take what a refusal tells of the nodes. For a redirection, return the node named."""
        word, _, rest = str(error).partition(" ")
        if word == "READONLY":
            # Behind one address, only new links reach the new primary.
            self._close_links({asked}, "Redis has become a replica")
        if word in ("READONLY", "MOVED", "CLUSTERDOWN"):
            self.doubt()
        if word not in ("MOVED", "ASK"):
            return asked
        slot, _, place = rest.partition(" ")
        host, _, port = place.rpartition(":")
        named = self._node(host, int(port), asked)
        if word == "MOVED" and self._owners:
            self._owners[int(slot)] = named
        return named

    def doubt(self) -> None:
        """Have the map read again. A node that hangs cannot say that it has been replaced."""
        if self._owners and self._next_look is None:
            self._next_look = asyncio.get_running_loop().call_later(LOOK_SECONDS, self._look)

    async def refresh(self) -> None:
        """Read the map from the first of a few nodes that answers."""
        for _ in range(NODES_ASKED if self._owners else 0):
            with suppress(StoreUnavailable):
                await self.read_map(self._known[0])
                return
            self._known.append(self._known.pop(0))

    async def read_map(self, node: Node) -> None:
        number = self._asked = self._asked + 1
        with closing(self._address.link(node, None, self.doubt)) as link:
            ranges = await link.call("CLUSTER", "SLOTS")
        if not ranges:
            raise StoreUnavailable("the cluster has given no slots to its nodes")
        if number > self._answered:
            self._answered = number
            self._take_map(ranges, node)

    async def close(self) -> None:
        self._owners = []
        if self._next_look is not None:
            self._next_look.cancel()
        for task in self._looks:
            task.cancel()
        self._close_links(set(self._links.values()), "the link to Redis was closed")
        await asyncio.gather(*self._looks, self._address.close(), return_exceptions=True)

    def _look(self) -> None:
        async def ask(node: Node) -> None:
            with suppress(StoreUnavailable):
                await self.read_map(node)

        self._next_look = None
        self._known.append(self._known.pop(0))
        task = asyncio.create_task(ask(self._known[-1]))
        self._looks.add(task)
        task.add_done_callback(self._looks.discard)

    def _take_map(self, ranges: list[Any], asked: Node) -> None:
        before, known = set(self.primaries), {None, asked}
        self._owners = [None] * REDIS_CLUSTER_HASH_SLOTS
        self.first_slots = {}
        for first, last, *members in sorted(ranges, key=lambda each: each[0]):
            nodes = [self._node((host or b"").decode(), port, asked) for host, port, *_ in members]
            self._owners[first : last + 1] = nodes[:1] * (last + 1 - first)
            self.first_slots.setdefault(nodes[0], first)
            known.update(nodes)
        if known != set(self._known):
            self._known = random.sample(list(known), len(known))
        self._close_links(before - {None, *self.primaries}, "the node is no longer a primary")

    def _node(self, host: str, port: int, asked: Node) -> Node:
        """A node that does not know its own address leaves it out."""
        return host or (asked[0] if asked else self._address.host), port

    def _close_links(self, nodes: set[Node], cause: str) -> None:
        for link, node in list(self._links.items()):
            if node in nodes:
                link.close(cause)
