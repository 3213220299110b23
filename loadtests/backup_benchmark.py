"""Backs a large store up while games run, and restores it.

The stored games, and a leaderboard that gets up to 50 more results each second, are random bytes.
Twenty real games make ten moves a second each.
"""

import argparse
import asyncio
import itertools
import os
import resource
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from cellrace_client import Client, Room
from cellrace_store import keys
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call
from loadtests.processes import CELLRACE, RedisServer, free_port, service, wait_for

LOG_BYTES = 400
DAY = keys.day("2001-01-01")


def _result(number: int) -> list[Call]:
    player = f"{number:012}"
    return [
        ("HSET", DAY.attempts, player, f"ended 0-{player}"),
        ("HSET", DAY.entries, player, os.urandom(30)),
        ("ZADD", DAY.board, 10**14 + number, player),
    ]


async def _fill(connection: Connection, games: int, results: int) -> None:
    logs = (("SET", keys.log(f"0-{n:012}"), os.urandom(LOG_BYTES)) for n in range(games))
    calls = itertools.chain(logs, itertools.chain.from_iterable(map(_result, range(results))))
    while step := list(itertools.islice(calls, 5000)):
        await connection.many(step)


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


async def _timed(*arguments: str) -> None:
    began = time.monotonic()
    process = await asyncio.create_subprocess_exec(*CELLRACE, *arguments)
    if await process.wait():
        raise SystemExit(1)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{arguments[0]}: {time.monotonic() - began:.1f} s, at most {peak:.0f} MiB", flush=True)


async def measure(folder: Path, games: int, results: int) -> None:
    file, log, port = str(folder / "backup"), folder / "game.log", free_port()
    with ExitStack() as stack:
        redis = stack.enter_context(RedisServer(folder / "redis"))
        connection = await Connection.open(redis.url)
        await _fill(connection, games, results)
        for name in ("game", "gateway"):
            running = service(name, redis.url, folder / f"{name}.log", port=port, rate_limits="off")
            stack.enter_context(running)
        wait_for(lambda: "Serving" in running.log.read_text(), "the gateway")
        async with Client(f"http://127.0.0.1:{port}") as client, asyncio.TaskGroup() as tasks:
            waits: list[float] = []
            rooms = [await client.create(deal=1) for _ in range(20)]
            load = [tasks.create_task(_keep_playing(room, waits)) for room in rooms]
            load.append(tasks.create_task(_keep_ranking(connection, results)))
            await _timed("backup", file, "--redis", redis.url)
            await asyncio.sleep(1)
            for task in load:
                task.cancel()
        await connection.close()
        print(f"slowest of {len(waits)} moves: {1000 * max(waits):.0f} ms")
        print(f"leases lost: {log.read_text().count('Lost partition')}", flush=True)
        await _timed("restore", file, "--data", str(folder / "restored"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200_000)
    parser.add_argument("--results", type=int, default=20_000)
    sizes = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(measure(Path(scratch), sizes.games, sizes.results))
