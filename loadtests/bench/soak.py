"""A long evening of races."""

import asyncio
import gc
import math
import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from threading import Barrier, BrokenBarrierError
from time import perf_counter

import uvloop

from cellrace_store.history.progress import count_waiting
from cellrace_store.store import Store
from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.player import Ledger, Player
from loadtests.bench.traffic import Window, quantile
from loadtests.support.lines import winning_line
from loadtests.support.stack import Stack, cellrace

SECONDS_A_MOVE = 3
SAMPLES = 10
MIB = 1 << 20
# Of a process's limit on open files, the part that players may take.
SOCKETS_SHARE = 0.9


@dataclass(frozen=True)
class Share:
    """What one generator's players saw."""

    latencies: list[float]
    races_ended: int

    def tenth(self, index: int) -> list[float]:
        step = len(self.latencies) // SAMPLES
        return self.latencies[index * step :][:step]


async def soak(*, players: int = 20_000, seconds: float = 600) -> list[Figure]:
    """Connected pairs race to the win and race again, each player moving every 3 s.

    Where one process may not open so many files, more gateways and generators share the players.
    """
    count = math.ceil(players / (SOCKETS_SHARE * resource.getrlimit(resource.RLIMIT_NOFILE)[0]))
    context, loop = multiprocessing.get_context("spawn"), asyncio.get_running_loop()
    with (
        cellrace(gateways=count) as stack,
        context.Manager() as manager,
        ProcessPoolExecutor(count, context) as pool,
    ):
        # Later it would never be quiet: so many players cost something even while they think.
        stack.wait_until_quiet()
        stage = manager.Barrier(count + 1)
        task = (stack.url, players // 2 // count, seconds, stage)
        runs = [loop.run_in_executor(pool, _generate, index, *task) for index in range(count)]
        try:
            # A generator that fails breaks the barrier, and its own error is the one to see.
            with suppress(BrokenBarrierError):
                stage.wait()
                before, began = stack.cpu_seconds(), perf_counter()
                samples = await _sample_memory(stack, seconds, stage)
                stage.wait()
                elapsed = perf_counter() - began
                cpu = {part: used - before[part] for part, used in stack.cpu_seconds().items()}
                waiting = await _waiting_for_archive(stack)
                stage.wait()
        except BaseException:
            stage.abort()
            raise
        shares = [share for share in await asyncio.gather(*runs) if share]
    window = Window(elapsed, [wait for share in shares for wait in share.latencies], cpu)
    figures = [
        Figure("gateways, and generators", count),
        Figure("moves, all answered rightly", len(window.latencies)),
        Figure("moves a second", window.rate),
        Figure("races ended", sum(share.races_ended for share in shares)),
        Figure("logs and rated races due for the archive, at the end", waiting, most=players / 20),
        Figure("median", window.milliseconds(0.5), "ms"),
        Figure("p99", window.milliseconds(0.99), "ms", 50),
        Figure("slowest", window.milliseconds(1), "ms"),
        *(Figure(f"cores: {part}", cpu / window.seconds) for part, cpu in window.cpu.items()),
    ]
    tenths = ([wait for share in shares for wait in share.tenth(n)] for n in range(SAMPLES))
    print("p99 in each tenth, ms:", *(round(1000 * quantile(each, 0.99)) for each in tenths))
    for part, sizes in samples.items():
        print(f"{part}, MiB after each tenth:", *(round(size / MIB) for size in sizes))
        # The first races take a quarter of the run to end, and Redis keeps them two minutes more.
        tenths_in = 7 if part == "redis" else 4
        name = f"memory of {part}: at the end / after {10 * tenths_in}%"
        figures.append(Figure(name, sizes[-1] / sizes[tenths_in - 1], "×", 1.05))
    return figures


def _generate(index: int, url: str, pairs: int, seconds: float, stage: Barrier) -> Share | None:
    """Runs in a process of its own. None where another has failed."""
    gc.disable()
    try:
        return uvloop.run(_play(Random(f"soak {index}"), url, 2 * pairs, seconds, stage))
    except BaseException:
        if stage.broken:
            return None
        stage.abort()
        raise


async def _play(random: Random, url: str, players: int, seconds: float, stage: Barrier) -> Share:
    ledger = Ledger()
    crowd = [Player(url, ledger) for _ in range(players)]
    async with traffic.connected(crowd), asyncio.TaskGroup() as tasks:
        races = traffic.pairs_of(crowd)
        await traffic.for_each(races, lambda race: traffic.open_race(*race))
        ended: list[str] = []
        racing = []
        for pair, deal in races:
            # First races are resigned part of the way, so that races end at an even rate.
            line = winning_line(deal)
            first = (*line[: random.randrange(len(line))], "resign")
            racing.append(tasks.create_task(_keep_racing(pair, deal, first, ended)))
            await pair[1].reach("playing")
        turns = random.sample(crowd, players)
        await asyncio.to_thread(stage.wait)  # All races are on.
        await traffic.in_turn(turns, players / SECONDS_A_MOVE, seconds)
        await ledger.settle()
        await asyncio.to_thread(stage.wait)  # All moves are answered.
        await asyncio.to_thread(stage.wait)  # The server is measured.
        for task in racing:
            task.cancel()
    return Share(list(ledger.latencies), len(ended))


async def _keep_racing(
    pair: tuple[Player, Player], deal: int, line: tuple[str, ...], ended: list[str]
) -> None:
    while True:
        for player in pair:
            await player.reach("playing")
            player.line = iter(line)
        for player in pair:
            await player.reach("ended")
        ended.append(pair[0].room.room)
        await traffic.open_race(pair, deal)
        line = winning_line(deal)


async def _waiting_for_archive(stack: Stack) -> int:
    store = await Store.open(stack.redis_url, archive=stack.archive_url)
    try:
        return await count_waiting(store)
    finally:
        await store.close()


async def _sample_memory(stack: Stack, seconds: float, stage: Barrier) -> dict[str, list[int]]:
    samples: dict[str, list[int]] = {part: [] for part in ("gateway", "game", "redis")}
    processes = stack.processes()
    # A Redis that is rewriting its log has a child, which soon ends.
    del processes["redis"][1:]
    for _ in range(SAMPLES):
        await asyncio.sleep(0 if stage.broken else seconds / SAMPLES)
        for part, sizes in samples.items():
            sizes.append(sum(process.memory_info().rss for process in processes[part]))
    return samples
