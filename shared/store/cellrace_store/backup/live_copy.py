"""Copies the store as it is at one moment, while it is being written.

Redis names each key that changes (CLIENT TRACKING). Everything is copied in small steps, and then
whatever has changed is copied again, until a round meets no change: the copy then equals the
store. A busy store never has such a round, so writes are held back for the last one. The copy is
right even if that pause runs out early, because only a round without a change ends the work.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, Self

import msgspec

from cellrace_store import keys
from cellrace_store.backup.items import read_items
from cellrace_store.errors import StoreUnavailable
from cellrace_store.partition.lease import LEASE_MS
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Link

# When the last backup was taken, in ms.
LAST_BACKUP = "cr:backup:last"
KEYS_A_STEP = 250
ROUNDS_BEFORE_PAUSE = 4
# Redis ends the pause by itself after this long, well before a lease could run out.
PAUSE_MS = LEASE_MS // 3
PAUSES = 5
BETWEEN_PAUSES_SECONDS = 1.0

_encode = msgspec.msgpack.Encoder().encode


# Python 3.11 takes the repr of a main task's result, which here would fill the memory.
@dataclass(frozen=True, repr=False)
class Snapshot:
    """`items` are encoded, and `taken_at` is by Redis's clock. Writes waited `paused` seconds."""

    taken_at: int
    items: list[bytes]
    paused: float


async def take_snapshot(connection: Connection) -> Snapshot:
    async with AsyncExitStack() as stack:
        nodes = [await _Node.open(connection, node, stack) for node in await connection.nodes()]
        for node in nodes:
            await node.copy_all()
        paused = await _settle(nodes)
        seconds, microseconds = await nodes[0].link.call("TIME")
    items = [item for node in nodes for item in node.items.values()]
    return Snapshot(1000 * int(seconds) + int(microseconds) // 1000, items, paused)


async def _settle(nodes: list["_Node"]) -> float:
    for _ in range(PAUSES):
        for _ in range(ROUNDS_BEFORE_PAUSE):
            if await _catch_up(nodes):
                return 0.0
        began = time.monotonic()
        async with AsyncExitStack() as stack:
            for node in nodes:
                await stack.enter_async_context(node.paused())
            if await _catch_up(nodes) or await _catch_up(nodes):
                return time.monotonic() - began
        await asyncio.sleep(BETWEEN_PAUSES_SECONDS)
    raise StoreUnavailable(
        f"what changes in the store cannot be copied in a pause of {PAUSE_MS} ms: "
        "try at a quieter time, or with the services stopped"
    )


async def _catch_up(nodes: list["_Node"]) -> bool:
    """Copy what has changed. Return whether nothing had."""
    changes = await asyncio.gather(*(node.take_changes() for node in nodes))
    await asyncio.gather(*map(_Node.copy, nodes, changes))
    return not any(changes)


class _Node:
    """The copy of one server's keys."""

    link: Link
    _listener: Link

    def __init__(self) -> None:
        self.items: dict[bytes, bytes] = {}
        self._changed: set[bytes] = set()

    @classmethod
    async def open(
        cls, connection: Connection, address: tuple[str, int] | None, stack: AsyncExitStack
    ) -> Self:
        node = cls()
        node.link = await connection.link(address)
        stack.callback(node.link.close)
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
            await self.copy(_lasting(names))

    async def copy(self, names: list[bytes]) -> None:
        for start in range(0, len(names), KEYS_A_STEP):
            step = names[start : start + KEYS_A_STEP]
            for name in step:
                self.items.pop(name, None)
            for item in await read_items(self.link, step):
                self.items[item.key] = _encode(item)

    async def take_changes(self) -> list[bytes]:
        """Every key that changed between the last call and this one."""
        # Redis sends the names at the end of a turn of its loop, so perhaps after the first pong.
        for _ in range(2):
            await self._listener.call("PING")
        changed, self._changed = self._changed, set()
        return list(changed)

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        await self.link.call("CLIENT", "PAUSE", PAUSE_MS, "WRITE")
        try:
            yield
        finally:
            with suppress(StoreUnavailable):
                await self.link.call("CLIENT", "UNPAUSE")

    def _note(self, names: Any) -> None:
        if names is None:
            raise StoreUnavailable("a database was flushed during the backup")
        self._changed.update(_lasting(names))


def _lasting(names: list[bytes]) -> list[bytes]:
    return [name for name in names if not keys.TRANSIENT.fullmatch(name)]
