"""Lets many callers share one recent answer to a costly question."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

import msgspec

from cellrace_gateway import turns
from cellrace_gateway.changes import Changes, Watch
from cellrace_store import topics

TRACKERS_SECONDS = 0.25
# Pictures and encoded answers that would take more than this are shared only while they are made.
KEPT_BYTES = 24 << 20

Value = TypeVar("Value")


class _Entry:
    """Those who used the answer hear of a change only once it has expired and can be renewed."""

    def __init__(self, changes: Changes, work: Callable[[], Awaitable[Any]]) -> None:
        self.watch = Watch(changes, self._pass_on)
        self.size = 0
        self._changes = changes
        self._has_expired = False
        with self.watch.reading():
            self.task = turns.start_shared(work)

    def expire(self) -> None:
        self._has_expired = True
        self._pass_on()
        self.watch.release()

    def _pass_on(self) -> None:
        if self._has_expired and self.watch.is_outdated:
            self._changes.note([self.watch])


class Recent:
    """An answer is kept while it is worked out and for `seconds` more; a failure is not kept."""

    def __init__(self, changes: Changes) -> None:
        self._changes = changes
        self._entries: dict[Hashable, _Entry] = {}
        self._bytes = 0

    async def get(
        self, key: Hashable, seconds: float, work: Callable[[], Awaitable[Value]]
    ) -> Value:
        entry = self._entries.get(key)
        if entry is None:
            entry = self._entries[key] = _Entry(self._changes, work)
            entry.task.add_done_callback(lambda _: self._keep(key, seconds))
        topics.depend_on(entry.watch)
        answer: Value = await asyncio.shield(entry.task)
        return answer

    async def for_trackers(self, key: Hashable, work: Callable[[], Awaitable[Value]]) -> Value:
        """Trackers share the answer, since they are sent any later one. A GET gets its own."""
        is_tracked = topics.reader.get() is not None
        return await (self.get(key, TRACKERS_SECONDS, work) if is_tracked else work())

    def _keep(self, key: Hashable, seconds: float) -> None:
        entry = self._entries[key]
        has_failed = entry.task.cancelled() or entry.task.exception()
        if not has_failed and isinstance(answer := entry.task.result(), bytes | msgspec.Raw):
            entry.size = len(answer)
            self._bytes += entry.size
        if has_failed or not seconds or (entry.size and self._bytes > KEPT_BYTES):
            self._expire(key)
        else:
            entry.task.get_loop().call_later(seconds, self._expire, key)

    def _expire(self, key: Hashable) -> None:
        entry = self._entries.pop(key)
        self._bytes -= entry.size
        del entry.task
        entry.expire()
