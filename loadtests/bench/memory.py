"""What an idle connection and an ended game take."""

import asyncio
import re
from collections.abc import Iterable

from redis import Redis

from cellrace_store import keys
from cellrace_store.data.processes import REPORT_SECONDS
from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.player import Ledger, Player
from loadtests.bench.sockets import fetch, fetch_json
from loadtests.support.lines import winning_line
from loadtests.support.stack import Stack, cellrace

KIB = 1024
WARM_UP_CONNECTIONS = 200


async def memory(*, connections: int = 5000, games: int = 2000) -> list[Figure]:
    """The gateway's memory for an idle connection, and what a won game leaves behind."""
    ledger = Ledger()
    # Games that left for the archive meanwhile would be taken off the size of later ones.
    with cellrace(archive_linger=3600) as stack:
        first = [Player(stack.url, ledger) for _ in range(WARM_UP_CONNECTIONS)]
        idle = [Player(stack.url, ledger) for _ in range(connections)]
        async with traffic.connected(first):
            before = stack.resident_bytes("gateway")
            async with traffic.connected(idle):
                size = (stack.resident_bytes("gateway") - before) / connections
                figures = [Figure("an idle connection", size / KIB, "KiB", 40)]
                for name, play in (("ranked daily game", _win_daily), ("game in a race", _race)):
                    before = _stored_bytes(stack)
                    await play(stack, idle[:games])
                    size = (_stored_bytes(stack) - before) / games
                    figures.append(Figure(f"an ended {name}, in Redis", size / KIB, "KiB", 1.5))
                # A worker counts its rooms now and then, and reports now and then.
                await asyncio.sleep(2.5 * REPORT_SECONDS)
                rooms = sum(await samples_of("cellrace_rooms", stack.metrics_url))
                return [*figures, Figure("rooms left in the worker", rooms, most=0)]


async def samples_of(metric: str, url: str) -> list[float]:
    text = (await fetch(url, "/metrics")).decode()
    samples = [float(value) for value in re.findall(rf"^{metric}{{.*}} (\S+)$", text, re.M)]
    if not samples:
        raise RuntimeError(f"/metrics has no {metric}")
    return samples


async def play_out(player: Player, line: Iterable[str]) -> None:
    player.line = iter(line)
    while player.move():
        pass
    await player.reach("ended")


async def until_ranked(url: str, total: int) -> str:
    """Return today once its leaderboard has that many results."""
    day: str = (await fetch_json(url, "/api/daily"))["day"]
    async with asyncio.timeout(120):
        while (await fetch_json(url, f"/api/daily/{day}/leaderboard"))["total"] < total:
            await asyncio.sleep(0.2)
    return day


async def _win_daily(stack: Stack, players: list[Player]) -> None:
    async def win(player: Player) -> None:
        await player.enter(t="create", mode="solo", deal="daily")
        await player.reach("playing")
        assert player.room.deal
        await play_out(player, winning_line(player.room.deal))

    await traffic.for_each(players, win)
    await until_ranked(stack.url, len(players))


async def _race(stack: Stack, players: list[Player]) -> None:
    async def win(race: tuple[tuple[Player, Player], int]) -> None:
        pair, deal = race
        for player in pair:
            await player.reach("playing")
        await asyncio.gather(*(play_out(player, winning_line(deal)) for player in pair))

    races = traffic.pairs_of(players)
    await traffic.for_each(races, lambda race: traffic.open_race(*race))
    await traffic.for_each(races, win)


def _stored_bytes(stack: Stack) -> int:
    """The memory of all keys but the pools of deals, which a new store is still filling."""
    stack.wait_until_quiet()
    with Redis.from_url(stack.redis_url, protocol=2) as redis:
        sizes = redis.pipeline(transaction=False)
        for key in redis.scan_iter(count=1000):
            if not key.startswith(keys.pool("").encode()):
                sizes.memory_usage(key, samples=0)
        # MEMORY USAGE leaves out the tables that hold the keys and their expiry times.
        tables = redis.memory_stats()["db.0"]
        return int(sum(size or 0 for size in sizes.execute()) + sum(tables.values()))
