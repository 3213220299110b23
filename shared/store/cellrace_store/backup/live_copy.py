"""Copies Redis as it is at one moment, while it is being written.

Redis names each key that changes (CLIENT TRACKING). Everything is copied in small steps, and then
whatever has changed is copied again, until a round meets no change: the copy then equals the
store. A busy store never has such a round, so writes are held back for the last one. The copy is
right even if that pause runs out early, because only a round without a change ends the work.

A large key that changes, such as a day's leaderboard, would not fit the pause. Redis duplicates it
just before, and the duplicate is read afterwards.
"""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, Self

from msgspec.structs import replace

from cellrace_store import keys
from cellrace_store.backup.file import Keys
from cellrace_store.backup.items import Item, read_items
from cellrace_store.errors import StoreUnavailable
from cellrace_store.partition.lease import LEASE_MS
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call, Link

KEYS_A_STEP = 250
# A key with more pages than this is large.
LARGE_PAGES = 4
ROUNDS_BEFORE_PAUSE = 4
# Redis ends the pause by itself after this long, well before a lease could run out.
PAUSE_MS = LEASE_MS // 3
PAUSES = 5
BETWEEN_PAUSES_SECONDS = 1.0
# In case the backup is killed.
DUPLICATE_MS = 3_600_000


@dataclass(frozen=True)
class Moment:
    """`taken_at` is by Redis's clock. Writes waited `paused` seconds."""

    taken_at: int
    paused: float


