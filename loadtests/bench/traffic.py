"""Seats players in races, makes them move, and measures what that costs the server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count
from random import Random
from time import perf_counter
from typing import TypeVar

from loadtests.bench.player import Ledger, Player
from loadtests.support.lines import endless_line
from loadtests.support.stack import Stack

DEALS = range(1, 201)
AT_ONCE = 100
TICK_SECONDS = 0.001

Item = TypeVar("Item")
AnyPlayer = TypeVar("AnyPlayer", bound=Player)


async def for_each(
    items: Iterable[Item], work: Callable[[Item], Awaitable[object]], at_once: int = AT_ONCE
) -> None:
    """Do the work for all the items, so many `at_once`."""
    waiting = iter(items)

    async def take_turns() -> None:
        for item in waiting:
            await work(item)

    await asyncio.gather(*(take_turns() for _ in range(at_once)))


@asynccontextmanager
async def connected(
    players: list[AnyPlayer], sign_up: bool = True
) -> AsyncIterator[list[AnyPlayer]]:
    if sign_up:
        await for_each(players, lambda player: player.sign_up())
    await for_each(players, lambda player: player.connect())
    try:
        yield players
    finally:
        for player in players:
            player.socket.close()


async def open_race(pair: Sequence[Player], deal: int) -> None:
    """Bring two players as far as the countdown."""
    host, rival = pair
    await host.enter(t="create", mode="race", deal=deal, time_limit=3600)
    await rival.enter(t="join", room=host.room.room)
    for player in pair:
        await player.ask(t="ready", room=host.room.room)


def pairs_of(players: Sequence[Player]) -> list[tuple[tuple[Player, Player], int]]:
    """Each pair with its deal."""
    pairs = zip(players[::2], players[1::2], strict=True)
    return [(pair, DEALS[index % len(DEALS)]) for index, pair in enumerate(pairs)]


async def start_endless_races(players: Sequence[Player]) -> None:
    races = pairs_of(players)
    await for_each(races, lambda race: open_race(*race))
    for pair, deal in races:
        for player in pair:
            await player.reach("playing")
            player.line = endless_line(deal)


async def open_loop(players: list[Player], rate: float, seconds: float) -> None:
    """Random players move at random times, whether or not their earlier moves are answered."""
    random = Random("arrivals")
    times = _arrivals(lambda: random.expovariate(rate), seconds)
    await _on_time(times, lambda due: random.choice(players).move(due))


async def in_turn(players: list[Player], rate: float, seconds: float) -> None:
    """The players move in turn, at even times. One with no move to make passes the turn on."""
    turns = count()

    def move(due: float) -> None:
        any(players[next(turns) % len(players)].move(due) for _ in players)

    await _on_time(_arrivals(lambda: 1 / rate, seconds), move)


async def closed_loop(players: list[Player], seconds: float) -> None:
    """Each player moves again as soon as the last move is answered."""
    for player in players:
        player.on_played = Player.move
        player.move()
    await asyncio.sleep(seconds)
    for player in players:
        player.on_played = None


def _arrivals(gap: Callable[[], float], seconds: float) -> Iterator[float]:
    due = perf_counter()
    end = due + seconds
    while (due := due + gap()) < end:
        yield due


async def _on_time(times: Iterator[float], move: Callable[[float], object]) -> None:
    for due in times:
        while (early := due - perf_counter()) > 0:
            await asyncio.sleep(max(early, TICK_SECONDS))
        move(due)


@dataclass(frozen=True)
class Window:
    """A stretch of traffic. `cpu` is in seconds for each part of the server."""

    seconds: float
    latencies: list[float]
    cpu: dict[str, float]

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def microseconds_a_move(self, part: str | None = None) -> float:
        return 1e6 * (self.cpu[part] if part else sum(self.cpu.values())) / len(self.latencies)

    def milliseconds(self, share: float) -> float:
        return 1000 * quantile(self.latencies, share)


def quantile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


async def measure(stack: Stack, ledger: Ledger, traffic: Awaitable[None]) -> Window:
    before, first = stack.cpu_seconds(), len(ledger.latencies)
    began = perf_counter()
    await traffic
    await ledger.settle()
    seconds = perf_counter() - began
    cpu = {part: used - before[part] for part, used in stack.cpu_seconds().items()}
    return Window(seconds, list(ledger.latencies[first:]), cpu)
