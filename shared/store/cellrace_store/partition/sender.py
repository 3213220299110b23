"""Writes commands to the partitions' streams, in batches."""

import asyncio
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import msgspec

from cellrace_store.errors import StoreUnavailable
from cellrace_store.keys import PartitionKeys, partition_of
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call, Link
from cellrace_store.redis.scripts import script
from cellrace_store.schema.commands import Command

STREAM_ENTRIES = 4096
COMMANDS_AN_ENTRY = 256
UNSENT_COMMANDS = 20_000
# A busy sender waits this long between writes: each write costs as much as many commands.
BUSY_GAP = 0.004

_encode = msgspec.msgpack.Encoder().encode


class Sender:
    """Keeps the order of a partition's commands. Those that may be lost go to `on_failure`."""

    def __init__(
        self,
        connection: Connection,
        on_failure: Callable[[list[Command], str], None],
        is_busy: Callable[[], bool] = lambda: False,
    ) -> None:
        self._connection = connection
        self._on_failure = on_failure
        self._is_busy = is_busy
        self._loop = asyncio.get_running_loop()
        self._unsent: dict[int, list[Command]] = {}
        self._flush: asyncio.Handle | None = None
        self._flushed_at = 0.0
        self._links: dict[int, Link] = {}
        self._node_links: dict[object, Link] = {}
        self._linking: dict[int, asyncio.Task[None]] = {}

    def send(self, partition: int, command: Command) -> None:
        unsent = self._unsent.get(partition)
        if unsent is None:
            self._unsent[partition] = [command]
        elif len(unsent) < UNSENT_COMMANDS:
            unsent.append(command)
        else:
            self._loop.call_soon(self._on_failure, [command], "too many commands wait for Redis")
        if self._flush is None:
            wait = self._flushed_at + BUSY_GAP - time.monotonic()
            if wait > 0 and self._is_busy():
                self._flush = self._loop.call_later(wait, self.flush)
            else:
                self._flush = self._loop.call_soon(self.flush)

    def flush(self) -> None:
        if self._flush is not None:
            self._flush.cancel()
        self._flush, self._flushed_at = None, time.monotonic()
        writes: dict[Link, tuple[list[Call], list[list[Command]]]] = {}
        for partition in list(self._unsent):
            link = self._links.get(partition)
            if link is None or link.closed.is_set():
                if partition not in self._linking:
                    self._linking[partition] = asyncio.create_task(self._link(partition))
                continue
            calls, entries = writes.setdefault(link, ([], []))
            commands = self._unsent.pop(partition)
            head = ("EVALSHA", script("send").sha, 1, _stream(partition), STREAM_ENTRIES)
            for start in range(0, len(commands), COMMANDS_AN_ENTRY):
                entries.append(commands[start : start + COMMANDS_AN_ENTRY])
                calls.append((*head, _encode(entries[-1])))
        for link, (calls, entries) in writes.items():
            for reply, entry in zip(link.pipeline(calls), entries, strict=True):
                reply.add_done_callback(partial(self._check, entry))

    async def close(self) -> None:
        if self._flush is not None:
            self._flush.cancel()
        linking = list(self._linking.values())
        for task in linking:
            task.cancel()
        await asyncio.gather(*linking, return_exceptions=True)
        for link in self._node_links.values():
            link.close()

    def _check(self, entry: list[Command], reply: asyncio.Future[Any]) -> None:
        if error := reply.exception():
            self._on_failure(entry, str(error))
        elif not reply.result():
            self._on_failure(entry, "the game workers are too far behind")

    async def _link(self, partition: int) -> None:
        try:
            node = await self._connection.node_of(_stream(partition))
            if not self._is_linked(node):
                link = await self._connection.link(node, ["send"])
                # Another partition of that node may have got there first.
                if self._is_linked(node):
                    link.close()
                else:
                    self._node_links[node] = link
            self._links[partition] = self._node_links[node]
        except StoreUnavailable as error:
            self._on_failure(self._unsent.pop(partition, []), str(error))
        finally:
            del self._linking[partition]
        self.flush()

    def _is_linked(self, node: object) -> bool:
        return node in self._node_links and not self._node_links[node].closed.is_set()


async def deliver(connection: Connection, commands: list[Command]) -> None:
    """Return once every command is stored in its partition's stream."""
    by_partition: dict[int, list[Command]] = {}
    for command in commands:
        by_partition.setdefault(partition_of(command.room), []).append(command)
    for partition, own in by_partition.items():
        for start in range(0, len(own), COMMANDS_AN_ENTRY):
            entry = _encode(own[start : start + COMMANDS_AN_ENTRY])
            if not await connection.run("send", [_stream(partition)], STREAM_ENTRIES, entry):
                raise StoreUnavailable("the game workers are too far behind")


@cache
def _stream(partition: int) -> str:
    return PartitionKeys(partition).commands
