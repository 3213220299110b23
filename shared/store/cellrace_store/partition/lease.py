"""One worker's hold on one partition, for one epoch."""

import asyncio
import hashlib
import logging
import time
from collections import deque
from collections.abc import Awaitable
from contextlib import suppress
from typing import Self

import msgspec

from cellrace_protocol.codecs import UNREADABLE
from cellrace_protocol.ids import ProcessId
from cellrace_store.errors import LeaseLost, StoreUnavailable
from cellrace_store.keys import PartitionKeys
from cellrace_store.partition.commit import Commit
from cellrace_store.partition.rounds import Rounds
from cellrace_store.partition.stream import Stream, StreamEntry, place_of
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Argument
from cellrace_store.schema.commands import Command, Open
from cellrace_store.schema.effects import Effect

LEASE_MS = 1800
# After this long with no commit, an empty one renews the lease.
RENEW_SECONDS = 0.35
# No batch holds the loop for long.
COMMANDS_A_BATCH = 8192
RELEASE_SECONDS = 0.5

# Commands with the time of their stream entry, which is the store's time.
Entry = tuple[int, list[Command]]

logger = logging.getLogger(__name__)
_decode_commands = msgspec.msgpack.Decoder(list[Command]).decode
_decode_effect = msgspec.msgpack.Decoder(Effect).decode


