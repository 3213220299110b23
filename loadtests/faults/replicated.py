"""A Redis Cluster of three primaries with a replica each, and an operator's steps on it."""

import asyncio
import itertools
import math
import shutil
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redis import ResponseError

from loadtests.support import cluster
from loadtests.support.cluster import ClusterNode, RedisCluster

POLL_SECONDS = 0.05
STEP_SECONDS = 60
SETTINGS: dict[str, Any] = {
    "cluster_node_timeout": 1500,
    # A replica stands for election however long it has been cut off, and stays with its primary.
    "cluster_replica_validity_factor": 0,
    "cluster_allow_replica_migration": "no",
    "repl_diskless_sync_delay": 0,
}


@dataclass(eq=False)
class Shard:
    primary: ClusterNode
    replica: ClusterNode

    def swap(self) -> None:
        self.primary, self.replica = self.replica, self.primary


class ReplicatedCluster:
    def __init__(self, folder: Path) -> None:
        self.shards: list[Shard] = []
        # Since when no node can have served a slot that is another's, by `time.monotonic`.
        self.settled_since = math.inf
        self._folder = folder
        self._running = ExitStack()
        self._numbers = itertools.count(1)

    @property
    def url(self) -> str:
        return self.shards[0].primary.url

    @property
    def nodes(self) -> list[ClusterNode]:
        return [node for shard in self.shards for node in (shard.primary, shard.replica)]

    async def start(self) -> None:
        primaries = self._running.enter_context(RedisCluster(self._folder, **SETTINGS)).nodes
        async with asyncio.TaskGroup() as tasks:
            for primary in primaries:
                self._running.callback(primary.kill)
                self.shards.append(Shard(primary, primary))
            for shard in self.shards:
                tasks.create_task(self.add_replica(shard))
        await self._settle()

    def close(self) -> None:
        self._running.close()

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """All nodes agree before and after. A busy machine can bring a failover of its own."""
        await self._settle()
        self.settled_since = math.inf
        yield
        await self._settle()

    async def add_replica(self, shard: Shard) -> None:
        """A new node takes the place of the shard's replica, and is brought into sync."""
        node = ClusterNode(self._folder / f"spare-{next(self._numbers)}", **SETTINGS)
        self._running.enter_context(node)
        self._running.callback(node.kill)
        shard.replica = node
        for other in self.nodes:
            if other is not node:
                await ask(node, "CLUSTER", "MEET", "127.0.0.1", other.port, other.bus_port)
        primary = await id_of(shard.primary)

        async def knows_primary() -> bool:
            return primary in await ask(node, "CLUSTER", "NODES")

        await until(knows_primary)
        await ask(node, "CLUSTER", "REPLICATE", primary)
        await until(lambda: is_in_sync(shard.primary, node))

    async def shard_of(self, slot: int) -> Shard:
        ranges = await ask(self.shards[0].primary, "CLUSTER", "SLOTS")
        port = next(owner[1] for first, last, owner, *_ in ranges if first <= slot <= last)
        return next(shard for shard in self.shards if shard.primary.port == port)

    async def _settle(self) -> None:
        await until(self._agrees)
        self.settled_since = min(self.settled_since, time.monotonic())

    async def _agrees(self) -> bool:
        for shard in self.shards:
            if await is_primary(shard.replica):
                shard.swap()
            if not await is_in_sync(shard.primary, shard.replica):
                return False
        ports = {node.port for node in self.nodes}
        views = [await _view_of(node, ports) for node in self.nodes]
        return len(views[0]) == len(ports) and all(view == views[0] for view in views)


async def ask(node: ClusterNode, *call: str | bytes | int) -> Any:
    return await asyncio.to_thread(cluster.ask, node, *call)


async def until(condition: Callable[[], Awaitable[object]], seconds: float = STEP_SECONDS) -> None:
    async with asyncio.timeout(seconds):
        while not await condition():
            await asyncio.sleep(POLL_SECONDS)


async def id_of(node: ClusterNode) -> bytes:
    return bytes(await ask(node, "CLUSTER", "MYID"))


async def is_primary(node: ClusterNode) -> bool:
    return bool((await ask(node, "ROLE"))[0] == b"master")


async def is_in_sync(primary: ClusterNode, replica: ClusterNode) -> bool:
    """Whether the primary has had an acknowledgement from the replica, as `WAIT` needs."""
    role, *rest = await ask(primary, "ROLE")
    replicas = rest[1] if role == b"master" else []
    return any(int(port) == replica.port and int(offset) > 0 for _, port, offset in replicas)


async def destroy(node: ClusterNode) -> None:
    """SIGKILL, and all its files go but the log."""
    await asyncio.to_thread(node.kill)
    shutil.rmtree(node.log.parent / "appendonlydir")
    for file in node.log.parent.iterdir():
        if file != node.log:
            file.unlink()


async def _view_of(node: ClusterNode, ports: set[int]) -> set[tuple[str, ...]]:
    """Each healthy node's id, primary and slots, as this one has them. It forgets the lost."""
    view: set[tuple[str, ...]] = set()
    for line in (await ask(node, "CLUSTER", "NODES")).decode().splitlines():
        name, address, flags, primary, _, _, _, _, *slots = line.split()
        if int(address.partition("@")[0].rpartition(":")[2]) not in ports:
            with suppress(ResponseError):
                await ask(node, "CLUSTER", "FORGET", name)
        elif flags.removeprefix("myself,") in ("master", "slave"):
            view.add((name, primary, *slots))
    return view if b"cluster_state:ok" in await ask(node, "CLUSTER", "INFO") else set()
