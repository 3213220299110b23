"""Runs the daily service's jobs side by side. Any number of these may run."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from prometheus_client import generate_latest

from cellrace_daily import duels, metrics, ranking
from cellrace_daily.analyst import Analyst
from cellrace_daily.archiver import Archiver
from cellrace_daily.dealer import Dealer
from cellrace_solver.pool import PoolBroken, SolverPool, processes_for_cores
from cellrace_store.data.processes import new_process_id
from cellrace_store.errors import StoreUnavailable
from cellrace_store.partition import results
from cellrace_store.store import Store
from cellrace_store.weekly_events import WeeklyEvents

IDLE_SECONDS = 0.25
AFTER_FAULT_SECONDS = 5.0

logger = logging.getLogger(__name__)


class DailyService:
    def __init__(self, store: Store, daily_par_budget: float) -> None:
        self.id = new_process_id()
        self._store = store
        self._daily_par_budget = daily_par_budget
        # One long search leaves the other processes to the short ones.
        self._solver = SolverPool(processes_for_cores() + 1)

    async def run(self) -> None:
        """Work until cancelled."""
        store, analyst = self._store, Analyst(self._store, self._solver)
        self._solver.start()
        metrics.SOLVER_QUEUE.set_function(self._solver.unanswered)
        try:
            async with asyncio.TaskGroup() as jobs:
                exposition = partial(generate_latest, metrics.REGISTRY)
                jobs.create_task(store.processes.keep_reporting("daily", self.id, exposition))
                for step in (
                    Dealer(store, self._solver).step,
                    WeeklyEvents(store).step,
                    partial(duels.step, store),
                    analyst.step_par,
                    partial(analyst.step_daily_par, self._daily_par_budget),
                ):
                    jobs.create_task(_repeat(step))
                for _ in range(processes_for_cores()):
                    jobs.create_task(_repeat(analyst.step_review))
                for job in Archiver(store).jobs():
                    jobs.create_task(_repeat(job))
                jobs.create_task(self._follow_partitions(jobs))
                while True:
                    await asyncio.sleep(1)
                    with suppress(StoreUnavailable):
                        await store.refresh()
        finally:
            await self._solver.close()

    async def _follow_partitions(self, jobs: asyncio.TaskGroup) -> None:
        store = self._store
        consuming: dict[int, asyncio.Task[bool]] = {}
        while True:
            for each in await results.partitions_with_results(store.connection, store.partitions):
                if each not in consuming or consuming[each].done():
                    consuming[each] = jobs.create_task(_attempt(partial(self._consume, each)))
            await _next_beat(IDLE_SECONDS / 2)

    async def _consume(self, partition: int) -> None:
        handle = partial(ranking.handle, self._store)
        await results.consume(self._store.connection, partition, handle, _log_unusable)


def _log_unusable(error: Exception) -> None:
    metrics.RESULTS.labels("set_aside").inc()
    logger.error("Set a result aside: %s", error)


async def _repeat(step: Callable[[], Awaitable[bool | None]]) -> None:
    """Call `step` for ever, with a pause after one that found no work or that failed."""
    while True:
        if not await _attempt(step):
            await _next_beat(IDLE_SECONDS)


async def _next_beat(seconds: float) -> None:
    """Idle jobs wake together, and so share one wake-up and one write to Redis."""
    await asyncio.sleep(seconds - (time.monotonic() + 0.002) % seconds + 0.002)


async def _attempt(step: Callable[[], Awaitable[bool | None]]) -> bool:
    try:
        return bool(await step())
    except (StoreUnavailable, PoolBroken) as error:
        logger.debug("A job waits: %s", error)
    except Exception:
        logger.exception("A job failed")
        await asyncio.sleep(AFTER_FAULT_SECONDS)
    return False