class Lease:
    def __init__(
        self, connection: Connection, partition: int, worker: ProcessId, epoch: int, cursor: bytes
    ) -> None:
        self.partition = partition
        self.keys = keys = PartitionKeys(partition)
        self.epoch = epoch
        # Results that the daily service had not handled at the last commit.
        self.results_backlog = 0
        self.stream = Stream(connection, keys.commands, cursor)
        self._connection = connection
        self.rounds = Rounds()
        self._worker = worker
        self._own_keys = (
            *(keys.state, keys.lease, keys.commands, keys.deadlines, keys.effects),
            *(keys.results, keys.unarchived, keys.never_set),
        )
        self._committed = self._read_to = cursor
        # Of the entries that have been read since the last commit.
        self._digest = hashlib.sha1(usedforsecurity=False)
        self._unread: deque[StreamEntry] = deque()
        self._publishing: asyncio.Task[int | str] | None = None
        self._renewed_at = time.monotonic()

    @classmethod
    async def acquire(
        cls, connection: Connection, partition: int, worker: ProcessId
    ) -> Self | None:
        """Start a new epoch, unless another worker holds the lease."""
        keys = PartitionKeys(partition)
        holder, left = await connection.many([("GET", keys.lease), ("PTTL", keys.lease)])
        if holder not in (None, worker.encode()) and left <= 2 * LEASE_MS:
            return None
        held = await lua.acquire(
            connection, keys.lease, keys.state, keys.commands, worker=worker, lifetime=LEASE_MS
        )
        return None if held is None else cls(connection, partition, worker, *held)

    @property
    def is_fresh(self) -> bool:
        """False after a pause that was long enough for another worker to take over."""
        return time.monotonic() - self._renewed_at < LEASE_MS / 1000

    def redis_time(self) -> int:
        """Now, by the clock that stamps the stream's entries."""
        return self._connection.time.now()

    def renew_if_due(self) -> None:
        """End a `read` that has waited long, so that a commit follows."""
        if time.monotonic() - self._renewed_at > RENEW_SECONDS:
            self.stream.look_again()

    async def release(self) -> None:
        """Let another worker take over at once. If this fails, the lease runs out."""
        with suppress(StoreUnavailable, TimeoutError):
            async with asyncio.timeout(RELEASE_SECONDS):
                if self._publishing is not None:
                    await asyncio.wait([self._publishing])
                connection = self._connection.unconfirmed
                await lua.release(connection, self.keys.lease, self.keys.state, epoch=self.epoch)

    async def read(self) -> list[Entry]:
        """The entries after those read so far."""
        unread, entries, count = self._unread, [], 0
        if not unread:
            await self.stream.wait()
            await self.rounds.wait()
            unread += await self.stream.next()
        while unread and count < COMMANDS_A_BATCH:
            self._read_to, data = unread.popleft()
            self._digest.update(self._read_to + data)
            try:
                commands = _decode_commands(data)
            except UNREADABLE as error:
                await self.set_aside(f"stream entry {self._read_to.decode()}", data, error)
            else:
                entries.append((place_of(self._read_to)[0], commands))
                count += len(commands)
        return entries

    async def commit(self, commit: Commit) -> None:
        """Store and publish the batch, and move the cursor past all that was read.

        A script publishes at once, so with replicas the batch is published after they have it.
        """
        connection, began, publications = self._connection, time.monotonic(), commit.publications
        waits = connection.replicas.awaited(connection.topology.owner(self.keys.state)) > 0
        stored = lua.commit(
            connection,
            *(self._own_keys, commit.appended_keys, commit.written_keys),
            epoch=self.epoch,
            after=self._committed,
            last=self._read_to,
            worker=self._worker,
            lease_ms=LEASE_MS,
            digest=self._digest.hexdigest(),
            channel_suffix=connection.channel_suffix,
            counts=(len(commit.appended), len(commit.operations)),
            appended=commit.appended,
            operations=commit.operations,
            publications=() if waits else publications,
        )
        if waits and publications:
            self._publishing = asyncio.create_task(self._publish(stored, publications))
            # A worker that is stopping lets it end, and has no use for its failure.
            self._publishing.add_done_callback(lambda task: task.cancelled() or task.exception())
            stored = asyncio.shield(self._publishing)
        if type(backlog := await self.rounds.join(stored)) is not int:
            raise LeaseLost(f"partition {self.partition} has passed epoch {self.epoch}")
        self._committed, self._renewed_at = self._read_to, began
        self.results_backlog, self._digest = backlog, hashlib.sha1(usedforsecurity=False)
        connection.time.reach(place_of(self._committed)[0])

    async def _publish(
        self, stored: Awaitable[int | str], publications: list[Argument]
    ) -> int | str:
        if type(backlog := await stored) is int:
            connection = self._connection.unconfirmed
            await lua.publish(
                connection,
                self.keys.state,
                channel_suffix=connection.channel_suffix,
                publications=publications,
            )
        return backlog

    async def logs(self, rooms: list[str]) -> list[bytes | None]:
        return await self._connection.many(("GET", self.keys.log(room)) for room in rooms)

    async def pairings(self, tickets: list[str]) -> dict[str, Open]:
        stored = await self._connection.many(("GET", self.keys.pairing(each)) for each in tickets)
        return {
            ticket: msgspec.msgpack.decode(data, type=Open)
            for ticket, data in zip(tickets, stored, strict=True)
            if data
        }

    async def deadlines(self) -> dict[str, int]:
        flat = await self._connection.call("ZRANGE", self.keys.deadlines, 0, -1, "WITHSCORES")
        return {room.decode(): int(at) for room, at in zip(flat[::2], flat[1::2], strict=True)}

    async def effects(self) -> dict[str, Effect]:
        """The pending effects, oldest first."""
        stored = await self._connection.call("HGETALL", self.keys.effects)
        effects = {}
        for effect_id, data in sorted(stored.items()):
            try:
                effects[effect_id.decode()] = _decode_effect(data)
            except UNREADABLE as error:
                await self.set_aside(f"effect {effect_id!r}", data, error)
                await self._connection.call("HDEL", self.keys.effects, effect_id)
        return effects

    async def set_aside(self, what: str, data: bytes, cause: Exception) -> None:
        """Keep a copy of something unreadable for the host to look at."""
        logger.error("Set %s aside in %s: %s", what, self.keys.unreadable, cause)
        await lua.set_aside(self._connection, self.keys.unreadable, data=data)
