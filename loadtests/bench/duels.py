"""Duels: whether they serve a quiet site, and what taking one costs among many.

Both run the services' own matching and rating code on a real Redis, with no sockets and no cards.
"""

import asyncio
import math
import random
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import correlation, median

from cellrace_daily import duels as daily_duels
from cellrace_protocol.errors import RequestError
from cellrace_protocol.ids import PlayerId
from cellrace_protocol.shapes import Tally
from cellrace_store import keys
from cellrace_store.clock import DAY, Clock
from cellrace_store.data.duels import Holdings
from cellrace_store.duel_making import duel_for
from cellrace_store.schema.commands import Person
from cellrace_store.schema.duels import OPEN_MS, DuelRecord, Side
from cellrace_store.store import Store
from loadtests.bench.figures import Figure, median_of
from loadtests.support.processes import RedisServer, archive_of

PRESSES_A_VISIT = 3
LIMIT_MS = 900_000
# The weakest and the strongest player: their median time, and the share of deals that they solve.
MEDIAN_MS = (480_000, 120_000)
SOLVED = (0.6, 0.95)
# The standard deviation of the logarithm of one player's times.
SPREAD = 0.35
ADDED_AT_ONCE = 500


async def quiet_site(players: int = 20, days: int = 14, runs: int = 5) -> list[Figure]:
    """Players of known strength each visit alone once a day, and press three times."""
    results = [await _quiet_run(random.Random(seed), players, days) for seed in range(runs)]
    unrated, lost, usual, slowest, agreement = zip(*results, strict=True)
    return [
        median_of("presses with no rated result by the end", unrated, "%", 5),
        median_of("presses that were refused or expired", lost, "%"),
        median_of("days until a rating settles, the median player", usual, "days", 4),
        median_of("days until a rating settles, the slowest player", slowest, "days"),
        median_of("rank correlation of the ladder with strength", agreement, ""),
    ]


async def take_duel(few: int = 100, many: int = 100_000, takes: int = 200) -> list[Figure]:
    """What taking an open duel costs, with few waiting and with many."""
    chance = random.Random(1)
    async with _store() as small, _store() as large:
        await _add_open_duels(small, few, chance)
        await _add_open_duels(large, many, chance)
        # The stores take turns, so that a busy machine slows both alike.
        runs = [[await _cost(each, takes, chance) for each in (small, large)] for _ in range(7)]
    figures = []
    for index, name in enumerate(("CPU of the gateway and Redis", "CPU of Redis", "time")):
        costs = [[run[side][index] for run in runs] for side in (0, 1)]
        for count, own in zip((few, many), costs, strict=True):
            figures.append(median_of(f"{name} for a take, of {count:,}", own, "µs"))
        figures.append(Figure(f"{name}, ratio", median(costs[1]) / median(costs[0]), "x", 1.5))
    return figures


@asynccontextmanager
async def _store() -> AsyncIterator[Store]:
    """The disk is left out, since its wait is the same for any write and would hide the rest."""
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder), appendonly="no") as redis,
    ):
        store = await Store.open(redis.url, archive_of(redis.url), Clock())
        try:
            await store.prepare()
            yield store
        finally:
            await store.close()


