"""What spectators' analysis costs, and how soon it comes."""

import asyncio
import gc
import multiprocessing
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import islice
from multiprocessing.sharedctypes import Synchronized
from random import Random
from time import perf_counter

import uvloop

from cellrace_engine import Game
from loadtests.bench import traffic
from loadtests.bench.figures import Figure, median_of
from loadtests.bench.player import Ledger, Player, Seen, until
from loadtests.bench.traffic import measure, quantile
from loadtests.support.lines import winning_line
from loadtests.support.stack import Stack, cellrace

# A racer's moves a second among many races, which is brisk for a person.
RACER_PACE = 0.5
# Moves a second of both racers together, in the race that a crowd watches.
CROWD_PACE = 4
DETOUR_CHANCE = 0.3
ARRIVING = -1
# The gateway's resident memory moves by a few per cent from run to run.
MEMORY_NOISE = 1.05


async def analysis(
    *, races: int = 100, watchers: int = 5000, seconds: float = 30, rounds: int = 3, delay: int = 20
) -> list[Figure]:
    """Many races with one analysing watcher each, and then one race with a crowd of them."""
    figures = await _many_races(races, seconds)
    alone, plain, analysed = [], [], []
    for _ in range(rounds):
        alone.append(await _one_race(1, seconds, is_analysed=True))
        plain.append(await _one_race(watchers, seconds, is_analysed=False))
        analysed.append(await _one_race(watchers, seconds, is_analysed=True))
    delayed = await _one_race(watchers, delay + seconds / 3, is_analysed=False, delay=delay)

    def against(name: str, field: str, unit: str, base: list[Run], most: float) -> list[Figure]:
        ours = median_of(f"{name}, the crowd", (getattr(run, field) for run in analysed), unit)
        other = "one watcher" if base is alone else "no analysis"
        theirs = median_of(f"{name}, {other}", (getattr(run, field) for run in base), unit)
        return [theirs, ours, Figure(f"{name}: ratio", ours.value / theirs.value, "×", most)]

    undelayed = median_of("memory for each watcher", (run.watcher_bytes for run in plain), "B")
    ratio = delayed.watcher_bytes / undelayed.value
    return [
        *figures,
        *against("the solver's CPU", "solver_seconds", "s", alone, 1.2),
        *against("the racers' p99", "p99", "ms", plain, 1.5),
        undelayed,
        Figure(f"memory for each watcher, {delay} s behind", delayed.watcher_bytes, "B"),
        Figure("memory for each watcher: ratio", ratio, "×", MEMORY_NOISE),
    ]


class Watcher(Player):
    """Times each move until the analysis of its position, or of a later one of that seat."""

    def __init__(self, url: str, ledger: Ledger) -> None:
        super().__init__(url, ledger)
        self.waits: list[float] = []
        self.analyses = 0
        self.unanalysed: dict[tuple[int | None, int], float] = {}

    def _see_move(self, seen: Seen) -> None:
        super()._see_move(seen)
        self.unanalysed[seen.seat, seen.seq] = perf_counter()

    def _see_other(self, seen: Seen) -> None:
        if seen.t != "analysis":
            super()._see_other(seen)
            return
        self.analyses += seen.seq > 0
        for seat, seq in list(self.unanalysed):
            if seat == seen.seat and seq <= seen.seq:
                self.waits.append(perf_counter() - self.unanalysed.pop((seat, seq)))


async def _many_races(races: int, seconds: float) -> list[Figure]:
    ledger = Ledger()
    with cellrace() as stack:
        watchers = [Watcher(stack.url, ledger) for _ in range(races)]
        moves = int(4 * RACER_PACE * seconds)
        async with (
            _racing(stack, ledger, races, moves) as racers,
            traffic.connected(watchers, sign_up=False),
        ):
            for watcher, racer in zip(watchers, racers[::2], strict=True):
                await watcher.enter(t="watch", room=racer.room.room, analysis=True)
            stack.wait_until_quiet()
            await traffic.open_loop(racers, RACER_PACE * len(racers), seconds)
            await ledger.settle()
            await until(lambda: sum(len(each.waits) for each in watchers) == len(ledger.latencies))
    waits = [wait for watcher in watchers for wait in watcher.waits]
    skipped = 100 - 100 * sum(watcher.analyses for watcher in watchers) / len(waits)
    name = f"{races} watched races"
    return [
        Figure(f"{name}: from a move to its analysis, p50", quantile(waits, 0.5), "s"),
        Figure(f"{name}: from a move to its analysis, p95", quantile(waits, 0.95), "s", 0.5),
        Figure(f"{name}: positions skipped", skipped, "%"),
    ]


