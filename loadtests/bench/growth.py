"""Whether a store with ten times the games is any slower."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from random import Random
from time import perf_counter

from cellrace_store.partition.lease import LEASE_MS
from loadtests.bench import traffic
from loadtests.bench.copies import copy_games
from loadtests.bench.figures import Figure, median_of
from loadtests.bench.memory import play_out, until_ranked
from loadtests.bench.player import Ledger, Player
from loadtests.bench.sockets import fetch
from loadtests.lines import winning_line
from loadtests.stack import Stack, cellrace

PLAYED_GAMES = 200
PAGES = 50
MEASURES = {"CPU a move, saturated": "µs", "takeover": "s", "a leaderboard page": "ms"}


@dataclass
class Sample:
    stack: Stack
    games: int
    day: str
    players: list[Player]
    found: dict[str, list[float]] = field(default_factory=lambda: {name: [] for name in MEASURES})


async def growth(
    *, games: int = 10_000, connections: int = 1000, seconds: float = 4, rounds: int = 3
) -> list[Figure]:
    """A move, a takeover and a leaderboard page, with that many games and with ten times more."""
    async with AsyncExitStack() as running:
        samples = []
        for size in (games, 10 * games):
            stack = running.enter_context(cellrace(workers=2))
            day = await _fill(stack, size)
            ledger = Ledger()
            samples.append(
                Sample(stack, size, day, [Player(stack.url, ledger) for _ in range(connections)])
            )
        for sample in samples:
            await running.enter_async_context(traffic.connected(sample.players))
            await traffic.start_endless_races(sample.players)
        for _ in range(rounds):
            for sample in samples:
                page, takeover = await _page(sample), await _takeover(sample)
                moving = traffic.closed_loop(sample.players, seconds)
                window = await traffic.measure(sample.stack, sample.players[0].ledger, moving)
                values = (window.microseconds_a_move(), takeover, page)
                for name, value in zip(MEASURES, values, strict=True):
                    sample.found[name].append(value)
    figures = []
    for name, unit in MEASURES.items():
        few, many = (median_of(f"{name}, {s.games:,} games", s.found[name], unit) for s in samples)
        figures += [few, many, Figure(f"{name}: ratio", many.value / few.value, "×", 1.5)]
    return figures


async def _fill(stack: Stack, games: int) -> str:
    """Play today's deal to many different results, and copy those games. Return the day."""
    random, ledger = Random("results"), Ledger()

    async def play(player: Player) -> None:
        await player.enter(t="create", mode="solo", deal="daily")
        await player.reach("playing")
        assert player.room.deal
        line = winning_line(player.room.deal)
        won = (line[0], "undo") * random.randrange(20) + line
        resigned = (*line[: random.randrange(len(line))], "resign")
        await play_out(player, random.choice((won, resigned)))

    players = [Player(stack.url, ledger) for _ in range(min(games, PLAYED_GAMES))]
    async with traffic.connected(players):
        await traffic.for_each(players, play)
    day = await until_ranked(stack.url, len(players))
    stack.wait_until_quiet()
    await asyncio.to_thread(copy_games, stack.redis_url, day, games)
    return await until_ranked(stack.url, games)


async def _page(sample: Sample) -> float:
    """The median time of pages from all over the leaderboard."""
    times = []
    for offset in range(0, sample.games, max(1, sample.games // PAGES)):
        began = perf_counter()
        await fetch(sample.stack.url, f"/api/daily/{sample.day}/leaderboard?offset={offset}")
        times.append(perf_counter() - began)
    return 1000 * traffic.quantile(times, 0.5)


async def _takeover(sample: Sample) -> float:
    """From killing one of the two workers until every player has had a move answered."""
    sample.stack.processes()["game"][0].kill()
    began = perf_counter()
    for player in sample.players:
        player.move()
    await sample.players[0].ledger.settle()
    seconds = perf_counter() - began
    # The supervisor starts another worker, which takes its share back and loads the rooms again.
    await asyncio.sleep(LEASE_MS / 1000)
    await asyncio.to_thread(sample.stack.wait_until_quiet)
    for player in sample.players:
        player.move()
    await sample.players[0].ledger.settle()
    return seconds
