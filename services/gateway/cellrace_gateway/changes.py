"""Which answers depend on which topics, so that a change reaches only those that it may alter."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager

from cellrace_store import topics


class Changes:
    def __init__(self) -> None:
        self.watches: dict[Hashable, set[Watch]] = {}

    def note(self, changed: Iterable[Hashable]) -> None:
        """Outdate the answers that depend on any of these topics."""
        for topic in changed:
            for watch in tuple(self.watches.get(topic, ())):
                watch.outdate()


def _do_nothing() -> None:
    pass


class Watch:
    """The topics that one answer was worked out from. `on_outdated` is called at most once.

    An answer that others are built on is a topic itself: they depend on its watch.
    """

    __slots__ = ("_changes", "_is_released", "_on_outdated", "_timer", "_topics", "is_outdated")

    def __init__(self, changes: Changes, on_outdated: Callable[[], None]) -> None:
        self.is_outdated = False
        self._changes = changes
        self._on_outdated = on_outdated
        self._topics: list[Hashable] = []
        self._timer: asyncio.TimerHandle | None = None
        self._is_released = False

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Depend on all that is read in this block, and in the tasks that it starts."""
        token = topics.reader.set(self)
        try:
            yield
        finally:
            topics.reader.reset(token)

    def depend_on(self, topic: Hashable) -> None:
        if not self._is_released:
            watches = self._changes.watches.setdefault(topic, set())
            if self not in watches:
                watches.add(self)
                self._topics.append(topic)

    def recheck_in(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        if self._is_released or (self._timer and self._timer.when() <= loop.time() + seconds):
            return
        if self._timer:
            self._timer.cancel()
        self._timer = loop.call_later(seconds, self.outdate)

    def outdate(self) -> None:
        if not self.is_outdated:
            self.is_outdated = True
            self._on_outdated()

    def release(self) -> None:
        """Its owner needs it no more. It ends as soon as no other answer depends on it."""
        self._is_released = True
        all_watches = self._changes.watches
        if self in all_watches:
            return
        self.is_outdated = True
        if self._timer:
            self._timer.cancel()
        # Both lead back to this watch, and only a full collection of garbage would free a circle.
        self._timer, self._on_outdated = None, _do_nothing
        watched, self._topics = self._topics, []
        for topic in watched:
            all_watches[topic].remove(self)
            if not all_watches[topic]:
                del all_watches[topic]
                if isinstance(topic, Watch) and topic._is_released:
                    topic.release()
