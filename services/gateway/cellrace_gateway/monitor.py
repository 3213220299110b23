"""Looks for the problems that `cellrace status` shows, for the log and the metrics."""

import asyncio
import logging
from typing import get_args

from cellrace_gateway.metrics import LAST_BACKUP, PROBLEMS
from cellrace_store.errors import StoreUnavailable
from cellrace_store.overview import ProblemKind, overview, problems
from cellrace_store.store import Store

LOOK_SECONDS = 5.0

logger = logging.getLogger(__name__)


async def keep_monitoring(store: Store) -> None:
    """A problem is logged when two looks in a row have seen it, which a restart seldom causes."""
    seen: set[ProblemKind] = set()
    logged: set[ProblemKind] = set()
    while True:
        found = await _look(store)
        for kind in get_args(ProblemKind):
            PROBLEMS.labels(kind).set(len(found.get(kind, ())))
        for kind in found.keys() & seen - logged:
            logger.warning("Problem (%s): %s", kind, "; ".join(found[kind]))
            logged.add(kind)
        seen = set(found)
        # Without Redis, nothing is known of the others.
        for kind in () if "redis" in seen else logged - seen:
            logger.info("The problem (%s) is over", kind)
            logged.remove(kind)
        await asyncio.sleep(LOOK_SECONDS)


async def _look(store: Store) -> dict[ProblemKind, list[str]]:
    try:
        state = await overview(store, counts=False)
    except StoreUnavailable as error:
        return {"redis": [f"Redis does not answer: {error}"]}
    LAST_BACKUP.set((state.backed_up_at or 0) / 1000)
    found: dict[ProblemKind, list[str]] = {}
    for kind, text in problems(state):
        found.setdefault(kind, []).append(text)
    return found
