"""Backs a large store up while games run, and restores it.

The stored games, and a leaderboard that gets up to 50 more results each second, are random bytes.
Twenty real games make ten moves a second each.
"""

import argparse
import asyncio
import itertools
import os
import sqlite3
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from cellrace_archive.urls import sqlite_url
from cellrace_client import Client, Room
from cellrace_store import keys
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call
from loadtests.support.processes import CELLRACE, RedisServer, environment, free_port, service

LOG_BYTES = 400
PLAYERS = 20_000
DAY = keys.day("2001-01-01")


def _result(number: int) -> list[Call]:
    player = f"{number:012}"
    return [
        ("HSET", DAY.attempts, player, f"ended 0-{player}"),
        ("HSET", DAY.entries, player, os.urandom(30)),
        ("ZADD", DAY.board, 10**14 + number, player),
    ]


async def _fill_redis(connection: Connection, results: int) -> None:
    calls = itertools.chain.from_iterable(map(_result, range(results)))
    while step := list(itertools.islice(calls, 5000)):
        await connection.many(step)


def _fill_archive(file: Path, games: int) -> None:
    """Each game has its log and its row in a player's list, and every fourth is an attempt."""
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("PRAGMA cache_size = -50000")
        database.execute(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :games) "
            "INSERT OR IGNORE INTO logs (id, v, kept, used_at, log) "
            "SELECT '0-' || lower(hex(randomblob(6))), 90, 1, i, randomblob(:bytes) FROM n",
            {"games": games, "bytes": LOG_BYTES},
        )
        player = f"printf('%012d', used_at % {PLAYERS})"
        database.execute(
            "INSERT INTO games (room, player, ended_at, started_at, deal, time, score, rivals, "
            "purpose, mode, variant, status, seat, ranked, counts, contends, home, moves, undos, "
            f"hints) SELECT id, {player}, used_at, used_at, abs(random() % 1000000), "
            "abs(random() % 600000), 1000 + used_at % 200, x'90', "
            "'solo', 'solo', 'freecell', 'won', 0, 0, 1, 1, 52, 80, 0, 0 FROM logs"
        )
        database.execute(
            "INSERT INTO attempts (player, day, room, state, position, score, standing) "
            f"SELECT {player}, date('2001-01-01', (used_at / {PLAYERS}) || ' days'), id, 'ended', "
            f"used_at % {PLAYERS}, used_at, randomblob(30) FROM logs WHERE used_at % 4 = 0"
        )


async def _keep_ranking(connection: Connection, first: int) -> None:
    for number in itertools.count(first):
        await connection.many(_result(number))
        await asyncio.sleep(0.02)


async def _keep_playing(room: Room, waits: list[float]) -> None:
    for command in itertools.cycle(["1a", "undo"]):
        began = time.monotonic()
        await room.play(command)
        waits.append(time.monotonic() - began)
        await asyncio.sleep(0.1)


def _timed(*arguments: str) -> None:
    began = time.monotonic()
    _, status, usage = os.wait4(
        os.posix_spawn(CELLRACE[0], [*CELLRACE, *arguments], environment()), 0
    )
    if status:
        raise SystemExit(1)
    seconds, peak = time.monotonic() - began, usage.ru_maxrss / 1024
    print(f"{arguments[0]}: {seconds:.1f} s, at most {peak:.0f} MiB", flush=True)


async def measure(folder: Path, games: int, results: int) -> None:
    file, log, port = str(folder / "backup"), folder / "game.log", free_port()
    archive, new_archive = (sqlite_url(folder / name) for name in "ab")
    with ExitStack() as stack:
        redis = stack.enter_context(RedisServer(folder / "redis"))
        for name in ("game", "gateway"):
            settings = {"port": port, "rate_limits": "off", "archive": archive}
            running = service(name, redis.url, folder / f"{name}.log", **settings)
            stack.enter_context(running)
        url = running.announced_url("Serving ")
        connection = await Connection.open(redis.url)
        await _fill_redis(connection, results)
        # In a process of its own, since a child's peak of memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(_fill_archive, folder / "a", games).result()
        async with Client(url) as client, asyncio.TaskGroup() as tasks:
            waits: list[float] = []
            rooms = [await client.create(deal=1) for _ in range(20)]
            losses = log.read_text().count("Lost partition")
            load = [tasks.create_task(_keep_playing(room, waits)) for room in rooms]
            load.append(tasks.create_task(_keep_ranking(connection, results)))
            await asyncio.to_thread(
                _timed, "backup", file, f"--redis={redis.url}", f"--archive={archive}"
            )
            for task in load:
                task.cancel()
        await connection.close()
        print(f"slowest of {len(waits)} moves: {1000 * max(waits):.0f} ms")
        print(f"leases lost: {log.read_text().count('Lost partition') - losses}", flush=True)
    with RedisServer(folder / "restored") as redis:
        _timed("restore", file, f"--redis={redis.url}", f"--archive={new_archive}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--results", type=int, default=150_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(Path(scratch), given.games, given.results))