async def copy_redis(
    connection: Connection,
    write: Callable[[Keys], None],
    meanwhile: Callable[[], Awaitable[None]] | None = None,
) -> Moment:
    """`meanwhile` is called several times, and Redis holds still throughout the last of them."""

    async def catch_up() -> bool:
        """Copy what has changed. Return whether nothing had."""
        changes = await asyncio.gather(*(node.take_changes() for node in nodes))
        if any(changes):
            await copy(changes)
        return not any(changes)

    async def copy(changes: list[list[bytes]]) -> None:
        await asyncio.gather(*map(_Node.copy_again, nodes, changes))
        if meanwhile:
            await meanwhile()

    async def settle() -> float:
        for _ in range(PAUSES):
            await copy([])
            for _ in range(ROUNDS_BEFORE_PAUSE):
                if await catch_up() and not any(node.restless for node in nodes):
                    return 0.0
            began = time.monotonic()
            async with _paused(nodes):
                await copy(await asyncio.gather(*(node.take_changes() for node in nodes)))
                is_still = await catch_up() or await catch_up()
                if is_still and all([await node.are_duplicates_true() for node in nodes]):
                    return time.monotonic() - began
            await asyncio.sleep(BETWEEN_PAUSES_SECONDS)
        raise StoreUnavailable(
            f"what changes in the store cannot be copied in a pause of {PAUSE_MS} ms: "
            "try at a quieter time, or with the services stopped"
        )

    async with AsyncExitStack() as stack:
        addresses = await connection.nodes()
        nodes = [await _Node.open(connection, address, write, stack) for address in addresses]
        for node in nodes:
            await node.copy_all()
        paused = await settle()
        seconds, microseconds = await nodes[0].link.call("TIME")
        for node in nodes:
            await node.copy_duplicates()
    return Moment(1000 * int(seconds) + int(microseconds) // 1000, paused)


@asynccontextmanager
async def _paused(nodes: list["_Node"]) -> AsyncIterator[None]:
    try:
        await asyncio.gather(*(node.pause() for node in nodes))
        yield
    finally:
        for node in nodes:
            with suppress(StoreUnavailable):
                await node.link.call("CLIENT", "UNPAUSE")


class _Node:
    """The copy of one server's keys. The `restless` are large ones that have changed."""

    link: Link
    _listener: Link

    def __init__(self, write: Callable[[Keys], None]) -> None:
        self.restless: set[bytes] = set()
        self._write = write
        self._changed: set[bytes] = set()
        self._large: set[bytes] = set()
        self._prefix = keys.new_backup_prefix().encode()
        # For each key that was duplicated for this pause, when it expires, or None if it is gone.
        self._duplicated: dict[bytes, int | None] = {}

    @classmethod
    async def open(
        cls,
        connection: Connection,
        address: tuple[str, int] | None,
        write: Callable[[Keys], None],
        stack: AsyncExitStack,
    ) -> Self:
        node = cls(write)
        node.link = await connection.link(address)
        stack.callback(node.link.close)
        stack.push_async_callback(node._drop_duplicates)
        node._listener = listener = await connection.link(address, on_message=node._note)
        stack.callback(listener.close)
        client = await listener.call("CLIENT", "ID")
        await listener.call("SUBSCRIBE", "__redis__:invalidate")
        tracking = ("BCAST", "PREFIX", keys.PATTERN.removesuffix("*"), "REDIRECT", client)
        await node.link.call("CLIENT", "TRACKING", "ON", *tracking)
        return node

    async def copy_all(self) -> None:
        cursor = None
        while cursor != b"0":
            cursor, names = await self.link.call(
                "SCAN", cursor or 0, "MATCH", keys.PATTERN, "COUNT", KEYS_A_STEP
            )
            await self._copy(_lasting(names))

    async def copy_again(self, names: list[bytes]) -> None:
        for start in range(0, len(names), KEYS_A_STEP):
            step = names[start : start + KEYS_A_STEP]
            self._write(Keys(step, []))
            await self._copy(step)

    async def take_changes(self) -> list[bytes]:
        """Every key that changed between the last call and this one, but for the restless."""
        # Redis sends the names at the end of a turn of its loop, so perhaps after the first pong.
        for _ in range(2):
            await self._listener.call("PING")
        changed, self._changed = self._changed, set()
        self.restless |= changed & self._large
        return list(changed - self.restless)

    async def pause(self) -> None:
        """Redis takes one write's calls in a row, so as a rule nothing comes between these."""
        names = list(self.restless)
        calls: list[Call] = [("UNWATCH",)]
        for name in names:
            duplicate = self._duplicate_of(name)
            calls += ("WATCH", name), ("UNLINK", duplicate), ("COPY", name, duplicate)
            calls += ("PEXPIRE", duplicate, DUPLICATE_MS), ("PEXPIRETIME", name)
        calls.append(("CLIENT", "PAUSE", PAUSE_MS, "WRITE"))
        replies = await self.link.many(calls)
        self._duplicated = {
            name: expires_at if exists else None
            for name, exists, expires_at in zip(names, replies[3::5], replies[5::5], strict=True)
        }

    async def are_duplicates_true(self) -> bool:
        """An empty transaction fails if a watched key has changed."""
        if not self.restless:
            return True
        _, outcome = await self.link.many([("MULTI",), ("EXEC",)])
        return outcome is not None and self.restless == self._duplicated.keys()

    async def copy_duplicates(self) -> None:
        self._listener.close()
        for name, expires_at in self._duplicated.items():
            self._write(Keys([name], []))
            if expires_at is not None:
                duplicate = self._duplicate_of(name)
                async for page in self._pages_of(duplicate):
                    self._write(Keys([], [replace(page, key=name, expires_at=expires_at)]))
                if not await self.link.call("EXISTS", duplicate):
                    raise StoreUnavailable(f"the duplicate of {name!r} vanished as it was read")

    async def _pages_of(self, name: bytes) -> AsyncIterator[Item]:
        items, rests = await read_items(self.link, [name])
        for item in items:
            yield item
        for rest in rests:
            async for page in rest:
                yield page

    async def _copy(self, names: list[bytes]) -> None:
        items, rests = await read_items(self.link, names)
        # SCAN may give a key twice, and a list or a stream must not then be doubled.
        self._write(Keys([item.key for item in items if item.kind in ("list", "stream")], items))
        for rest in rests:
            pages = 1
            async for page in rest:
                self._write(Keys([], [page]))
                if (pages := pages + 1) > LARGE_PAGES:
                    self._large.add(page.key)

    def _duplicate_of(self, name: bytes) -> bytes:
        """A name in the same slot of a cluster."""
        return self._prefix + (name if re.search(rb"\{.+\}", name) else b"{%s}" % name)

    async def _drop_duplicates(self) -> None:
        with suppress(StoreUnavailable):
            for name in self.restless:
                await self.link.call("UNLINK", self._duplicate_of(name))

    def _note(self, channel: bytes, names: Any) -> None:
        if names is None:
            raise StoreUnavailable("a database was flushed during the backup")
        self._changed.update(_lasting(names))


def _lasting(names: list[bytes]) -> list[bytes]:
    return [name for name in names if not keys.TRANSIENT.fullmatch(name)]
