"""The faults of a cluster. Each returns once play has resumed, and the nodes agree again."""

import asyncio
import random
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from redis.crc import key_slot

from cellrace_store import keys
from cellrace_store.store import DEFAULT_PARTITIONS
from loadtests.faults.deployment import Deployment
from loadtests.faults.ledger import Ledger
from loadtests.faults.replicated import (
    STEP_SECONDS,
    Shard,
    ask,
    destroy,
    id_of,
    is_in_sync,
    is_primary,
    until,
)

# Redis gives a failover by hand up after 5 s.
HANDOVER_SECONDS = 6
MIGRATION_STEPS = 4
SHARED_KEYS = (keys.META, keys.WORKERS, keys.SKILLS, keys.DAILY_DEALS, keys.LISTED_OPEN)


class ClusterFaults:
    def __init__(
        self,
        deployment: Deployment,
        ledger: Ledger,
        chance: random.Random,
        until_recovered: Callable[[], Awaitable[None]],
    ) -> None:
        assert deployment.cluster is not None
        self._cluster = deployment.cluster
        self._deployment = deployment
        self._ledger = ledger
        # What these faults draw depends on timing, and must not change what the others draw.
        self._random = random.Random(chance.random())
        self._until_recovered = until_recovered

    async def inject(self, kind: str) -> None:
        async with self._cluster.changing():
            await getattr(self, kind.replace("-", "_"))(await self._shard_in_play())

    async def lose_primary(self, shard: Shard) -> None:
        """A primary is killed and its files are deleted. A new node joins the promoted one."""
        partitions = await self._partitions_on(shard)
        await destroy(shard.primary)
        await self._until_promoted(shard, partitions)
        await self._cluster.add_replica(shard)
        await self._until_resumed()

    async def cut_off_primary(self, shard: Shard) -> None:
        """A primary is lost after a moment of play in which its replica took nothing from it.

        The primary sees no break in their link. The paused replica only buffers what it is sent,
        and drops that with the link.
        """
        primary, replica = shard.primary, shard.replica
        partitions = await self._partitions_on(shard)
        await ask(replica, "CLIENT", "PAUSE", 1000 * STEP_SECONDS, "WRITE")
        await self._pause(1, 2.5)
        written = (await ask(primary, "INFO", "replication"))["master_repl_offset"]
        applied = (await ask(replica, "INFO", "replication"))["slave_repl_offset"]
        await destroy(primary)
        await ask(replica, "CLIENT", "KILL", "TYPE", "master")
        await ask(replica, "CLIENT", "UNPAUSE")
        self._ledger.counts["bytes that a replica never got"] += written - applied
        await self._until_promoted(shard, partitions)
        await self._cluster.add_replica(shard)
        await self._until_resumed()

    async def freeze_primary(self, shard: Shard) -> None:
        """A primary hangs until after the promotion, and wakes to become the replica."""
        await self._freeze(shard)
        await self._pause(0, 1.5)
        shard.replica.popen.send_signal(signal.SIGCONT)
        await until(lambda: is_in_sync(shard.primary, shard.replica))
        await self._until_resumed()

    async def replace_primary(self, shard: Shard) -> None:
        """A primary hangs until all has recovered with a new node. It wakes, and is removed."""
        frozen = shard.primary
        await self._freeze(shard)
        await self._cluster.add_replica(shard)
        await self._until_resumed()
        await self._until_recovered()
        frozen.popen.send_signal(signal.SIGCONT)
        await until(lambda: is_in_sync(shard.primary, frozen))
        await destroy(frozen)

    async def fail_over(self, shard: Shard) -> None:
        """CLUSTER FAILOVER, until the old primary follows the new one.

        One that comes soon after the last may be refused by the voters. Or the replica counts its
        votes of last time, is a primary for a moment, and steps down again.
        """
        is_handed_over = partial(is_in_sync, shard.replica, shard.primary)
        async with asyncio.timeout(STEP_SECONDS):
            while not await is_handed_over():
                if not await is_primary(shard.replica):
                    await ask(shard.replica, "CLUSTER", "FAILOVER")
                with suppress(TimeoutError):
                    await until(is_handed_over, HANDOVER_SECONDS)
        shard.swap()
        await self._until_resumed()

    async def move_slots(self, _: Shard) -> None:
        """The slots of a partition, of today and of a shared key move, some keys at a time.

        The partition leaves the primary that has most, so that each keeps one.
        """
        shards = self._cluster.shards
        held = {shard: await self._partitions_on(shard) for shard in shards}
        fullest = max(shards, key=lambda shard: len(held[shard]))
        target = self._random.choice([shard for shard in shards if shard is not fullest])
        names = (
            keys.PartitionKeys(self._random.choice(held[fullest])).commands,
            keys.day(self._deployment.clock.today()).attempts,
            self._random.choice(SHARED_KEYS),
        )
        owners = {slot: await self._cluster.shard_of(slot) for slot in map(_slot, names)}
        sources = {slot: owner for slot, owner in owners.items() if owner is not target}
        target_id = await id_of(target.primary)
        for slot, source in sources.items():
            source_id = await id_of(source.primary)
            await ask(target.primary, "CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
            await ask(source.primary, "CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        for steps_left in range(MIGRATION_STEPS, 0, -1):
            await self._pause(0, 0.5)
            for slot, source in sources.items():
                count = await ask(source.primary, "CLUSTER", "COUNTKEYSINSLOT", slot)
                await self._migrate(slot, source, target, count // steps_left)
        await self._pause(0, 0.5)
        for slot, source in sources.items():
            while await self._migrate(slot, source, target, 1000):
                pass
            for shard in dict.fromkeys((target, source, *shards)):
                await ask(shard.primary, "CLUSTER", "SETSLOT", slot, "NODE", target_id)
        await self._until_resumed()

    async def _migrate(self, slot: int, source: Shard, target: Shard, most: int) -> int:
        names = await ask(source.primary, "CLUSTER", "GETKEYSINSLOT", slot, most)
        if names:
            to = ("127.0.0.1", target.primary.port)
            await ask(source.primary, "MIGRATE", *to, "", 0, 5000, "KEYS", *names)
            self._ledger.counts["keys migrated"] += len(names)
        return len(names)

    async def _freeze(self, shard: Shard) -> None:
        partitions = await self._partitions_on(shard)
        shard.primary.popen.send_signal(signal.SIGSTOP)
        await self._until_promoted(shard, partitions)

    async def _until_promoted(self, shard: Shard, partitions: list[int]) -> None:
        """Note the outage of these partitions, only for as long as it is certain."""
        clock = self._deployment.clock
        began = ended = clock.now()

        async def is_promoted() -> bool:
            nonlocal ended
            asked_at = clock.now()
            if await is_primary(shard.replica):
                return True
            ended = asked_at
            return False

        await until(is_promoted)
        shard.swap()
        for partition in partitions:
            self._ledger.partition_outages[partition].append((began, ended))

    async def _until_resumed(self) -> None:
        """Time how long the commands that are waiting now still have to."""
        ledger, began = self._ledger, time.monotonic()
        async with asyncio.timeout(self._deployment.plan.patience):
            while any(sent_at < began for sent_at in ledger.unanswered.values()):
                await asyncio.sleep(0.01)
        ledger.resume = time.monotonic() - began

    async def _shard_in_play(self) -> Shard:
        """That of the room which had the latest move."""
        return await self._shard_of(self._ledger.last_partition)

    async def _partitions_on(self, shard: Shard) -> list[int]:
        return [each for each in range(DEFAULT_PARTITIONS) if await self._shard_of(each) is shard]

    async def _shard_of(self, partition: int) -> Shard:
        return await self._cluster.shard_of(_slot(keys.PartitionKeys(partition).commands))

    async def _pause(self, least: float, most: float) -> None:
        await asyncio.sleep(self._random.uniform(least, most))


def _slot(key: str) -> int:
    return key_slot(key.encode())
