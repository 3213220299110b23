"""What the field beside a daily attempt costs, on a day with few results and on one with many.

Each result is a copy of one real won game, in a room of its own. The gateway runs in this process.
A first request is a new gateway's, which replays every game that it shows.
"""

import argparse
import asyncio
import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import httpx
import msgspec

from cellrace_client import Client
from cellrace_gateway.api.field import SAMPLE
from cellrace_gateway.app import make_app
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.tracked.trackers import Trackers
from cellrace_protocol.shapes import Tally
from cellrace_store import keys
from cellrace_store.data.boards import TIES, Standing, merit
from cellrace_store.redis.link import Call
from cellrace_store.store import Store
from loadtests.support.lines import winning_line
from loadtests.support.processes import RedisServer, archive_of, free_port, service

DEAL = 617
LATER_REQUESTS = 50
TARGET = 1.5


async def _won_game(store: Store, redis_url: str, folder: Path) -> tuple[bytes, Tally]:
    port, log = free_port(), folder / "services.log"
    with service("game", redis_url, log), service("gateway", redis_url, log, port=port):
        async with asyncio.timeout(120), httpx.AsyncClient(trust_env=False) as http:
            url = f"http://127.0.0.1:{port}"
            while not await _answers(http, f"{url}/healthz"):
                await asyncio.sleep(0.2)
            async with Client(url) as client:
                room = await client.create(deal=DEAL)
                for command in winning_line(DEAL, "freecell"):
                    await room.play(command)
                await room.ended()
                tally = room.state.seats[0].tally
    stored = await store.logs.get(room.id)
    assert stored is not None
    assert tally is not None
    return stored, tally


async def _answers(http: httpx.AsyncClient, url: str) -> bool:
    try:
        return (await http.get(url)).is_success
    except httpx.TransportError:
        return False


def _results(day: str, count: int, log: bytes, tally: Tally) -> Iterator[Call]:
    own = keys.day(day)
    for number in range(count):
        room, player = keys.new_room_id(0), f"{number:012}"
        result = msgspec.structs.replace(tally, score=tally.score - number % 300)
        yield ("SET", keys.log(room), log)
        yield ("HSET", own.entries, player, msgspec.msgpack.encode(Standing(room, 0, result)))
        yield ("ZADD", own.board, merit(result) * TIES + number, player)


async def _ask(store: Store, day: str, count: int) -> tuple[float, float, int]:
    """The milliseconds of a first request and of a later one, and the answer's bytes."""
    gateway = Gateway(store, rate_limits=False)
    transport = httpx.ASGITransport(make_app(gateway, Trackers(gateway)))
    times = []
    async with httpx.AsyncClient(transport=transport, base_url="http://gateway") as http:
        for _ in range(1 + LATER_REQUESTS):
            began = time.perf_counter()
            answer = (await http.get(f"/api/daily/{day}/field")).raise_for_status()
            times.append(1000 * (time.perf_counter() - began))
    field = answer.json()
    assert (field["total"], len(field["sample"]), len(field["ghosts"])) == (count, SAMPLE, 2)
    return times[0], median(times[1:]), len(answer.content)


async def measure(few: int, many: int, trials: int) -> bool:
    days = {"2001-01-01": few, "2001-01-02": many}
    with tempfile.TemporaryDirectory() as folder, RedisServer(Path(folder)) as redis:
        store = await Store.open(redis.url, archive_of(redis.url))
        await store.prepare()
        log, tally = await _won_game(store, redis.url, Path(folder))
        for day, count in days.items():
            calls = _results(day, count, log, tally)
            while step := list(itertools.islice(calls, 3000)):
                await store.connection.many(step)
        # The days take turns, so that the machine's moods fall on both alike.
        runs = [[await _ask(store, *each) for each in days.items()] for _ in range(trials)]
        await store.close()
    print(f"{'':20}{few:>10,}{many:>10,}{'ratio':>8}")
    ratios = []
    for index, name in enumerate(("first request, ms", "later request, ms", "bytes")):
        small, large = (median(run[side][index] for run in runs) for side in (0, 1))
        ratios.append(large / small)
        print(f"{name:20}{small:>10.1f}{large:>10.1f}{ratios[-1]:>8.2f}")
    return max(ratios) <= TARGET


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--few", type=int, default=1000)
    parser.add_argument("--many", type=int, default=100_000)
    parser.add_argument("--trials", type=int, default=9)
    given = parser.parse_args()
    if not asyncio.run(measure(given.few, given.many, given.trials)):
        raise SystemExit(f"A ratio is above {TARGET}.")


if __name__ == "__main__":
    main()
