"""Play on a slow disk, as most hosts have."""

import asyncio
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from redis import Redis

from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.moves import LONE_PAUSE_SECONDS, STEADY_RATE, WARM_UP_SECONDS, lone_waits
from loadtests.bench.player import Ledger, Player
from loadtests.bench.traffic import Window, measure
from loadtests.support.stack import Stack, cellrace

SHIM = Path(__file__).with_name("slow_fsync.c")
SAMPLES = 40


async def slow_disk(
    *, milliseconds: float = 10, connections: int = 1000, seconds: float = 5
) -> list[Figure]:
    """Moves and daily starts, with a delay added to each fsync of Redis and the archive.

    Needs Linux and a C compiler, `cc`.
    """
    with _shim(milliseconds) as library, cellrace(preload=library) as stack:
        stack.wait_until_quiet()
        write = 1000 * min(_durable_writes(stack))
        if write < milliseconds:
            raise RuntimeError(f"the delay is not in force: Redis stored a key in {write:.2f} ms")
        alone = await lone_waits(stack, SAMPLES)
        starts = await _daily_starts(stack)
        steady = await _steady(stack, connections, seconds)
    return [
        Figure("the quickest write to Redis", write, "ms"),
        Figure("a lone player's median", 1000 * median(alone), "ms"),
        Figure("from `create` to the daily's cards: median", 1000 * median(starts), "ms", 45),
        Figure("median, steady", steady.milliseconds(0.5), "ms", 30),
        Figure("p99, steady", steady.milliseconds(0.99), "ms"),
        Figure("CPU a move, steady", steady.microseconds_a_move(), "µs"),
    ]


@contextmanager
def _shim(milliseconds: float) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        library = Path(folder) / "slow_fsync.so"
        delay = f"-DDELAY_MICROSECONDS={round(1000 * milliseconds)}L"
        subprocess.run(["cc", "-shared", "-fPIC", delay, "-o", library, SHIM], check=True)
        yield library


def _durable_writes(stack: Stack) -> Iterator[float]:
    with Redis.from_url(stack.redis_url, protocol=2) as client:
        for index in range(SAMPLES):
            began = perf_counter()
            client.set("slow-disk", index)
            yield perf_counter() - began
        client.delete("slow-disk")


async def _daily_starts(stack: Stack) -> list[float]:
    """One player after another asks as the page does, with a `key`."""
    ledger, waits = Ledger(), []
    async with traffic.connected([Player(stack.url, ledger) for _ in range(SAMPLES)]) as players:
        for player in players:
            await asyncio.sleep(LONE_PAUSE_SECONDS)
            began = perf_counter()
            await player.enter(t="create", mode="solo", deal="daily", key=secrets.token_hex(12))
            await player.reach("playing")
            waits.append(perf_counter() - began)
            if not (player.room.deal and player.room.seats[0].ranked):
                ledger.faults["no ranked deal"] += 1
        await ledger.settle()
    return waits


async def _steady(stack: Stack, connections: int, seconds: float) -> Window:
    ledger = Ledger()
    async with traffic.connected([Player(stack.url, ledger) for _ in range(connections)]) as crowd:
        await traffic.start_endless_races(crowd)
        await measure(stack, ledger, traffic.closed_loop(crowd, WARM_UP_SECONDS))
        stack.wait_until_quiet()
        return await measure(stack, ledger, traffic.open_loop(crowd, STEADY_RATE, seconds))
