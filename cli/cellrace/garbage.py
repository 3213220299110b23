"""Collects a service's garbage: the young in short pauses, and the old only if it piles up."""

import asyncio
import gc
from collections.abc import Callable

from cellrace_store.metrics import own_usage

YOUNG_SECONDS = 0.2
YOUNG_TO_A_LOOK = 50
# Less than this is not worth holding up every player.
LEAST_GROWTH = 256 << 20
# About twice what a connection takes, with its room and the routes that it tracks.
BYTES_A_CONNECTION = 64 << 10


async def collect_garbage(connections: Callable[[], int] = lambda: 0) -> None:
    """Python counts objects made less objects freed, and steady play keeps that near zero.

    So it lets the young pile up, and then takes 100 ms over them. A full collection takes a second
    with 10,000 connections. A closed connection leaves no circles of references, so that is only a
    safety net: it runs when the memory that the open `connections` do not explain has doubled.
    """

    def unexplained() -> int:
        return max(0, own_usage().resident_bytes - BYTES_A_CONNECTION * connections())

    gc.freeze()
    gc.disable()
    kept = unexplained()
    try:
        while True:
            for _ in range(YOUNG_TO_A_LOOK):
                await asyncio.sleep(YOUNG_SECONDS)
                gc.collect(0)
            if unexplained() - kept > max(kept, LEAST_GROWTH):
                gc.collect()
                kept = unexplained()
    finally:
        # Python would otherwise go through all that is left as it exits.
        gc.freeze()
        gc.enable()
