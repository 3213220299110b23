"""Bounds how much work is under way at once, for each address and in all."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from cellrace_protocol.errors import RequestError

WAIT_SECONDS = 20.0


@dataclass(frozen=True)
class Bounds:
    """What is held is either running or waiting to run. More than that is refused at once."""

    running_of_an_address: int
    held_of_an_address: int
    running: int
    held: int


LOOKS = Bounds(16, 2500, 1024, 40_000)
WRITES = Bounds(700, 700, 20_000, 20_000)
SOCKET_REQUESTS = Bounds(3000, 3000, 100_000, 100_000)
HEAVY_WORK = Bounds(1, 16, 16, 256)


@dataclass(slots=True)
class _Line:
    places: asyncio.Semaphore
    length: int = 0


class Gate:
    """An address waits for its own places first, so the common ones go to addresses in turn."""

    def __init__(self, what: str, bounds: Bounds, is_by_address: bool = True) -> None:
        self._what = what
        self._places, self._most_held = asyncio.Semaphore(bounds.running), bounds.held
        self._own_places = bounds.running_of_an_address if is_by_address else bounds.running
        self._longest_line = bounds.held_of_an_address if is_by_address else bounds.held
        self._lines: dict[str, _Line] = {}
        self._held = 0

    def held(self) -> int:
        return self._held

    @asynccontextmanager
    async def admit(self, address: str) -> AsyncIterator[None]:
        line = self._lines.get(address) or _Line(asyncio.Semaphore(self._own_places))
        if line.length >= self._longest_line:
            cause = f"an address may have {self._longest_line} {self._what} under way"
            raise RequestError("rate_limited", f"{cause}: try again later")
        if self._held >= self._most_held:
            raise self._busy_error()
        self._lines[address] = line
        line.length += 1
        self._held += 1
        try:
            async with AsyncExitStack() as taken:
                for places in (line.places, self._places):
                    await self._take(places)
                    taken.callback(places.release)
                yield
        finally:
            line.length -= 1
            self._held -= 1
            if not line.length:
                del self._lines[address]

    async def _take(self, places: asyncio.Semaphore) -> None:
        try:
            async with asyncio.timeout(WAIT_SECONDS if places.locked() else None):
                await places.acquire()
        except TimeoutError:
            raise self._busy_error() from None

    def _busy_error(self) -> RequestError:
        return RequestError("unavailable", f"too many {self._what} are waiting: try again")
