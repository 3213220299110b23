"""The cost and latency of a move, beside the peers."""

import asyncio
import os
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryFile
from time import perf_counter

from loadtests.bench import traffic
from loadtests.bench.figures import Figure, median_of
from loadtests.bench.peers import (
    CELLRACE,
    COLYSEUS,
    STARLETTE,
    STORING_COLYSEUS,
    Peer,
    cellrace_on_cluster,
    node,
)
from loadtests.bench.player import Ledger, Player
from loadtests.bench.traffic import Window, measure
from loadtests.support.lines import endless_line
from loadtests.support.stack import Stack, cellrace

STEADY_RATE = 2000
LOADS = ("saturated", "steady")
WARM_UP_SECONDS = 1.5
LONE_PAUSE_SECONDS = 0.05


@dataclass(frozen=True)
class Run:
    steady: Window
    saturated: Window


async def run_once(peer: Peer, connections: int, seconds: float) -> Run:
    ledger = Ledger()
    with peer.start() as stack:
        players = [peer.player(stack.url, ledger) for _ in range(connections)]
        async with traffic.connected(players):
            await traffic.start_endless_races(players)
            await measure(stack, ledger, traffic.closed_loop(players, WARM_UP_SECONDS))
            stack.wait_until_quiet()
            return Run(
                await measure(stack, ledger, traffic.open_loop(players, STEADY_RATE, seconds)),
                await measure(stack, ledger, traffic.closed_loop(players, seconds)),
            )


async def interleaved(
    servers: list[Peer], connections: int, seconds: float, rounds: int
) -> dict[Peer, dict[str, Figure]]:
    runs: dict[Peer, list[Run]] = {peer: [] for peer in servers}
    for _ in range(rounds):
        for peer in servers:
            runs[peer].append(await run_once(peer, connections, seconds))
    return {peer: _summary(peer, runs[peer]) for peer in servers}


def _summary(peer: Peer, runs: list[Run]) -> dict[str, Figure]:
    steady, saturated = [run.steady for run in runs], [run.saturated for run in runs]
    columns = {
        "CPU a move, saturated": ([each.microseconds_a_move() for each in saturated], "µs"),
        "moves a second, saturated": ([each.rate for each in saturated], ""),
        "CPU a move, steady": ([each.microseconds_a_move() for each in steady], "µs"),
        "median, steady": ([each.milliseconds(0.5) for each in steady], "ms"),
        "p99, steady": ([each.milliseconds(0.99) for each in steady], "ms"),
    }
    for load, windows in (("saturated", saturated), ("steady", steady)):
        for part in ("gateway", "game", "redis") if "game" in windows[0].cpu else ():
            costs = [window.microseconds_a_move(part) for window in windows]
            columns[f"{part}'s part, {load}"] = (costs, "µs")
    return {
        name: median_of(f"{peer.name}: {name}", values, unit)
        for name, (values, unit) in columns.items()
    }


async def peers(
    *, connections: int = 1000, seconds: float = 5, rounds: int = 5, storing_only: bool = False
) -> list[Figure]:
    """Races on cellrace and its peers: steady at 2,000 moves/s, and saturated.

    The peer to beat is the Colyseus that stores each move. `storing_only` leaves out the others.
    """
    node()
    others = [] if storing_only else [COLYSEUS, STARLETTE]
    found = await interleaved([CELLRACE, STORING_COLYSEUS, *others], connections, seconds, rounds)

    def ratio(name: str, peer: Peer, most: float | None) -> Figure:
        value = found[CELLRACE][name].value / found[peer][name].value
        return Figure(f"{name}: cellrace / {peer.name}", value, "×", most)

    return [
        *(figure for figures in found.values() for figure in figures.values()),
        ratio("CPU a move, saturated", STORING_COLYSEUS, 1.2),
        ratio("CPU a move, steady", STORING_COLYSEUS, 1),
        ratio("median, steady", STORING_COLYSEUS, None),
        *(ratio(f"CPU a move, {load}", peer, None) for peer in others for load in LOADS),
        Figure("p99 of cellrace, steady", found[CELLRACE]["p99, steady"].value, "ms", 15),
    ]


async def scatter(
    *, partitions: int = 64, connections: int = 1000, seconds: float = 5, rounds: int = 3
) -> list[Figure]:
    """A move on a cluster with many partitions, as in a large deployment, against the default."""
    few, many = CELLRACE, Peer(f"{partitions} partitions", partial(cellrace_on_cluster, partitions))
    found = await interleaved([few, many], connections, seconds, rounds)
    ratios = [
        Figure(f"{name}: {many.name} / {few.name}", ours.value / found[few][name].value, "×", most)
        for name, most in (("CPU a move, saturated", None), ("CPU a move, steady", 1.15))
        for ours in [found[many][name]]
    ]
    return [*(figure for figures in found.values() for figure in figures.values()), *ratios]


async def lone(*, moves: int = 200) -> list[Figure]:
    """The wait for `played` of one player on an idle server."""
    with cellrace() as stack:
        waits = await lone_waits(stack, moves)
    return [
        Figure("a lone player's median", 1000 * traffic.quantile(waits, 0.5), "ms", 3),
        Figure("a lone player's p99", 1000 * traffic.quantile(waits, 0.99), "ms"),
        Figure("the disk's median fsync", 1000 * traffic.quantile(_fsyncs(moves), 0.5), "ms"),
    ]


async def lone_waits(stack: Stack, moves: int) -> list[float]:
    ledger = Ledger()
    async with traffic.connected([Player(stack.url, ledger)]) as (player,):
        await player.enter(t="create", mode="solo", deal=1)
        player.line = endless_line(1)
        stack.wait_until_quiet()
        for _ in range(moves):
            player.move()
            await asyncio.sleep(LONE_PAUSE_SECONDS)
            await ledger.settle()
    return list(ledger.latencies)


def _fsyncs(count: int) -> list[float]:
    times = []
    with TemporaryFile(buffering=0) as file:
        for _ in range(count):
            file.write(bytes(200))
            began = perf_counter()
            os.fsync(file.fileno())
            times.append(perf_counter() - began)
    return times
