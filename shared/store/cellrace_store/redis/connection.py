"""The one place where connections to Redis are made, whether it is one server or a cluster."""

import asyncio
import re
import ssl
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Any, Self
from urllib.parse import urlsplit

from redis import exceptions
from redis.asyncio import BlockingConnectionPool, Redis, RedisCluster
from redis.asyncio.connection import SSLConnection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.redis.link import REDIRECTIONS, Argument, Call, Link
from cellrace_store.redis.scripts import script

TIMEOUT = 3.0
CONNECTIONS = 16
OLDEST_REDIS = (7, 0)
_FAILURES = (exceptions.RedisError, exceptions.RedisClusterException, OSError, TimeoutError)
# Frequent reads, of one key, whose replies redis-py passes on as they are.
_PLAIN_READS = {"GET", "HGET", "HMGET", "HLEN", "SISMEMBER", "ZCARD", "ZCOUNT", "ZRANGE"}

_NO_SENTINEL = (
    "Redis Sentinel is not supported: give the URL of one Redis or Valkey server, "
    "or of any node of a cluster"
)

Node = tuple[str, int] | None


def without_secrets(url: str) -> str:
    """The URL as it may appear in a message."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}" if rest else "the given URL"


class Connection:
    """Scripts and plain reads share one link to each node, at a fifth of redis-py's CPU.

    redis-py makes all other calls, and those for which a cluster's map of slots is out of date.
    """

    def __init__(self, url: str, client: Any, is_cluster: bool) -> None:
        self.is_cluster = is_cluster
        self._address: dict[str, Any] = dict(parse_url(url))
        self._client = client
        # The cluster client raises when its pool is full, instead of waiting.
        self._turns = asyncio.Semaphore(CONNECTIONS)
        self._shared: dict[Node, Link] = {}
        self._opening: dict[Node, asyncio.Lock] = defaultdict(asyncio.Lock)

    @classmethod
    async def open(cls, url: str) -> Self:
        """Connect. A URL that names any node of a cluster gives the whole cluster."""
        url = url.replace("+cluster://", "://", 1)
        if re.match(r"[\w+-]*sentinel[\w+-]*://", url):
            raise StoreUnusable(_NO_SENTINEL)
        options: dict[str, Any] = {
            "protocol": 2,
            "retry": Retry(NoBackoff(), 0),
            "socket_timeout": TIMEOUT,
            "socket_connect_timeout": TIMEOUT,
            "max_connections": CONNECTIONS,
        }
        try:
            if urlsplit(url).scheme not in ("redis", "rediss", "unix"):
                raise ValueError("it must start with redis://, rediss:// or unix://")
            pool = BlockingConnectionPool.from_url(url, **options)
            pool.connection_class(**pool.connection_kwargs)  # Refuses an unknown option.
        except (ValueError, TypeError, exceptions.RedisError) as error:
            raise StoreUnusable(f"the Redis URL cannot be used: {error}") from None
        connection = cls(url, Redis.from_pool(pool), is_cluster=False)
        try:
            info = await connection.call("INFO")
        except StoreUnavailable as error:
            await connection.close()
            if isinstance(error.__cause__, exceptions.AuthenticationError):
                raise StoreUnusable(
                    f"Redis at {without_secrets(url)} refused the password: {error}"
                ) from None
            raise
        version = str(info["redis_version"])
        is_old = tuple(map(int, version.split(".")[:2])) < OLDEST_REDIS
        is_sentinel = "sentinel" in (info.get("redis_mode"), info.get("server_mode"))
        if not (is_old or is_sentinel or info.get("cluster_enabled")):
            return connection
        await connection.close()
        if is_sentinel:
            raise StoreUnusable(_NO_SENTINEL)
        if is_old:
            raise StoreUnusable(f"cellrace needs Redis 7.0 or later, and this is {version}")
        return cls(url, RedisCluster.from_url(url, **options), is_cluster=True)

    async def close(self) -> None:
        for link in self._shared.values():
            link.close()
        await self._client.aclose()

    async def call(self, *call: Argument) -> Any:
        if call[0] in _PLAIN_READS and (replies := await self._on_shared_links([call], 1)):
            return replies[0]
        async with self._turn():
            return await self._client.execute_command(*call)

    async def many(self, calls: Iterable[Call]) -> list[Any]:
        """Make the calls in one round trip, though not as one transaction."""
        calls = list(calls)
        is_plain = all(call[0] in _PLAIN_READS for call in calls)
        if is_plain and (replies := await self._on_shared_links(calls, 1)) is not None:
            return replies
        async with self._turn():
            pipeline = self._client.pipeline(transaction=False)
            for call in calls:
                pipeline.execute_command(*call)
            return list(await pipeline.execute())

    async def page(self, key: str, offset: int, limit: int) -> tuple[int, list[bytes]]:
        """A sorted set's size, and a page of its members, highest first."""
        total, members = await self.many(
            [("ZCARD", key), ("ZRANGE", key, offset, offset + limit - 1, "REV")]
        )
        return total, members

    async def run(self, name: str, keys: Sequence[str], *arguments: Argument) -> Any:
        """Run a script from lua/. It is sent whole, so no node can have lost it."""
        call = ("EVAL", script(name).source, len(keys), *keys, *arguments)
        if replies := await self._on_shared_links([call], 3):
            return replies[0]
        async with self._turn():
            return await self._client.execute_command(*call)

    async def nodes(self) -> list[Node]:
        """Every node that takes writes, named as `node_of` names them."""
        if not self.is_cluster:
            return [None]
        async with self._turn():
            await self._client.initialize()
            return [(node.host, node.port) for node in self._client.get_primaries()]

    async def node_of(self, key: str) -> Node:
        """The cluster's node for a key, or None where there is one server."""
        if not self.is_cluster:
            return None
        # Following a redirection brings the client's map of the slots up to date.
        await self.call("EXISTS", key)
        async with self._turn():
            node = self._client.get_node_from_key(key)
        return node.host, node.port

    async def link(
        self,
        node: Node,
        scripts: Sequence[str] = (),
        on_message: Callable[[bytes], None] | None = None,
    ) -> Link:
        """Open a link of its own to a node, with these scripts loaded."""
        address, loop = self._address, asyncio.get_running_loop()
        link = Link(on_message)
        try:
            async with asyncio.timeout(TIMEOUT):
                if "path" in address:
                    await loop.create_unix_connection(lambda: link, address["path"])
                else:
                    host, port = node or (
                        address.get("host", "localhost"),
                        address.get("port", 6379),
                    )
                    await loop.create_connection(lambda: link, host, port, ssl=self._tls())
        except (OSError, TimeoutError) as error:
            raise StoreUnavailable(f"cannot connect to Redis: {error or 'timed out'}") from error
        greeting: list[Call] = []
        if "password" in address:
            greeting.append(("AUTH", address.get("username", "default"), address["password"]))
        if address.get("db"):
            greeting.append(("SELECT", address["db"]))
        greeting += [("SCRIPT", "LOAD", script(name).source) for name in scripts]
        try:
            for reply in link.pipeline(greeting):
                await reply
        except BaseException:
            link.close()
            raise
        return link

    async def _on_shared_links(self, calls: list[Call], key_at: int) -> list[Any] | None:
        """The replies, or None where a cluster has not run a call: redis-py must find its node."""
        by_link: dict[Link, list[int]] = defaultdict(list)
        try:
            for index, call in enumerate(calls):
                by_link[await self._shared_link(call[key_at])].append(index)
        except (StoreUnavailable, exceptions.RedisClusterException):
            if self.is_cluster:
                return None
            raise
        replies: dict[int, asyncio.Future[Any]] = {}
        for link, indexes in by_link.items():
            replies.update(zip(indexes, link.pipeline([calls[i] for i in indexes]), strict=True))
        try:
            return [await replies[index] for index in range(len(calls))]
        except StoreUnavailable as error:
            if str(error).startswith(REDIRECTIONS):
                return None
            raise

    async def _shared_link(self, key: Argument) -> Link:
        owner = self._client.get_node_from_key(key) if self.is_cluster else None
        node = (owner.host, owner.port) if owner else None
        link = self._shared.get(node)
        if link is None or link.closed.is_set():
            async with self._turn(), self._opening[node]:
                if self._shared.get(node) is link:
                    self._shared[node] = await self.link(node)
                    self._shared[node].fatal_errors = ("READONLY",)
        return self._shared[node]

    def _tls(self) -> ssl.SSLContext | None:
        if self._address.get("connection_class") is not SSLConnection:
            return None
        options = {name: value for name, value in self._address.items() if name.startswith("ssl_")}
        return SSLConnection(**options).ssl_context.get()

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        task = asyncio.current_task()
        assert task is not None
        cancels = task.cancelling()
        try:
            async with asyncio.timeout(2 * TIMEOUT), self._turns:
                yield
        except _FAILURES as error:
            raise StoreUnavailable(str(error) or "Redis did not answer in time") from error
        finally:
            # redis-py sends through `wait_for`, which before Python 3.12 can swallow a cancel.
            if task.cancelling() > cancels:
                raise asyncio.CancelledError
