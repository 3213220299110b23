"""A partition's deadlines. One that is due becomes a `Tick`, behind all earlier commands."""

import asyncio
import heapq
from collections.abc import Callable
from contextlib import suppress

from cellrace_store.clock import Clock

# A tick can be lost, or come early by Redis's clock; it is sent again until the deadline moves.
RETRY_MS = (20, 100, 500, 2000)
LONGEST_SLEEP = 0.25


class Deadlines:
    def __init__(self, stored: dict[str, int]) -> None:
        self._at = stored
        self._heap: list[tuple[int, str, int, int]] = []
        self._sooner = asyncio.Event()
        self._rebuild()

    def get(self, room: str) -> int | None:
        return self._at.get(room)

    def set(self, room: str, at: int | None) -> None:
        if at is None:
            self._at.pop(room, None)
            return
        self._at[room] = at
        if not self._heap or at < self._heap[0][0]:
            self._sooner.set()
        heapq.heappush(self._heap, (at, room, at, 0))
        if len(self._heap) > 2 * len(self._at) + 1000:
            self._rebuild()

    async def run(self, clock: Clock, tick: Callable[[str], None]) -> None:
        while True:
            now = clock.now()
            while self._heap and self._heap[0][0] <= now:
                _, room, at, tries = heapq.heappop(self._heap)
                if self._at.get(room) == at:
                    tick(room)
                    retry_at = now + RETRY_MS[min(tries, len(RETRY_MS) - 1)]
                    heapq.heappush(self._heap, (retry_at, room, at, tries + 1))
            wait = (self._heap[0][0] - now) / 1000 if self._heap else LONGEST_SLEEP
            self._sooner.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(min(wait, LONGEST_SLEEP)):
                    await self._sooner.wait()

    def _rebuild(self) -> None:
        self._heap = sorted((at, room, at, 0) for room, at in self._at.items())
