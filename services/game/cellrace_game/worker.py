"""A game worker: takes its share of the partitions, and hands them over when it stops."""

import asyncio
import logging
import time
from collections import defaultdict
from contextlib import suppress

from prometheus_client import generate_latest

from cellrace_game import metrics
from cellrace_game.commentator import Commentator
from cellrace_game.partition.loop import Partition
from cellrace_game.room.state import COUNTDOWN_MS
from cellrace_solver.pool import SolverPool
from cellrace_store import keys
from cellrace_store.data.processes import new_process_id
from cellrace_store.errors import LeaseLost, StoreUnavailable
from cellrace_store.partition.lease import RELEASE_SECONDS, Lease
from cellrace_store.partition.rounds import Rounds
from cellrace_store.partition.sender import Sender
from cellrace_store.redis.address import Node
from cellrace_store.redis.subscriptions import Subscriptions
from cellrace_store.store import Store

POLL_SECONDS = 0.1
HEARTBEAT_SECONDS = 0.4
ACQUIRE_SECONDS = 0.05

logger = logging.getLogger(__name__)


class Worker:
    def __init__(
        self, store: Store, solver_processes: int = 1, countdown_ms: int = COUNTDOWN_MS
    ) -> None:
        self.id = new_process_id()
        self._store = store
        self._solver = SolverPool(solver_processes)
        self._commentator = Commentator(store.connection, self._solver)
        # Ticks and outcomes are sent again until they are committed, so a failure needs no care.
        self._sender = Sender(store.connection, on_failure=lambda commands, cause: None)
        self._countdown_ms = countdown_ms
        self._subscriptions = Subscriptions(store.connection, self._hear)
        # By the channel on which its stream's entries are announced.
        self._running: dict[bytes, Partition] = {}
        self._rounds: defaultdict[Node, Rounds] = defaultdict(Rounds)
        self._owning: dict[int, asyncio.Task[None]] = {}
        self._leaving: dict[int, asyncio.Task[None]] = {}

    async def run(self) -> None:
        """Work until cancelled."""
        self._solver.start()
        metrics.SOLVER_QUEUE.set_function(self._solver.unanswered)
        reporting = self._store.processes.keep_reporting(
            "game", self.id, lambda: generate_latest(metrics.REGISTRY)
        )
        listening = self._store.notices.follow(self._refresh)
        jobs = [reporting, listening, self._subscriptions.run(), self._keep_time()]
        jobs.append(self._commentator.run())
        tasks = list(map(asyncio.create_task, jobs))
        try:
            await self._follow_roster()
        finally:
            with suppress(StoreUnavailable, TimeoutError):
                async with asyncio.timeout(RELEASE_SECONDS):
                    await self._store.roster.leave(self.id)
            self._own(set())
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, *self._leaving.values(), return_exceptions=True)
            self._sender.close()
            await self._solver.close()

    async def _keep_time(self) -> None:
        """One timer serves all the partitions, so their renewals share a write."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            for partition in self._running.values():
                partition.keep_time()
            self._sender.pace(sum(partition.rooms for partition in self._running.values()))

    def _hear(self, channel: bytes, announcement: bytes) -> None:
        if partition := self._running.get(channel):
            partition.lease.stream.hear(announcement)
        elif channel.endswith(keys.QUESTIONS.encode()):
            self._commentator.hear(announcement)

    async def _follow_roster(self) -> None:
        beaten_at, is_away = 0.0, False
        while True:
            try:
                if time.monotonic() - beaten_at >= HEARTBEAT_SECONDS:
                    workers = await self._store.roster.workers(heartbeat_of=self.id)
                    beaten_at = time.monotonic()
                    await self._store.refresh()
                else:
                    workers = await self._store.roster.workers()
            except StoreUnavailable as error:
                if not is_away:
                    logger.warning("Redis is unavailable: %s", error)
                is_away = True
            else:
                if is_away:
                    logger.info("Redis is back")
                is_away = False
                if self.id in workers:
                    every = range(self._store.partitions)
                    self._own({p for p in every if workers[p % len(workers)] == self.id})
            await asyncio.sleep(POLL_SECONDS)

    async def _refresh(self, changed: set[str]) -> None:
        players = await self._store.players.named(changed)
        for partition in self._running.values():
            partition.refresh(players)

    def _own(self, partitions: set[int]) -> None:
        for partition in self._owning.keys() - partitions:
            self._leaving[partition] = self._owning.pop(partition)
            self._leaving[partition].cancel()
        self._leaving = {number: task for number, task in self._leaving.items() if not task.done()}
        # One that is still being handed over is taken at a later look.
        for partition in partitions - self._owning.keys() - self._leaving.keys():
            self._owning[partition] = asyncio.create_task(self._keep(partition))

    async def _keep(self, partition: int) -> None:
        """Hold a partition, under a new epoch after each failure."""
        while True:
            try:
                if lease := await Lease.acquire(self._store.connection, partition, self.id):
                    await self._hold(lease)
            except StoreUnavailable:
                await asyncio.sleep(POLL_SECONDS)
            except Exception:
                logger.exception("Partition %d failed", partition)
                await asyncio.sleep(1)
            await asyncio.sleep(ACQUIRE_SECONDS)

    async def _hold(self, lease: Lease) -> None:
        logger.info("Took partition %d at epoch %d", lease.partition, lease.epoch)
        metrics.LEASE_CHANGES.labels("acquired").inc()
        lease.rounds = self._rounds[self._store.connection.topology.owner(lease.keys.commands)]
        partition = Partition(lease, self._store, self._sender, self._solver, self._countdown_ms)
        channel = lease.keys.commands
        self._running[channel.encode()] = partition
        subscriber = self._subscriptions.add(channel, lambda _: lease.stream.look_again())
        questions = self._subscriptions.add(lease.keys.questions, lambda _: None)
        try:
            await partition.run()
        except (LeaseLost, StoreUnavailable) as error:
            logger.warning("Lost partition %d: %s", lease.partition, error)
            metrics.LEASE_CHANGES.labels("lost").inc()
        except asyncio.CancelledError:
            await lease.release()
            logger.info("Handed partition %d over", lease.partition)
            metrics.LEASE_CHANGES.labels("released").inc()
            raise
        finally:
            del self._running[channel.encode()]
            self._subscriptions.remove(subscriber)
            self._subscriptions.remove(questions)
