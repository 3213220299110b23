"""Whether a year of ended games costs a server anything."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain, islice
from random import Random
from statistics import median
from time import perf_counter
from typing import Any

import httpx
from redis import Redis

from cellrace_client import Client
from cellrace_protocol.limits import COMMANDS_IN_GAME, MAX_SEATS
from loadtests.bench import traffic
from loadtests.bench.figures import Figure, median_of
from loadtests.bench.past import DEALS, Past, fill, fill_events
from loadtests.bench.player import Ledger, Player
from loadtests.bench.sockets import fetch
from loadtests.support.lines import endless_line
from loadtests.support.stack import READY, Stack, cellrace

MIB = 1 << 20
REQUESTS = 200
GAMES_A_PAGE = 10
READERS = 5
MOVES_IN_FLIGHT = 25
RACERS_RATE = 500
# Each measure's unit, and the most that the large store may have of the small one's.
TARGETS = {
    "Redis's memory": ("MiB", 1.2),
    "stall after Redis is killed": ("s", 1.5),
    "start-up": ("s", 1.5),
    "a replay": ("ms", 1.5),
    "a page of past games": ("ms", 1.5),
    "a deal's records": ("ms", 1.5),
    "the record against a rival": ("ms", 1.5),
    "a page of a closed day": ("ms", 1.5),
    "the last page of a closed day": ("ms", 1.5),
}


@dataclass
class Sample:
    stack: Stack
    games: int
    past: Past
    found: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))


async def history(
    *, games: int = 1_000_000, few: int = 10_000, players: int = 5000, rounds: int = 3
) -> list[Figure]:
    """Memory, recovery and reads with that many ended games in SQLite, against a few."""
    with ExitStack() as running:
        samples = []
        for size in (few, games):
            stack = running.enter_context(cellrace(archive_linger=1))
            samples.append(Sample(stack, size, await fill(stack, size, players)))
        for _ in range(rounds):
            for sample in samples:
                await _settle(samples)
                sample.found["stall after Redis is killed"].append(await _stall(sample.stack))
                await _settle(samples)
                sample.found["start-up"].append(_restart(sample))
                await _settle(samples)
                sample.found["Redis's memory"].append(_memory(sample.stack))
            await _read(samples)
    figures = []
    for name, (unit, most) in TARGETS.items():
        small, large = (
            median_of(f"{name}, {s.games:,} games", s.found[name], unit) for s in samples
        )
        figures += [small, large, Figure(f"{name}: ratio", large.value / small.value, "×", most)]
    return figures


async def past_events(*, events: int = 10, rounds: int = 24, entrants: int = 2000) -> list[Figure]:
    """A player's first request for their events, after they were in that many large ones."""
    with cellrace(archive_linger=1) as stack:
        token = await fill_events(stack, events, rounds, entrants)
        await asyncio.to_thread(stack.wait_until_quiet)
        headers, times = {"Authorization": f"Bearer {token}"}, []
        async with httpx.AsyncClient(base_url=stack.url, headers=headers, trust_env=False) as http:
            (await http.get("/api/me")).raise_for_status()
            before = stack.resident_bytes("gateway")
            for _ in range(20):
                began = perf_counter()
                answer = await http.get("/api/me/events")
                times.append(1000 * (perf_counter() - began))
                if [each["entrants"] for each in answer.json()["events"]] != [entrants] * events:
                    raise RuntimeError(f"the events are wrong: {answer.text}")
        return [
            Figure("the first request", times[0], "ms", 100),
            median_of("later requests", times[1:], "ms"),
            Figure(
                "growth of the gateway", (stack.resident_bytes("gateway") - before) / MIB, "MiB"
            ),
        ]


async def _settle(samples: Sequence[Sample]) -> None:
    await asyncio.gather(*(asyncio.to_thread(each.stack.wait_until_quiet) for each in samples))


async def _stall(stack: Stack) -> float:
    """From the kill until a move is answered. The supervisor starts Redis again."""
    async with Client(stack.url, patience=120) as client:
        room = await client.create(deal=1)
        await room.started()
        began = perf_counter()
        stack.processes()["redis"][0].kill()
        await room.play(next(endless_line(1)))
        return perf_counter() - began


def _restart(sample: Sample) -> float:
    root = sample.stack.root
    root.stop()
    root.log.write_text("")
    began = perf_counter()
    root.start()
    sample.stack = Stack(root.announced_url(READY), root)
    return perf_counter() - began


