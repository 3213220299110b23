"""What a room and an event have in common: a state that the server keeps up to date."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

from cellrace_protocol import messages
from cellrace_protocol.errors import RequestError

State = TypeVar("State", messages.Room, messages.Event)


class Followed(Generic[State]):
    def __init__(self, state: State) -> None:
        self.state: State = state
        self._changed = asyncio.Event()
        self._failure: RequestError | None = None

    async def until(self, condition: Callable[[State], object]) -> None:
        """Wait until `condition(state)` holds. To bound the wait, use `asyncio.timeout`."""
        while not condition(self.state):
            if self._failure is not None:
                raise self._failure
            await self._changed.wait()

    async def ended(self) -> None:
        """Wait until every game in it has ended."""
        await self.until(lambda state: state.phase == "ended")

    def _fail(self, failure: RequestError) -> None:
        self._failure = failure
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
