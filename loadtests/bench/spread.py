"""How evenly load divides over gateways and workers, by their own counts."""

import asyncio
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from cellrace_store.store import Store
from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.memory import play_out, samples_of
from loadtests.bench.player import PATIENCE_SECONDS, Ledger, Player
from loadtests.support.cluster import RedisCluster
from loadtests.support.lines import endless_line
from loadtests.support.processes import archive_of
from loadtests.support.stack import Stack, cellrace

MOVES_A_GAME = 10


async def spread(*, players: int = 4000) -> list[Figure]:
    """The busiest process's share of the work, with 1, 2 and 4 of each, on a Redis Cluster."""
    figures = []
    with TemporaryDirectory() as folder, RedisCluster(Path(folder)) as cluster:
        for size in (1, 2, 4):
            with cellrace(redis=cluster.url, gateways=size, workers=size) as stack:
                done = await work_done(stack, cluster.url, size, players)
                for service, counts in done.items():
                    print(f"{size} × {service}:", *map(round, counts))
                    most = size * max(counts) / sum(counts)
                    figures.append(Figure(f"busiest of {size} × {service} / mean", most, "×", 1.15))
    return figures


async def work_done(
    stack: Stack, redis_url: str, size: int, players: int
) -> dict[str, list[float]]:
    """Play short games on a new server, and return each gateway's moves and worker's commands."""
    ledger = Ledger()

    async def play(player: Player) -> None:
        await player.enter(t="create", mode="solo", deal=1)
        await play_out(player, [*islice(endless_line(1), MOVES_A_GAME - 1), "resign"])

    async with asyncio.timeout(PATIENCE_SECONDS):
        while len(await samples_of("cellrace_moves_total", stack.metrics_url)) != size:
            await asyncio.sleep(0.1)
    async with traffic.connected([Player(stack.url, ledger) for _ in range(players)]) as crowd:
        await traffic.for_each(crowd, play)
        await ledger.settle()
    await until_reported(redis_url)
    return {
        "gateway": await samples_of("cellrace_moves_total", stack.metrics_url),
        "worker": await samples_of("cellrace_commands_total", stack.metrics_url),
    }


async def until_reported(redis_url: str) -> None:
    """Return once every process has reported its metrics anew."""
    store, began = await Store.open(redis_url, archive_of(redis_url)), time.time()
    try:
        while any(report.at < began for report in await store.processes.live()):
            await asyncio.sleep(0.1)
    finally:
        await store.close()
