"""Collects a service's garbage: the young in short pauses, and the old seldom."""

import asyncio
import gc
import sys
import time

YOUNG_SECONDS = 0.2
YOUNG_TO_A_LOOK = 50
# About 250 MB, which 18,000 closed sockets leave behind. Less is not worth holding up every player.
LEAST_GROWTH = 3_000_000
# Growth is counted in small blocks, and a few circles could hold large buffers.
LONGEST_SECONDS = 3600


async def collect_garbage() -> None:
    """Python counts objects made less objects freed, and steady play keeps that near zero.

    So it lets the young pile up, and then takes 100 ms over them. A full collection takes a second
    with 10,000 connections, and is worth that only when memory has doubled.
    """
    gc.freeze()
    gc.disable()
    kept, due = sys.getallocatedblocks(), time.monotonic() + LONGEST_SECONDS
    try:
        while True:
            for _ in range(YOUNG_TO_A_LOOK):
                await asyncio.sleep(YOUNG_SECONDS)
                gc.collect(0)
            blocks = sys.getallocatedblocks()
            kept = min(kept, blocks)
            if blocks - kept > max(kept, LEAST_GROWTH) or time.monotonic() > due:
                gc.collect()
                kept, due = sys.getallocatedblocks(), time.monotonic() + LONGEST_SECONDS
    finally:
        # Python would otherwise go through all that is left as it exits.
        gc.freeze()
        gc.enable()
