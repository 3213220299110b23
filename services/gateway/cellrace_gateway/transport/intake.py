"""Bounds how much of one address's WebSocket data is handled in one turn of the loop.

Each of an address's hundreds of sockets may send a burst, and all of them can arrive at once.
"""

import asyncio
from collections import deque
from collections.abc import Callable

# About thirty moves.
BYTES_A_TURN = 2048


class Intake:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._taken: dict[str, int] = {}
        self._waiting: dict[str, deque[tuple[int, Callable[[], None]]]] = {}

    def take(self, address: str, size: int) -> bool:
        """Count this data, unless the address has had its share of the turn."""
        if not self._taken:
            self._loop.call_soon(self._next_turn)
        taken = self._taken.get(address, 0)
        if taken >= BYTES_A_TURN:
            return False
        self._taken[address] = taken + size
        return True

    def defer(self, address: str, size: int, handle: Callable[[], None]) -> None:
        """Have data that `take` has refused handled in a later turn."""
        self._waiting.setdefault(address, deque()).append((size, handle))

    def _next_turn(self) -> None:
        self._taken = {}
        for address, line in list(self._waiting.items()):
            while line and self.take(address, line[0][0]):
                line.popleft()[1]()
            if not line:
                del self._waiting[address]
