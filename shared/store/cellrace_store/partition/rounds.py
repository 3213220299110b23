"""Keeps the commits of a worker's partitions on one node in step.

Redis does nothing while it waits for the disk. Left alone, partitions fall into groups that take
turns at it, and each commit waits out the other group's fsync before its own.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

# What was sent during an fsync is announced just after it, and should be in the next round.
PAUSE_SHARE = 0.1
# A commit that is stuck, as while its slot moves, holds the others up no longer than this.
LONGEST_ROUND = 0.1

Reply = TypeVar("Reply")


class Rounds:
    """The commits that begin in one turn of the loop are a round. The next waits for its end."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._is_open = asyncio.Event()
        self._is_open.set()
        self._under_way: set[Awaitable[object]] = set()
        self._began = 0.0
        # Only ever one, so that however late it runs, a round that is closed will be opened.
        self._next_step: asyncio.TimerHandle | None = None

    async def wait(self) -> None:
        await self._is_open.wait()

    async def join(self, commit: Awaitable[Reply]) -> Reply:
        under_way = self._under_way
        if not under_way:
            self._began = time.monotonic()
            self._after(0, self._close)
        under_way.add(commit)
        try:
            return await commit
        finally:
            under_way.remove(commit)
            if not under_way and under_way is self._under_way:
                self._after(PAUSE_SHARE * (time.monotonic() - self._began), self._open)

    def _after(self, seconds: float, step: Callable[[], None]) -> None:
        if self._next_step is not None:
            self._next_step.cancel()
        self._next_step = self._loop.call_later(seconds, step)

    def _close(self) -> None:
        self._is_open.clear()
        self._after(LONGEST_ROUND, self._open)

    def _open(self) -> None:
        self._under_way = set()
        self._is_open.set()
