"""A Redis URL, and the links that are opened with it."""

import asyncio
import re
import ssl
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote, urlsplit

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
MALFORMED = (
    "its port or an option is wrong, or its password is not percent-encoded "
    "(write / as %2F, ? as %3F, # as %23 and & as %26)"
)

# A cluster's node, or None for the server that the URL names.
Node = tuple[str, int] | None


def without_secrets(url: str) -> str:
    """The URL as it may appear in a message."""
    try:
        _parse(url)
    except StoreUnusable:
        return "the given URL"
    split = urlsplit(url.strip())
    return f"{split.scheme}://{split.netloc.rpartition('@')[2]}{split.path}"


def _parse(url: str) -> dict[str, Any]:
    """A refusal quotes nothing of a URL that may hold a password: any part may be a piece of it."""
    url = url.strip().replace("+cluster://", "://", 1)
    if re.match(r"[\w+-]*sentinel[\w+-]*://", url):
        raise StoreUnusable(NO_SENTINEL)
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise _unusable("it must start with redis://, rediss:// or unix://")
    try:
        split, parts = urlsplit(url), dict(parse_url(url))
        if "#" in url or (split.netloc and "@" in split.path):
            raise ValueError("it has a # or an @ out of place")
        pool = ConnectionPool.from_url(url)
        pool.connection_class(**pool.connection_kwargs)  # Refuses an unknown option.
    except (ValueError, TypeError, RedisError) as error:
        has_password = re.search(r"@|password|//[^/]*:[^/]*[^/\d]", unquote(url), re.IGNORECASE)
        raise _unusable(MALFORMED if has_password else str(error)) from None
    database = "" if split.scheme == "unix" else split.path.strip("/")
    if not re.fullmatch(r"[0-9]{0,9}", database) or str(parts.get("db")).startswith("-"):
        raise _unusable("the database is a number, as in redis://127.0.0.1:6379/3")
    if database and int(database) != parts["db"]:
        raise _unusable("it names two databases")
    return parts


def _unusable(cause: str) -> StoreUnusable:
    return StoreUnusable(f"the Redis URL cannot be used: {cause}")


class Address:
    def __init__(self, url: str) -> None:
        self._parts = _parse(url)
        self.host: str = self._parts.get("host", "localhost")
        self.database: int = self._parts.get("db", 0)
        self._opening: set[asyncio.Task[None]] = set()

    def link(
        self, node: Node, on_message: OnMessage | None, on_trouble: Callable[[], None]
    ) -> Link:
        """A link that is on its way to being open. A name is looked up anew each time."""
        parts, link = self._parts, Link(on_message, on_trouble)
        greeting: list[Call] = []
        if "password" in parts:
            greeting.append(("AUTH", parts.get("username", "default"), parts["password"]))
        if self.database:
            greeting.append(("SELECT", self.database))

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