@dataclass(frozen=True)
class Run:
    solver_seconds: float
    p99: float
    watcher_bytes: float


async def _one_race(watchers: int, seconds: float, is_analysed: bool, delay: int = 0) -> Run:
    """Each run has a new server and the same moves, so each has the same positions to work out."""
    ledger, spawning = Ledger(), multiprocessing.get_context("spawn")
    delivered = spawning.Value("q", ARRIVING)
    with cellrace() as stack:
        async with _racing(stack, ledger, 1, int(CROWD_PACE * seconds), delay) as racers:
            stack.wait_until_quiet()
            empty = stack.resident_bytes("gateway")
            # In this process, reading the crowd's frames would delay the racers' answers.
            arguments = (stack.url, racers[0].room.room, watchers, is_analysed, delivered)
            crowd = spawning.Process(target=_watch, args=arguments)
            crowd.start()
            try:
                await until(lambda: delivered.value != ARRIVING)
                stack.wait_until_quiet()
                before = _solver_seconds(stack)
                window = await measure(stack, ledger, traffic.in_turn(racers, CROWD_PACE, seconds))
                all_moves = len(ledger.latencies) * watchers
                if not delay:
                    await until(lambda: delivered.value == all_moves)
                elif delivered.value > all_moves - CROWD_PACE * delay * watchers / 2:
                    raise RuntimeError("the watchers of a delayed race were not behind")
                grown = stack.resident_bytes("gateway") - empty
                used = _solver_seconds(stack) - before
                return Run(used, window.milliseconds(0.99), grown / watchers)
            finally:
                crowd.kill()
                crowd.join()


@asynccontextmanager
async def _racing(
    stack: Stack, ledger: Ledger, races: int, moves: int, delay: int = 0
) -> AsyncIterator[list[Player]]:
    async def start(race: tuple[tuple[Player, Player], int]) -> None:
        (host, rival), deal = race
        await host.enter(t="create", mode="race", deal=deal, time_limit=3600, delay=delay)
        await rival.enter(t="join", room=host.room.room)
        for player in host, rival:
            await player.ask(t="ready", room=host.room.room)
        for seat, player in enumerate((host, rival)):
            await player.reach("playing")
            player.line = iter(list(islice(_wandering_line(deal, seat), moves)))

    async with traffic.connected([Player(stack.url, ledger) for _ in range(2 * races)]) as racers:
        await traffic.for_each(traffic.pairs_of(racers), start)
        yield racers


def _wandering_line(deal: int, seed: int) -> Iterator[str]:
    """Moves towards a win that never comes, with random detours, so that most positions are new."""
    random, almost = Random(f"{deal} {seed}"), winning_line(deal)[:-1]
    while True:
        game = Game(deal)
        for command in almost:
            trial, detour = game.copy(), []
            while random.random() < DETOUR_CHANCE and (moves := trial.legal_moves()):
                trial.play(move := random.choice(moves))
                if trial.status != "playing":
                    break
                detour.append(move)
            yield from (*detour, *["undo"] * len(detour), command)
            game.play(command)
        yield from ["undo"] * len(almost)


def _solver_seconds(stack: Stack) -> float:
    """The CPU time of the game workers' solver processes."""
    children = {child for worker in stack.processes()["game"] for child in worker.children()}
    return sum(sum(child.cpu_times()[:2]) for child in children)


def _watch(
    url: str, room: str, watchers: int, is_analysed: bool, delivered: "Synchronized[int]"
) -> None:
    """`delivered` counts the moves that have come, and if it is asked for, their analysis too."""

    async def watch() -> None:
        ledger = Ledger()
        crowd = [Watcher(url, ledger) for _ in range(watchers)]
        request = {"t": "watch", "room": room, "analysis": is_analysed}
        async with traffic.connected(crowd, sign_up=False):
            await traffic.for_each(crowd, lambda watcher: watcher.enter(**request))
            while True:
                await ledger.settle()
                analysed = sum(len(watcher.waits) for watcher in crowd)
                delivered.value = analysed if is_analysed else ledger.relayed
                await asyncio.sleep(0.1)

    gc.disable()
    uvloop.run(watch())
