"""One worker's hold on one partition, for one epoch."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any, Self

import msgspec

from cellrace_protocol.codecs import UNREADABLE
from cellrace_store.errors import LeaseLost, StoreUnavailable
from cellrace_store.keys import PartitionKeys
from cellrace_store.partition.commit import Commit
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call, Link
from cellrace_store.redis.scripts import script
from cellrace_store.schema.commands import Command, Open
from cellrace_store.schema.effects import Effect

LEASE_MS = 1800
# A read gives up after this long, and the empty commit that follows renews the lease.
BLOCK_MS = 400
# A backlog of small entries goes in few round trips, and no batch holds the loop for long.
ENTRIES_A_READ = 256
COMMANDS_A_BATCH = 8192
RELEASE_SECONDS = 0.5

# Commands with the time of their stream entry, by Redis's clock.
Entry = tuple[int, list[Command]]

logger = logging.getLogger(__name__)
_decode_commands = msgspec.msgpack.Decoder(list[Command]).decode
_decode_effect = msgspec.msgpack.Decoder(Effect).decode


class Lease:
    def __init__(
        self, connection: Connection, link: Link, partition: int, worker: str, held: list[bytes]
    ) -> None:
        self.partition = partition
        self.keys = PartitionKeys(partition)
        self.epoch = int(held[0])
        # Results that the daily service had not handled at the last commit.
        self.results_backlog = 0
        self._connection = connection
        self._link = link
        self._worker = worker
        self._committed = self._read_to = held[1]
        self._next_read: asyncio.Future[Any] | None = None
        self._renewed_at = time.monotonic()
        self._clock_skew = 1000 * int(held[2]) + int(held[3]) // 1000 - time.time_ns() // 1_000_000

    @classmethod
    async def acquire(cls, connection: Connection, partition: int, worker: str) -> Self | None:
        """Start a new epoch, unless another worker holds the lease."""
        keys = PartitionKeys(partition)
        if await connection.call("GET", keys.lease) not in (None, worker.encode()):
            return None
        link = await connection.link(await connection.node_of(keys.lease), ["commit"])
        try:
            held = await connection.run("acquire", [keys.lease, keys.state], worker, LEASE_MS)
        except BaseException:
            link.close()
            raise
        if held is None:
            link.close()
            return None
        return cls(connection, link, partition, worker, held)

    @property
    def is_fresh(self) -> bool:
        """False after a pause that was long enough for another worker to take over."""
        return time.monotonic() - self._renewed_at < LEASE_MS / 1000

    def redis_time(self) -> int:
        """Now, by the clock that stamps the stream's entries."""
        return time.time_ns() // 1_000_000 + self._clock_skew

    def abandon(self) -> None:
        self._link.close()

    async def release(self) -> None:
        """Let another worker take over at once. If this fails, the lease runs out."""
        self.abandon()
        with suppress(StoreUnavailable, TimeoutError):
            async with asyncio.timeout(RELEASE_SECONDS):
                await self._connection.run(
                    "release", [self.keys.lease, self.keys.state], self.epoch
                )

    async def read(self) -> list[Entry]:
        """The entries after those read so far, or none after `BLOCK_MS`."""
        reading, self._next_read = self._next_read, None
        reply = await (reading or self._link.call(*self._read_call()))
        entries, count = [], 0
        for entry_id, fields in reply[0][1] if reply else ():
            if count >= COMMANDS_A_BATCH:
                break
            self._read_to = entry_id
            try:
                entries.append((int(entry_id.partition(b"-")[0]), _decode_commands(fields[1])))
                count += len(entries[-1][1])
            except UNREADABLE as error:
                await self.set_aside(f"stream entry {entry_id.decode()}", fields[1], error)
        return entries

    async def commit(self, commit: Commit) -> None:
        """Store and publish the batch, and move the cursor past all that was read."""
        keys, began = self.keys, time.monotonic()
        own = (keys.state, keys.lease, keys.commands, keys.deadlines, keys.effects, keys.results)
        declared = (*own, keys.unarchived, *commit.appended_keys, *commit.written_keys)
        fence: Call = (self.epoch, self._committed, self._read_to, self._worker, LEASE_MS)
        call: Call = (
            "EVALSHA",
            script("commit").sha,
            len(declared),
            *declared,
            *fence,
            len(commit.appended),
            len(commit.operations),
            *commit.appended,
            *commit.operations,
            *commit.publications(),
        )
        committing, self._next_read = self._link.pipeline([call, self._read_call()])
        backlog = await committing
        if backlog is None:
            raise LeaseLost(f"partition {self.partition} has passed epoch {self.epoch}")
        self._committed, self._renewed_at = self._read_to, began
        self.results_backlog = backlog

    async def logs(self, rooms: list[str]) -> list[bytes | None]:
        return list(await self._link.call("MGET", *map(self.keys.log, rooms)))

    async def pairings(self, tickets: list[str]) -> dict[str, Open]:
        stored = await self._link.call("MGET", *map(self.keys.pairing, tickets))
        return {
            ticket: msgspec.msgpack.decode(data, type=Open)
            for ticket, data in zip(tickets, stored, strict=True)
            if data
        }

    async def deadlines(self) -> dict[str, int]:
        flat = await self._link.call("ZRANGE", self.keys.deadlines, 0, -1, "WITHSCORES")
        return {room.decode(): int(at) for room, at in zip(flat[::2], flat[1::2], strict=True)}

    async def effects(self) -> dict[str, Effect]:
        """The pending effects, oldest first."""
        flat = await self._link.call("HGETALL", self.keys.effects)
        effects = {}
        for effect_id, data in sorted(zip(flat[::2], flat[1::2], strict=True)):
            try:
                effects[effect_id.decode()] = _decode_effect(data)
            except UNREADABLE as error:
                await self.set_aside(f"effect {effect_id!r}", data, error)
                await self._link.call("HDEL", self.keys.effects, effect_id)
        return effects

    async def set_aside(self, what: str, data: bytes, cause: Exception) -> None:
        """Keep a copy of something unreadable for the host to look at."""
        logger.error("Set %s aside in %s: %s", what, self.keys.unreadable, cause)
        await self._connection.run("set_aside", [self.keys.unreadable], data)

    def _read_call(self) -> Call:
        stream = ("STREAMS", self.keys.commands, self._read_to)
        return ("XREAD", "COUNT", ENTRIES_A_READ, "BLOCK", BLOCK_MS, *stream)
