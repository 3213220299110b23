"""Adds visitors step by step, until a step misses a target."""

import asyncio
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

import httpx
import psutil

from cellrace_store.metrics import watch_loop
from loadtests.limit.readings import Reading, read
from loadtests.visits import roles
from loadtests.visits.site import Site
from loadtests.visits.tab import MOVE, PAGE
from loadtests.visits.waits import Waits

# So that a server that refuses everyone is not asked without a pause.
SECONDS_BETWEEN_VISITS = 1.0


@dataclass(frozen=True)
class Targets:
    """The most seconds that a move, and a first page, may take at p99."""

    move: float
    page: float


@dataclass(frozen=True)
class Step:
    """`readings` are from its start and end. The rest is of the generator and its machine."""

    visitors: int
    seconds: float
    waits: Waits
    readings: tuple[Reading, Reading] | None
    own_cores: float
    own_longest_lag: float
    machine_share: float

    def misses(self, targets: Targets) -> list[str]:
        found = [f"{count:,} × {fault}" for fault, count in self.waits.faults.most_common(3)]
        for what, name, most in (("a move", MOVE, targets.move), ("a page", PAGE, targets.page)):
            if (p99 := self.waits.quantile(name, 0.99)) > most:
                found.append(f"{what} took {1000 * p99:,.0f} ms at p99, over {1000 * most:,.0f} ms")
        return found


async def ramp(
    site: Site, metrics_url: str | None, sizes: range, seconds: float, targets: Targets
) -> list[Step]:
    """A step's newcomers arrive in its first half. Whoever leaves is replaced by a newcomer."""
    steps: list[Step] = []
    visitors: list[asyncio.Task[None]] = []
    next_roles = _mixed_roles()
    async with (
        httpx.AsyncClient(timeout=30, trust_env=False) as client,
        asyncio.TaskGroup() as tasks,
    ):
        for size in sizes:
            waits = Waits()
            site.record = waits.record
            first = await read(client, metrics_url) if metrics_url else None
            began, used = time.monotonic(), time.process_time()
            psutil.cpu_percent()
            newcomers = size - len(visitors)
            for index in range(newcomers):
                delay = index / newcomers * seconds / 2
                visitors.append(tasks.create_task(_keep_visiting(site, next(next_roles), delay)))
            lag = await watch_loop(seconds)
            took, machine = time.monotonic() - began, psutil.cpu_percent() / 100
            cores = (time.process_time() - used) / took
            readings = (first, await read(client, metrics_url)) if first and metrics_url else None
            site.record = Waits().record
            steps.append(Step(size, took, waits, readings, cores, lag, machine))
            misses = steps[-1].misses(targets)
            print(f"{size:>7,} visitors: {'; '.join(misses) or 'held'}", flush=True)
            if misses:
                break
        for visitor in visitors:
            visitor.cancel()
    return steps


def _mixed_roles() -> Iterator[roles.Role]:
    mix = [role for role, weight in roles.MIX.items() for _ in range(weight)]
    return cycle(random.Random("roles").sample(mix, len(mix)))


async def _keep_visiting(site: Site, role: roles.Role, delay: float) -> None:
    await asyncio.sleep(delay)
    while True:
        await roles.visit(site, role)
        await asyncio.sleep(SECONDS_BETWEEN_VISITS)
