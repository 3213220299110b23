"""A partition's deadlines. One that is due becomes a `Tick`, behind all earlier commands."""

import asyncio
import heapq
from collections.abc import Callable

from cellrace_store.clock import Clock

# A tick can be lost, or come early by Redis's clock; it is sent again until the deadline moves.
RETRY_MS = (20, 100, 500, 2000)
# The clock can jump, so a deadline gets a timer only once it is this near.
NEAR_MS = 250


class Deadlines:
    def __init__(self, clock: Clock, tick: Callable[[str], None]) -> None:
        self._clock = clock
        self._tick = tick
        self.at: dict[str, int] = {}
        self._heap: list[tuple[int, str, int, int]] = []
        self._timer: asyncio.TimerHandle | None = None

    def set(self, room: str, at: int | None) -> None:
        if at is None:
            self.at.pop(room, None)
            return
        self.at[room] = at
        heapq.heappush(self._heap, (at, room, at, 0))
        if len(self._heap) > 2 * len(self.at) + 1000:
            self._heap = sorted((at, room, at, 0) for room, at in self.at.items())
        if self._heap[0][1] == room:
            self.look()

    def look(self) -> None:
        """Send the ticks that are due. Call this more often than every `NEAR_MS`."""
        now, heap = self._clock.now(), self._heap
        while heap and heap[0][0] <= now:
            _, room, at, tries = heapq.heappop(heap)
            if self.at.get(room) == at:
                self._tick(room)
                retry_at = now + RETRY_MS[min(tries, len(RETRY_MS) - 1)]
                heapq.heappush(heap, (retry_at, room, at, tries + 1))
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        if heap and (wait := heap[0][0] - now) < NEAR_MS:
            self._timer = asyncio.get_running_loop().call_later(wait / 1000, self.look)

    def stop(self) -> None:
        self._heap.clear()
