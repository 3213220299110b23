"""The jobs that look after history. Each returns whether it should be called again at once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from cellrace_daily.metrics import ARCHIVE_UP, ARCHIVE_WAITING, ARCHIVED
from cellrace_store import keys
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.history import days, logs, progress, pruning, ratings
from cellrace_store.migrations import history as old_history
from cellrace_store.store import Store

# Between rounds of the work that is never urgent.
SLOW_SECONDS = 1.0
# How long `cellrace status` goes on showing a failure of the archive.
PROBLEM_MS = 15_000

Job = Callable[[], Awaitable[bool]]

logger = logging.getLogger(__name__)


class Archiver:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._failing: set[Job] = set()
        ARCHIVE_UP.set(1)

    def jobs(self) -> list[Job]:
        jobs = (self._move_games, self._move_days, self._prune, self._finish_erasures)
        return [partial(self._watch, job) for job in jobs]

    async def _move_games(self) -> bool:
        waiting = await progress.count_waiting(self._store)
        ARCHIVE_WAITING.set(waiting)
        if waiting:
            ARCHIVED.labels("logs").inc(await logs.move_logs(self._store))
            ARCHIVED.labels("ratings").inc(await ratings.move_ratings(self._store))
        # A pause gathers logs into fewer commits, unless a backlog has gathered them already.
        return waiting > logs.LOGS_A_MOVE // 2

    async def _move_days(self) -> bool:
        for day in await days.closed_days(self._store):
            if await days.move_day(self._store, day):
                ARCHIVED.labels("days").inc()
        return await _rest()

    async def _prune(self) -> bool:
        # Pruning has to know everyone's best games, so all older history is converted first.
        await old_history.convert_all(self._store)
        return await pruning.prune(self._store) >= pruning.AT_ONCE or await _rest()

    async def _finish_erasures(self) -> bool:
        return await pruning.finish_erasures(self._store) >= pruning.AT_ONCE or await _rest()

    async def _watch(self, job: Job) -> bool:
        """Say when the archive begins to fail, and when every job works again."""
        call = self._store.connection.unconfirmed.call
        try:
            is_busy = await job()
        except ArchiveUnavailable as error:
            if not self._failing:
                logger.error("History stays in Redis for now, because %s", error)
            self._failing.add(job)
            ARCHIVE_UP.set(0)
            await call("SET", keys.ARCHIVE_PROBLEM, str(error), "PX", PROBLEM_MS)
            return await _rest()
        if self._failing == {job}:
            logger.warning("The archive works again")
            ARCHIVE_UP.set(1)
            await call("DEL", keys.ARCHIVE_PROBLEM)
        self._failing.discard(job)
        return is_busy


async def _rest() -> bool:
    await asyncio.sleep(SLOW_SECONDS)
    return True
