"""Bounds how much work is under way at once, for each address and in all."""

import asyncio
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
ROOM_ENTRIES = Bounds(16, 3000, 100_000, 100_000)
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

    def admit(self, address: str) -> "_Admission":
        """Use it with `async with`, around the work."""
        return _Admission(self, address)

    async def enter(self, address: str) -> None:
        line = self._lines.get(address) or _Line(asyncio.Semaphore(self._own_places))
        if line.length >= self._longest_line:
            cause = f"an address may have {self._longest_line} {self._what} under way"
            raise RequestError("rate_limited", f"{cause}: try again later")
        if self._held >= self._most_held:
            raise self._busy_error()
        self._lines[address] = line
        line.length += 1
        self._held += 1
        taken = 0
        try:
            for places in (line.places, self._places):
                await (self._wait_for(places) if places.locked() else places.acquire())
                taken += 1
        except BaseException:
            self.leave(address, taken)
            raise

    def leave(self, address: str, taken: int = 2) -> None:
        """`taken` counts the places that were had: the address's own, and then a common one."""
        line = self._lines[address]
        for places in (line.places, self._places)[:taken]:
            places.release()
        line.length -= 1
        self._held -= 1
        if not line.length:
            del self._lines[address]

    async def _wait_for(self, places: asyncio.Semaphore) -> None:
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await places.acquire()
        except TimeoutError:
            raise self._busy_error() from None

    def _busy_error(self) -> RequestError:
        return RequestError("unavailable", f"too many {self._what} are waiting: try again")


@dataclass(slots=True)
class _Admission:
    """Every request passes a gate, and `asynccontextmanager` would cost it several times this."""

    gate: Gate
    address: str

    async def __aenter__(self) -> None:
        await self.gate.enter(self.address)

    async def __aexit__(self, *failure: object) -> None:
        self.gate.leave(self.address)
