"""Sends each call to its key's node, whether Redis is one server or a cluster."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, closing
from copy import copy
from functools import partial
from typing import Any, Self

from cellrace_store.clock import SteadyTime
from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.redis.address import NO_SENTINEL, Address, Node, without_secrets
from cellrace_store.redis.link import (
    Argument,
    Call,
    Link,
    OnMessage,
    OnReply,
    gather_replies,
    settle,
)
from cellrace_store.redis.nodes import Nodes
from cellrace_store.redis.replicas import ConfirmingLink, Replicas
from cellrace_store.redis.scripts import Script, script

OLDEST_REDIS = (7, 0)
# With these, Redis says that it has not run a call. It is sent again, for about three seconds.
_NOT_RUN = ("MOVED ", "ASK ", "TRYAGAIN ", "NOSCRIPT ", "READONLY ")
RETRY_PAUSES = (0, 0, 0.01, 0.02, *[0.05] * 60)
# Any other call counts as a write.
_READS = {
    *("EXISTS", "GET", "GETRANGE", "LLEN", "LRANGE", "SISMEMBER", "XLEN", "XRANGE", "XREVRANGE"),
    *("HGET", "HGETALL", "HKEYS", "HLEN", "HMGET", "HRANDFIELD", "HSCAN", "HVALS"),
    *("ZCARD", "ZCOUNT", "ZRANGE", "ZREVRANK", "ZSCORE", "ZMSCORE", "HEXISTS", "PTTL"),
}


def fields_of(flat: list[bytes]) -> dict[bytes, bytes]:
    return dict(zip(flat[::2], flat[1::2], strict=True))


_SHAPES: dict[Argument, Callable[[Any], Any]] = {
    "HGETALL": fields_of,
    "HSCAN": lambda reply: (int(reply[0]), fields_of(reply[1])),
}


class Connection:
    """All calls to a node share one link, so those of one turn of the loop share an fsync.

    Where a node has replicas, the reply to a write waits until they all have it, on a second link.
    Through `confirmed` a read waits too, and through `unconfirmed` nothing does.
    """

    confirmed: "Connection"
    unconfirmed: "Connection"

    def __init__(self, nodes: Nodes, database: int, replicas: int | None) -> None:
        self.topology = nodes
        self.replicas = Replicas(nodes, replicas)
        self.time = SteadyTime()
        # All of a server's databases share its channels, and a copy of a store has the same ids.
        self.channel_suffix = f"@{database}"
        self._links: dict[tuple[Node, bool], Link | ConfirmingLink] = {}
        self._confirms_reads, self._confirms_writes = False, True
        confirmed, unconfirmed = copy(self), copy(self)
        confirmed._confirms_reads, unconfirmed._confirms_writes = True, False
        self.confirmed, self.unconfirmed = confirmed, unconfirmed
        confirmed.confirmed, confirmed.unconfirmed = confirmed, unconfirmed
        unconfirmed.confirmed = unconfirmed.unconfirmed = unconfirmed

    @property
    def is_cluster(self) -> bool:
        return self.topology.is_cluster

    @classmethod
    async def open(cls, url: str, replicas: int | None = None) -> Self:
        """Connect. A URL that names any node of a cluster gives the whole cluster."""
        nodes = Nodes(address := Address(url))
        async with AsyncExitStack() as on_failure:
            on_failure.push_async_callback(nodes.close)
            try:
                with closing(nodes.link(None)) as link:
                    info = await info_of(link)
            except StoreUnavailable as error:
                if str(error).startswith(("NOAUTH", "WRONGPASS")):
                    raise StoreUnusable(
                        f"Redis at {without_secrets(url)} refused the password: {error}"
                    ) from None
                raise
            if "sentinel" in (info.get("redis_mode"), info.get("server_mode")):
                raise StoreUnusable(NO_SENTINEL)
            version = info["redis_version"]
            if tuple(map(int, version.split(".")[:2])) < OLDEST_REDIS:
                raise StoreUnusable(f"cellrace needs Redis 7.0 or later, and this is {version}")
            if info.get("cluster_enabled") == "1":
                await nodes.read_map(None)
            connection = cls(nodes, address.database, replicas)
            await asyncio.wait(connection.count_replicas())
            on_failure.pop_all()
        return connection

    def count_replicas(self) -> list[asyncio.Future[bytes]]:
        """Ask each primary for its replicas. The answers count whether or not they are awaited."""
        replies = []
        for node, slot in self.topology.first_slots.items():
            replies.append(reply := asyncio.get_running_loop().create_future())
            reply.add_done_callback(partial(self.replicas.note_info, slot))
            self.shared_link(node, False).send(("INFO", "replication"), partial(settle, reply))
        return replies

    async def close(self) -> None:
        await self.topology.close()

    async def nodes(self) -> list[Node]:
        """Every node that takes writes."""
        await self.topology.refresh()
        return self.topology.primaries

    async def link(self, node: Node, on_message: OnMessage | None = None) -> Link:
        """A link of the caller's own."""
        return self.topology.link(node, on_message)

    async def scan(self, pattern: str, count: int) -> AsyncGenerator[list[bytes], None]:
        """The matching keys of every node, from about `count` keys at a time. Some may repeat."""
        for node in await self.nodes():
            with closing(await self.link(node)) as link:
                cursor = None
                while cursor != b"0":
                    cursor, names = await link.call(
                        "SCAN", cursor or 0, "MATCH", pattern, "COUNT", count
                    )
                    yield names

    async def count_keys(self) -> int:
        total = 0
        for node in await self.nodes():
            with closing(await self.link(node)) as link:
                total += await link.call("DBSIZE")
        return total

    async def call(self, *call: Argument, key: str | None = None) -> Any:
        """`key` is needed where the call's first argument is not its key."""
        reply = asyncio.get_running_loop().create_future()
        self.send(call, partial(settle, reply), key)
        return _shaped(call, await reply)

    async def many(self, calls: Iterable[Call]) -> list[Any]:
        """Make the calls in one round trip, though not as one transaction."""
        calls = list(calls)
        # They keep their order only on one link.
        is_mixed = any(call[0] not in _READS for call in calls)
        send = self.confirmed.send if is_mixed else self.send
        return list(map(_shaped, calls, await gather_replies(send, calls)))

    async def page(self, key: str, offset: int, limit: int) -> tuple[int, list[bytes]]:
        """A sorted set's size, and a page of its members, highest first."""
        total, members = await self.many(
            [("ZCARD", key), ("ZRANGE", key, offset, offset + limit - 1, "REV")]
        )
        return total, members

    def send(self, call: Call, on_reply: OnReply, key: str | None = None) -> None:
        is_confirmed = self._confirms_reads if call[0] in _READS else self._confirms_writes
        _Request(self, key or call[1], is_confirmed, None, call, on_reply).send()

    def send_script(
        self, name: str, keys: Sequence[str], arguments: Sequence[Argument], on_reply: OnReply
    ) -> None:
        found = script(name)
        is_confirmed = self._confirms_writes if found.writes else self._confirms_reads
        call = ("EVALSHA", found.sha, len(keys), *keys, *arguments)
        _Request(self, keys[0], is_confirmed, found, call, on_reply).send()

    def shared_link(self, node: Node, is_confirmed: bool) -> Link | ConfirmingLink:
        is_confirmed = is_confirmed and self.replicas.awaited(node) > 0
        link = self._links.get((node, is_confirmed))
        if link is None or link.is_closed:
            link = self._links[node, is_confirmed] = (
                ConfirmingLink(self.topology, node, self.replicas)
                if is_confirmed
                else self.topology.link(node)
            )
        return link


