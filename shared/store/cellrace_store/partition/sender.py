"""Writes commands to the partitions' streams, in batches."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

import msgspec

from cellrace_store.errors import StoreUnavailable
from cellrace_store.keys import PartitionKeys, partition_of
from cellrace_store.metrics import STAGES
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.commands import Command

STREAM_ENTRIES = 4096
COMMANDS_AN_ENTRY = 256
UNSENT_COMMANDS = 20_000
# A write, and the commit that follows it, cost as much as many commands. So a process waits between
# writes for this long times the share of a core that it has lately used: an idle one not at all.
LONGEST_GAP = 0.012
LOAD_SECONDS = 0.25
# Among many rooms another command is sure to come soon, so even an idle process waits for it.
GAP_A_ROOM = 0.000_006
# Redis answers nothing during an fsync. A command that waited for that answer would miss a commit.
WRITES_UNDER_WAY = 8
_BEHIND = "the game workers are too far behind"

_encode = msgspec.msgpack.Encoder().encode
_UNSENT = STAGES.of("unsent")


class Sender:
    """Commands that may be lost go to `on_failure`.

    On a cluster a partition has one write under way at a time, so its commands keep their order
    where one is redirected.
    """

    def __init__(
        self,
        connection: Connection,
        on_failure: Callable[[list[Command], str], None],
    ) -> None:
        self._connection = connection.unconfirmed
        self._on_failure = on_failure
        self._loop = asyncio.get_running_loop()
        self._unsent: dict[int, list[Command]] = {}
        self._writing: Counter[int] = Counter()
        self._most_writing = 1 if connection.is_cluster else WRITES_UNDER_WAY
        self._flush: asyncio.Handle | None = None
        self._flushed_at = self._planned_at = self._gap = self._least_gap = 0.0
        self._load_since = (time.monotonic(), time.thread_time())

    def send(self, partition: int, command: Command) -> None:
        unsent = self._unsent.get(partition)
        if unsent is None:
            self._unsent[partition] = [command]
        elif len(unsent) < UNSENT_COMMANDS:
            unsent.append(command)
        else:
            self._loop.call_soon(self._on_failure, [command], "too many commands wait for Redis")
        if self._flush is None:
            self._plan_flush()

    def pace(self, rooms: int) -> None:
        """Say how many rooms this process is busy with."""
        self._least_gap = min(LONGEST_GAP, GAP_A_ROOM * rooms)

    def close(self) -> None:
        self._unsent.clear()

    def _plan_flush(self) -> None:
        self._planned_at = time.monotonic()
        wait = self._flushed_at + max(self._gap, self._least_gap) - self._planned_at
        if wait > 0:
            self._flush = self._loop.call_later(wait, self._write_all)
        else:
            self._flush = self._loop.call_soon(self._write_all)

    def _write_all(self) -> None:
        self._flush, self._flushed_at = None, time.monotonic()
        for partition in list(self._unsent):
            if self._writing[partition] < self._most_writing:
                self._write(partition)
        if (seconds := self._flushed_at - self._load_since[0]) > LOAD_SECONDS:
            used = time.thread_time()
            self._gap = LONGEST_GAP * (used - self._load_since[1]) / seconds
            self._load_since = (self._flushed_at, used)

    def _write(self, partition: int) -> None:
        entry = self._unsent.pop(partition)
        if is_cut := len(entry) > COMMANDS_AN_ENTRY:
            entry, self._unsent[partition] = entry[:COMMANDS_AN_ENTRY], entry[COMMANDS_AN_ENTRY:]
        self._writing[partition] += 1
        _UNSENT.observe(time.monotonic() - self._planned_at, len(entry))
        written = _add(self._connection, partition, entry, is_kept=False)
        written.add_done_callback(partial(self._written, partition, entry, is_cut))

    def _written(
        self, partition: int, entry: list[Command], is_cut: bool, reply: asyncio.Future[bool]
    ) -> None:
        self._writing[partition] -= 1
        if reply.exception() or not reply.result():
            # Those behind it would only be refused as out of order.
            lost = entry + self._unsent.pop(partition, [])
            self._on_failure(lost, str(reply.exception() or _BEHIND))
        elif partition in self._unsent:
            if is_cut:
                self._write(partition)
            elif self._flush is None:
                self._plan_flush()


async def deliver(connection: Connection, commands: list[Command]) -> None:
    """Return once every command is stored for good in its partition's stream."""
    by_partition: dict[int, list[Command]] = {}
    for command in commands:
        by_partition.setdefault(partition_of(command.room), []).append(command)
    for partition, own in by_partition.items():
        for start in range(0, len(own), COMMANDS_AN_ENTRY):
            if not await _add(connection, partition, own[start : start + COMMANDS_AN_ENTRY], True):
                raise StoreUnavailable(_BEHIND)


def _add(
    connection: Connection, partition: int, entry: list[Command], is_kept: bool
) -> asyncio.Future[bool]:
    return lua.send(
        connection,
        *_keys(partition),
        bound=STREAM_ENTRIES,
        entry=_encode(entry),
        now=connection.time.now(),
        channel_suffix=connection.channel_suffix,
        is_kept=is_kept,
    )


@cache
def _keys(partition: int) -> tuple[str, str]:
    own = PartitionKeys(partition)
    return own.commands, own.lease
