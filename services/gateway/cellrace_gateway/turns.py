"""Shares the event loop between moves and all other work, and that work among addresses.

A step is what a coroutine runs between two waits. Once other work has had its slice of a turn of
the loop, its further steps queue for later turns, where the address whose steps have taken the
least time goes first. Moves never queue.
"""

import asyncio
import heapq
import types
from collections import deque
from collections.abc import Awaitable, Callable, Generator
from contextvars import ContextVar
from time import thread_time
from typing import Any, Generic, TypeVar

# A slice is as long as the rest of the last turn, within these, so moves starve nothing.
SHORTEST_SLICE_SECONDS = 0.001
LONGEST_SLICE_SECONDS = 0.004
# A slice that ran over by this much is followed by a rest of its own length.
OVERRUN_SECONDS = 0.002
STEPS_A_SLICE = 100
REMEMBERED_ADDRESSES = 1000

Item = TypeVar("Item")
Value = TypeVar("Value")

_current: ContextVar[tuple["Turns", str] | None] = ContextVar("turns", default=None)


class FairQueue(Generic[Item]):
    """Each address's items keep their order, and the address that was charged least is next."""

    def __init__(self) -> None:
        self._lines: dict[str, deque[Item]] = {}
        self._order: list[tuple[float, str]] = []
        # An address that starts to wait joins at the charge of the one that was served last.
        self._level = 0.0
        self._charges: dict[str, float] = {}

    def __bool__(self) -> bool:
        return bool(self._lines)

    def put(self, address: str, item: Item, is_first: bool = False) -> None:
        if address not in self._lines:
            self._lines[address] = deque()
            heapq.heappush(self._order, (self._charge_of(address), address))
        line = self._lines[address]
        (line.appendleft if is_first else line.append)(item)

    def take(self) -> Item:
        while (first := self._order[0])[0] < self._charges.get(first[1], 0):
            heapq.heapreplace(self._order, (self._charges[first[1]], first[1]))
        self._level, address = first
        item = self._lines[address].popleft()
        if not self._lines[address]:
            del self._lines[address]
            heapq.heappop(self._order)
        return item

    def charge(self, address: str, cost: float) -> None:
        if len(self._charges) > 2 * len(self._lines) + REMEMBERED_ADDRESSES:
            self._charges = {each: self._charge_of(each) for each in self._lines}
        self._charges[address] = self._charge_of(address) + cost

    def _charge_of(self, address: str) -> float:
        return max(self._level, self._charges.get(address, 0))


class Turns:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting = FairQueue[asyncio.Future[None]]()
        self._spent = 0.0
        self._slice = self._usual_step = SHORTEST_SLICE_SECONDS
        self._began = 0.0
        self._is_planned = False

    async def run(self, address: str, work: Callable[[], Awaitable[Value]]) -> Value:
        """Do the work, with each of its steps in its address's turn."""
        token = _current.set((self, address))
        try:
            return await self._steps(address, work().__await__())
        finally:
            _current.reset(token)

    @types.coroutine
    def _steps(
        self, address: str, steps: Generator[Any, None, Value]
    ) -> Generator[Any, None, Value]:
        failure: BaseException | None = None
        while True:
            if failure is None and (self._waiting or self._spent > self._slice):
                try:
                    yield from self._await_turn(address)
                except BaseException as error:
                    failure = error
            began = thread_time()
            try:
                awaited = steps.send(None) if failure is None else steps.throw(failure)
            except StopIteration as stop:
                value: Value = stop.value
                return value
            finally:
                failure = None
                seconds = thread_time() - began
                self._spent += seconds
                self._usual_step += (seconds - self._usual_step) / 16
                # Time that nobody else wanted is not held against an address.
                if self._waiting:
                    self._waiting.charge(address, seconds)
                self._plan()
            try:
                yield awaited
            except BaseException as error:
                failure = error

    def _await_turn(self, address: str) -> Generator[Any, None, None]:
        """Several are woken together, and those for whom the slice has no time left wait again."""
        was_woken = False
        while not was_woken or self._spent > self._slice:
            turn = self._loop.create_future()
            self._waiting.put(address, turn, is_first=was_woken)
            yield from turn
            was_woken = True

    def _plan(self) -> None:
        if not self._is_planned:
            self._is_planned = True
            self._began = thread_time() - self._spent
            self._loop.call_soon(self._end_turn)

    def _end_turn(self) -> None:
        if self._spent > self._slice + OVERRUN_SECONDS:
            self._slice = SHORTEST_SLICE_SECONDS
            self._loop.call_later(self._spent, self._begin_turn)
        else:
            others = thread_time() - self._began - self._spent
            self._slice = min(max(SHORTEST_SLICE_SECONDS, others), LONGEST_SLICE_SECONDS)
            self._begin_turn()

    def _begin_turn(self) -> None:
        self._spent, self._is_planned = 0.0, False
        if not self._waiting:
            self._slice = SHORTEST_SLICE_SECONDS
            return
        for _ in range(1 + int(self._slice / max(self._usual_step, self._slice / STEPS_A_SLICE))):
            if self._waiting and not (turn := self._waiting.take()).done():
                turn.set_result(None)
        self._plan()


def start_shared(work: Callable[[], Awaitable[Value]]) -> asyncio.Task[Value]:
    """Start a task whose result many may await. It takes the turns of its starter, if any."""
    if (current := _current.get()) is None:
        return asyncio.create_task(_awaited(work))
    turns, address = current
    return asyncio.create_task(turns.run(address, work))


async def _awaited(work: Callable[[], Awaitable[Value]]) -> Value:
    return await work()