class _Request:
    """One call, until a node has run it or has failed."""

    __slots__ = (
        "_call",
        "_connection",
        "_is_confirmed",
        "_key",
        "_node",
        "_on_reply",
        "_script",
        "_tries",
    )

    def __init__(
        self,
        connection: Connection,
        key: Argument,
        is_confirmed: bool,
        script: Script | None,
        call: Call,
        on_reply: OnReply,
    ) -> None:
        self._connection = connection
        self._key = key
        self._is_confirmed = is_confirmed
        self._script = script
        self._call = call
        self._on_reply = on_reply
        self._tries = 0

    def send(self, importer: Node = None) -> None:
        """The `importer` is a node that has the key already, but not yet its slot."""
        self._node = importer or self._connection.topology.owner(self._key)
        link, call = self._connection.shared_link(self._node, self._is_confirmed), self._call
        if self._script and (self._tries or self._script.sha not in link.scripts):
            link.scripts.add(self._script.sha)
            call = ("EVAL", self._script.source, *call[2:])
        if importer:
            link.send(("ASKING",), lambda reply: None)
        link.send(call, self._take)

    def _take(self, reply: object) -> None:
        if type(reply) is StoreUnavailable:
            text, named = str(reply), self._connection.topology.learn(reply, self._node)
            # A replica that is asked twice is not on its way to being a primary.
            most = 1 if text.startswith("READONLY") else len(RETRY_PAUSES)
            if text.startswith(_NOT_RUN) and self._tries < most:
                pause, importer = RETRY_PAUSES[self._tries], named if text[:4] == "ASK " else None
                self._tries += 1
                asyncio.get_running_loop().call_later(pause, self.send, importer)
                return
        self._on_reply(reply)


def _shaped(call: Call, reply: Any) -> Any:
    return _SHAPES[call[0]](reply) if call[0] in _SHAPES else reply


async def info_of(link: Link) -> dict[str, str]:
    lines = (await link.call("INFO")).decode(errors="replace").splitlines()
    return dict(line.partition(":")[::2] for line in lines)
