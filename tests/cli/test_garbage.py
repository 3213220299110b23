"""A service's own collection of garbage."""

import asyncio
import gc
import sys
import weakref

from cellrace import garbage
from tests.support.services import eventually, running


class Circle:
    def __init__(self):
        self.itself = self


async def test_young_circles_are_freed_and_old_ones_once_memory_has_grown(monkeypatch):
    monkeypatch.setattr(garbage, "YOUNG_SECONDS", 0.001)
    monkeypatch.setattr(garbage, "LEAST_GROWTH", 0)

    async def is_freed(circle):
        return circle() is None

    try:
        async with running(garbage.collect_garbage()):
            await asyncio.sleep(0)
            kept = Circle()
            young, old = weakref.ref(Circle()), weakref.ref(kept)
            await eventually(lambda: is_freed(young))
            kept.load = [object() for _ in range(sys.getallocatedblocks() * 3 // 2)]
            del kept
            assert not gc.isenabled()
            await eventually(lambda: is_freed(old))
    finally:
        gc.unfreeze()
    assert gc.isenabled()
