"""A service's wait for the older processes to stop, so that the store can be upgraded."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from cellrace_store.data.processes import new_process_id
from cellrace_store.errors import StoreUnavailable
from cellrace_store.format import FORMAT
from cellrace_store.migrations.upgrade import upgrade
from cellrace_store.store import Store

POLL_SECONDS = 0.25

Job = Callable[[], Coroutine[Any, Any, None]]

logger = logging.getLogger(__name__)


def in_the_way(older: list[str]) -> str:
    return (
        f"the upgrade of the store to format {FORMAT} waits for these processes of an earlier "
        f"version to stop: {', '.join(older)}"
    )


async def until_upgraded(store: Store, service: str, meanwhile: Job | None = None) -> None:
    """A waiting service shows that it is alive: a rolling restart would else stop at it."""
    older, named = await upgrade(store), None
    if not older:
        return
    reporting = store.processes.keep_reporting(service, new_process_id(), bytes, is_waiting=True)
    async with asyncio.TaskGroup() as group:
        jobs = [group.create_task(reporting)]
        if meanwhile:
            jobs.append(group.create_task(meanwhile()))
        while older:
            if older != named:
                logger.warning("Not working yet: %s", in_the_way(older))
                named = older
            await asyncio.sleep(POLL_SECONDS)
            with suppress(StoreUnavailable):
                older = await upgrade(store)
        for job in jobs:
            job.cancel()