async def _quiet_run(chance: random.Random, players: int, days: int) -> tuple[float, ...]:
    async with _store() as store:
        made = [await store.players.create(f"p{number}") for number in range(players)]
        strength = {each.id: number / (players - 1) for number, each in enumerate(made)}
        start, settled = (store.clock.now() // DAY + 1) * DAY, dict.fromkeys(strength, math.inf)
        presses: list[str | None] = []
        for day in range(days):
            await store.deals.fill("freecell", [(1000 * day + n, []) for n in range(1, 200)])
            for moment, player in sorted((chance.randrange(DAY), each) for each in strength):
                store.clock.offset += max(0, start + day * DAY + moment - store.clock.now())
                for _ in range(PRESSES_A_VISIT):
                    await daily_duels.step(store)
                    presses.append(await _press(store, player, strength[player], chance))
            await daily_duels.step(store)
            for player in strength:
                if not (await store.ratings.skill(player)).provisional:
                    settled[player] = min(settled[player], day + 1)
        duels = await store.duels.get_many([duel for duel in presses if duel])
        _, ladder = await store.ratings.page(0, players)
    rated = sum(duel.sides[0].rating is not None for duel in duels)
    lost = presses.count(None) + sum(duel.outcome == "expired" for duel in duels)
    true_order = [strength[placed.player] for placed in ladder]
    return (
        100 * (1 - rated / len(presses)),
        100 * lost / len(presses),
        median(settled.values()),
        max(settled.values()),
        correlation(true_order, [-placed.rank for placed in ladder]),
    )


async def _press(store: Store, player: str, strength: float, chance: random.Random) -> str | None:
    """Ask for an open duel and play it. Return its id, or None for a refusal."""
    try:
        duel, _ = await duel_for(store, Person(PlayerId(player), ""))
    except RequestError:
        return None
    may_be_rated, room = await store.pairs.may_be_rated(duel.players), keys.new_room_id(0)
    usual = MEDIAN_MS[0] * (MEDIAN_MS[1] / MEDIAN_MS[0]) ** strength
    length = min(round(chance.lognormvariate(math.log(usual), SPREAD)), LIMIT_MS)
    is_won = length < LIMIT_MS and chance.random() < SOLVED[0] + (SOLVED[1] - SOLVED[0]) * strength
    home = 52 if is_won else chance.randrange(20)
    tally = Tally("won" if is_won else "resigned", home, 0, 0, 0, home)

    def play(duel: DuelRecord, now: int) -> None:
        duel.ask_for_cards(player, room, may_be_rated, now)
        duel.deal_in(room, now)
        duel.finish(room, tally, [(length, "resign")], now)

    await store.duels.change(duel.id, play)
    return duel.id


async def _add_open_duels(store: Store, count: int, chance: random.Random) -> None:
    """Played duels of as many players, with ratings around a newcomer's and ages up to six days."""

    async def add() -> None:
        maker, made_at = keys.random_id(), store.clock.now() - chance.randrange(6 * DAY)
        script = [(2000 * number, "3a") for number in range(90)]
        side = Side(maker, keys.new_room_id(0), True, Tally("won", 52, 90, 0, 0, 0), 0, script)
        terms = (round(chance.gauss(1500, 200)), made_at, made_at + OPEN_MS, [side], True)
        duel = DuelRecord(keys.random_id(), 1, False, False, *terms)
        assert await store.duels.add(duel, Holdings(maker, [], []), None)

    for start in range(0, count, ADDED_AT_ONCE):
        await asyncio.gather(*(add() for _ in range(min(ADDED_AT_ONCE, count - start))))


async def _cost(store: Store, takes: int, chance: random.Random) -> tuple[float, float, float]:
    """A take's µs of CPU in all, of CPU in Redis, and of time. Each taken duel is replaced."""
    own = in_redis = 0.0
    times = []
    for _ in range(takes):
        redis_before = await _redis_seconds(store)
        before, began = time.process_time(), time.perf_counter()
        duel, _ = await duel_for(store, Person(PlayerId(keys.random_id()), ""))
        times.append(time.perf_counter() - began)
        own += time.process_time() - before
        in_redis += await _redis_seconds(store) - redis_before
        assert len(duel.sides) == 2
        await _add_open_duels(store, 1, chance)
    return 1e6 * (own + in_redis) / takes, 1e6 * in_redis / takes, 1e6 * median(times)


async def _redis_seconds(store: Store) -> float:
    text = (await store.connection.call("INFO", "cpu", key=keys.META)).decode()
    info = dict(line.partition(":")[::2] for line in text.splitlines())
    return float(info["used_cpu_user"]) + float(info["used_cpu_sys"])
