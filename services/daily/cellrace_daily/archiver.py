"""The jobs that look after history. Each returns whether it should be called again at once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from cellrace_daily.metrics import ARCHIVE_UP, ARCHIVE_WAITING, ARCHIVED
from cellrace_store.errors import ArchiveUnavailable, StoreUnusable
from cellrace_store.history import days, lists, logs, pruning, sweep
from cellrace_store.store import Store

# Between rounds of the work that is never urgent.
SLOW_SECONDS = 1.0

Job = Callable[[], Awaitable[bool]]

logger = logging.getLogger(__name__)


class Archiver:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._failing: set[Job] = set()
        ARCHIVE_UP.set(1)

    def jobs(self) -> list[Job]:
        jobs: list[Job] = [self._sweep, self._tidy]
        if self._store.has_archive:
            jobs += [self._move_logs, self._move_lists, self._move_days, self._prune]
        return [partial(self._watch, job) for job in jobs]

    async def _move_logs(self) -> bool:
        marked = await logs.count_marked(self._store)
        waiting = sum(marked) + await lists.count_due(self._store)
        ARCHIVE_WAITING.set(waiting)
        await self._store.archive.bind()
        moved = [await logs.move_logs(self._store, n) for n, count in enumerate(marked) if count]
        ARCHIVED.labels("logs").inc(sum(moved))
        # A pause gathers logs into fewer commits, unless a backlog has gathered them already.
        return any(moved) and waiting > logs.LOGS_A_MOVE

    async def _move_lists(self) -> bool:
        await self._store.archive.bind()
        moved = await lists.move_lists(self._store)
        ARCHIVED.labels("lists").inc(moved)
        return moved > 0

    async def _move_days(self) -> bool:
        await self._store.archive.bind()
        for day in await days.closed_days(self._store):
            if await days.move_day(self._store, day):
                ARCHIVED.labels("days").inc()
        return await _rest()

    async def _prune(self) -> bool:
        await self._store.archive.bind()
        return await pruning.prune(self._store) > 0 or await _rest()

    async def _tidy(self) -> bool:
        done = await pruning.renew_best(self._store) + await pruning.finish_erasures(self._store)
        return done >= pruning.AT_ONCE or await _rest()

    async def _sweep(self) -> bool:
        await self._store.archive.bind()
        if not await sweep.is_swept(self._store):
            await sweep.sweep(self._store)
        return await _rest()

    async def _watch(self, job: Job) -> bool:
        """Log when the archive begins to fail, and when every job works again."""
        try:
            is_busy = await job()
        except (ArchiveUnavailable, StoreUnusable) as error:
            if not self._failing:
                logger.error("History stays in Redis for now, because %s", error)
            self._failing.add(job)
            ARCHIVE_UP.set(0)
            return await _rest()
        if self._failing == {job}:
            logger.warning("The archive works again")
            ARCHIVE_UP.set(1)
        self._failing.discard(job)
        return is_busy


async def _rest() -> bool:
    await asyncio.sleep(SLOW_SECONDS)
    return True