def _memory(stack: Stack) -> float:
    with Redis.from_url(stack.redis_url, protocol=2) as redis:
        info: Any = redis.info("memory")
    return float(info["used_memory"] / MIB)


async def _read(samples: Sequence[Sample]) -> None:
    """The stores take turns, so that whatever else slows the machine slows both."""
    random = Random()
    times: dict[tuple[int, str], list[float]] = defaultdict(list)
    async with httpx.AsyncClient(trust_env=False) as http:
        for _ in range(REQUESTS):
            for index, sample in enumerate(samples):
                headers = {
                    "Authorization": f"Bearer {random.choice(sample.past.regulars[1:]).token}"
                }
                for name, (path, listed) in _paths(sample, random).items():
                    began = perf_counter()
                    answer = await http.get(sample.stack.url + path, headers=headers)
                    times[index, name].append(1000 * (perf_counter() - began))
                    if not answer.raise_for_status().json()[listed]:
                        raise RuntimeError(f"{path} gave no {listed}")
    for (index, name), found in times.items():
        samples[index].found[name].append(median(found))


def _paths(sample: Sample, random: Random) -> dict[str, tuple[str, str]]:
    """A random request of each kind, with the field that must not be empty in its answer."""
    past = sample.past
    results = len(past.players)
    listed = len(past.days) + (sample.games - len(past.days) * results) // len(past.regulars)
    page = f"offset={random.randrange(listed - GAMES_A_PAGE)}&limit={GAMES_A_PAGE}"
    board = f"/api/daily/{random.choice(past.days)}/leaderboard?offset="
    return {
        "a replay": (f"/api/rooms/{random.choice(past.rooms)}", "seats"),
        "a page of past games": (f"/api/me/games?{page}", "games"),
        "a deal's records": (f"/api/deals/{random.randint(1, DEALS)}/records", "time"),
        "the record against a rival": (f"/api/players/{past.regulars[0].id}/against", "dailies"),
        "a page of a closed day": (f"{board}{random.randrange(results - 50)}", "entries"),
        "the last page of a closed day": (f"{board}{results - 50}", "entries"),
    }


async def long_room(
    *, commands: int = COMMANDS_IN_GAME, racers: int = 200, seconds: float = 8, rounds: int = 3
) -> list[Figure]:
    """Racers' p99 while five clients fetch an archived room of eight very long games."""
    ledger = Ledger()
    with cellrace(archive_linger=1) as stack:
        path = f"/api/rooms/{await _play_long_race(stack, commands)}"
        players = [Player(stack.url, ledger) for _ in range(racers)]
        p99: dict[int, list[float]] = {0: [], READERS: []}
        sizes: list[int] = []

        async def keep_reading() -> None:
            while True:
                sizes.append(len(await fetch(stack.url, path)))

        async with traffic.connected(players):
            await traffic.start_endless_races(players)
            stack.wait_until_quiet()
            for readers in (0, READERS) * rounds:
                async with asyncio.TaskGroup() as tasks:
                    reading = [tasks.create_task(keep_reading()) for _ in range(readers)]
                    moving = traffic.open_loop(players, RACERS_RATE, seconds)
                    window = await traffic.measure(stack, ledger, moving)
                    for task in reading:
                        task.cancel()
                p99[readers].append(window.milliseconds(0.99))
    alone, read = (median_of(f"racers' p99 with {n} readers", p99[n], "ms") for n in p99)
    return [
        Figure("the room's answer", max(sizes) / MIB, "MiB"),
        Figure("answers a second", len(sizes) / (seconds * rounds)),
        alone,
        read,
        Figure("racers' p99: ratio", read.value / alone.value, "×", 2),
    ]


async def _play_long_race(stack: Stack, commands: int) -> str:
    ledger = Ledger()
    players = host, *guests = [Player(stack.url, ledger) for _ in range(MAX_SEATS)]
    async with traffic.connected(players):
        await host.enter(t="create", mode="race", deal=1, seats=MAX_SEATS, time_limit=3600)
        for player in guests:
            await player.enter(t="join", room=host.room.room)
        for player in players:
            await player.ask(t="ready", room=host.room.room)
        for player in players:
            await player.reach("playing")
            player.line = chain(islice(endless_line(1), commands), ["resign"])
        while any([player.move() for player in players for _ in range(MOVES_IN_FLIGHT)]):  # noqa: C419
            await ledger.settle()
        await host.reach("ended")
    return host.room.room
