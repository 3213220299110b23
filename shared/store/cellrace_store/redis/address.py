"""A Redis URL, and the links that are opened with it."""

import asyncio
import re
import ssl
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import ConnectionPool
from redis.asyncio.connection import SSLConnection, parse_url
from redis.exceptions import RedisError

from cellrace_store.errors import StoreUnusable
from cellrace_store.redis.link import Call, Link, OnMessage

CONNECT_SECONDS = 3.0
NO_SENTINEL = (
    "Redis Sentinel is not supported: give the URL of one Redis or Valkey server, "
    "or of any node of a cluster"
)

# A cluster's node, or None for the server that the URL names.
Node = tuple[str, int] | None


def without_secrets(url: str) -> str:
    """The URL as it may appear in a message."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}" if rest else "the given URL"


class Address:
    def __init__(self, url: str) -> None:
        url = url.replace("+cluster://", "://", 1)
        if re.match(r"[\w+-]*sentinel[\w+-]*://", url):
            raise StoreUnusable(NO_SENTINEL)
        try:
            if urlsplit(url).scheme not in ("redis", "rediss", "unix"):
                raise ValueError("it must start with redis://, rediss:// or unix://")
            pool = ConnectionPool.from_url(url)
            pool.connection_class(**pool.connection_kwargs)  # Refuses an unknown option.
        except (ValueError, TypeError, RedisError) as error:
            raise StoreUnusable(f"the Redis URL cannot be used: {error}") from None
        self._parts: dict[str, Any] = dict(parse_url(url))
        self.host: str = self._parts.get("host", "localhost")
        self._opening: set[asyncio.Task[None]] = set()

    def link(
        self, node: Node, on_message: OnMessage | None, on_trouble: Callable[[], None]
    ) -> Link:
        """A link that is on its way to being open. A name is looked up anew each time."""
        parts, link = self._parts, Link(on_message, on_trouble)
        greeting: list[Call] = []
        if "password" in parts:
            greeting.append(("AUTH", parts.get("username", "default"), parts["password"]))
        if parts.get("db"):
            greeting.append(("SELECT", parts["db"]))

        async def connect() -> None:
            loop = asyncio.get_running_loop()
            async with asyncio.timeout(CONNECT_SECONDS):
                if "path" in parts:
                    await loop.create_unix_connection(lambda: link, parts["path"])
                else:
                    host, port = node or (self.host, parts.get("port", 6379))
                    await loop.create_connection(lambda: link, host, port, ssl=self._tls())

        task = asyncio.create_task(link.open(connect, greeting))
        self._opening.add(task)
        task.add_done_callback(self._opening.discard)
        return link

    async def close(self) -> None:
        for task in self._opening:
            task.cancel()
        await asyncio.gather(*self._opening, return_exceptions=True)

    def _tls(self) -> ssl.SSLContext | None:
        if self._parts.get("connection_class") is not SSLConnection:
            return None
        options = {name: value for name, value in self._parts.items() if name.startswith("ssl_")}
        return SSLConnection(**options).ssl_context.get()
