"""A service's own collection of garbage."""

import asyncio
import gc
import weakref

from cellrace import garbage
from cellrace_store.metrics import Usage
from tests.support.services import eventually, running


class Circle:
    def __init__(self):
        self.itself = self


async def test_young_circles_are_freed_and_old_ones_once_memory_has_grown_with_no_cause(
    monkeypatch,
):
    monkeypatch.setattr(garbage, "YOUNG_SECONDS", 0.001)
    usage, looks, connections = Usage(0, 100 << 20), [], 0
    monkeypatch.setattr(garbage, "own_usage", lambda: looks.append(connections) or usage)

    async def has_looked_at_the_crowd():
        return looks.count(10_000) > 1

    async def is_freed(circle):
        return circle() is None

    try:
        async with running(garbage.collect_garbage(lambda: connections)):
            await asyncio.sleep(0)
            kept = Circle()
            young, old = weakref.ref(Circle()), weakref.ref(kept)
            await eventually(lambda: is_freed(young))
            del kept
            usage.resident_bytes, connections = 500 << 20, 10_000
            await eventually(has_looked_at_the_crowd)
            assert old() is not None
            assert not gc.isenabled()
            connections = 0
            await eventually(lambda: is_freed(old))
    finally:
        gc.unfreeze()
    assert gc.isenabled()
