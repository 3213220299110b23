"""A game worker: takes its share of the partitions, and hands them over when it stops."""

import asyncio
import logging
import time
from contextlib import suppress

from prometheus_client import generate_latest

from cellrace_game import metrics
from cellrace_game.partition.loop import Partition
from cellrace_game.room.state import COUNTDOWN_MS
from cellrace_solver.pool import SolverPool
from cellrace_store.data.processes import new_process_id
from cellrace_store.errors import LeaseLost, StoreUnavailable
from cellrace_store.partition.lease import RELEASE_SECONDS, Lease
from cellrace_store.partition.sender import Sender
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
        # Ticks and outcomes are sent again until they are committed, so a failure needs no care.
        self._sender = Sender(store.connection, on_failure=lambda commands, cause: None)
        self._countdown_ms = countdown_ms
        self._running: set[Partition] = set()
        self._owning: dict[int, asyncio.Task[None]] = {}
        self._leaving: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        """Work until cancelled."""
        self._solver.start()
        reporting = asyncio.create_task(
            self._store.processes.keep_reporting(
                "game", self.id, lambda: generate_latest(metrics.REGISTRY)
            )
        )
        listening = asyncio.create_task(self._store.notices.follow(self._refresh))
        try:
            await self._follow_roster()
        finally:
            with suppress(StoreUnavailable, TimeoutError):
                async with asyncio.timeout(RELEASE_SECONDS):
                    await self._store.roster.leave(self.id)
            self._own(set())
            reporting.cancel()
            listening.cancel()
            await asyncio.gather(reporting, listening, *self._leaving, return_exceptions=True)
            await self._sender.close()
            await self._solver.close()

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
        for partition in self._running:
            partition.refresh(players)

    def _own(self, partitions: set[int]) -> None:
        for partition in self._owning.keys() - partitions:
            task = self._owning.pop(partition)
            task.cancel()
            self._leaving.add(task)
            task.add_done_callback(self._leaving.discard)
        for partition in partitions - self._owning.keys():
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
        partition = Partition(lease, self._store, self._sender, self._solver, self._countdown_ms)
        self._running.add(partition)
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
            self._running.remove(partition)
            lease.abandon()
