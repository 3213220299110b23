"""Lets many callers share one recent answer to a costly question."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Recent:
    """An answer is kept while it is worked out and for `seconds` more; a failure is not kept."""

    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[Any]] = {}

    async def get(
        self, key: Hashable, seconds: float, work: Callable[[], Coroutine[Any, Any, Value]]
    ) -> Value:
        task: asyncio.Task[Value] | None = self._tasks.get(key)
        if task is None:
            task = self._tasks[key] = asyncio.create_task(work())
            task.add_done_callback(lambda done: self._expire(key, done, seconds))
        return await asyncio.shield(task)

    def _expire(self, key: Hashable, task: asyncio.Task[Any], seconds: float) -> None:
        if task.cancelled() or task.exception() or not seconds:
            del self._tasks[key]
        else:
            task.get_loop().call_later(seconds, self._tasks.pop, key)
