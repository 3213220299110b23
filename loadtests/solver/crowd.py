"""Asks a server for a crowd's hints and reviews at once, while others race.

python -m loadtests.solver.crowd [--hints 300] [--reviews 100] [--races 25]

The racers play in a process of their own, so that the crowd's client does not delay theirs.
"""

import argparse
import asyncio
import itertools
import json
import multiprocessing
import random
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from statistics import quantiles
from threading import Event
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect

from cellrace_solver import pacing
from loadtests.support import stack
from loadtests.support.lines import endless_line, winning_line

HINT_SECONDS = 3.0
REVIEW_SECONDS = 30.0
SLOWDOWN = 2.0
WAVES = 5
QUIET_SECONDS = 15.0
MOVES_A_SECOND = 4
# No phase waits longer than this for its answers.
PATIENCE = 120.0

Message = dict[str, Any]
# When a move was sent, by `time.monotonic`, and the seconds until its answer.
Sample = tuple[float, float]


class Player:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._refs = itertools.count()
        self._unread: list[Message] = []
        self.room = ""
        self.seq = 0

    async def send(self, kind: str, **fields: object) -> None:
        await self._socket.send(json.dumps({"t": kind, **fields}))

    async def ask(self, kind: str, **fields: object) -> Message:
        ref = str(next(self._refs))
        await self.send(kind, ref=ref, **fields)
        return await self.until(lambda message: message.get("ref") == ref)

    async def until(self, is_wanted: Callable[[Message], object]) -> Message:
        async with asyncio.timeout(PATIENCE):
            while True:
                if not self._unread:
                    frame = json.loads(await self._socket.recv())
                    self._unread = frame if isinstance(frame, list) else [frame]
                if is_wanted(message := self._unread.pop(0)):
                    return message

    async def play(self, commands: Iterable[str]) -> None:
        for move in commands:
            answer = await self.ask("play", room=self.room, seq=self.seq + 1, move=move)
            if answer["t"] != "played":
                raise RuntimeError(f"a move was refused: {answer}")
            self.seq += 1

    async def deal(self, deal: int, commands: Iterable[str]) -> None:
        self.room, self.seq = (await self.ask("create", mode="solo", deal=deal))["room"], 0
        await self.play(commands)


@asynccontextmanager
async def players(url: str, count: int) -> AsyncIterator[list[Player]]:
    async with AsyncExitStack() as sockets, httpx.AsyncClient(trust_env=False) as http:
        joined = []
        for _ in range(count):
            token = (await http.post(f"{url}/api/players", json={})).json()["token"]
            opening = connect(f"ws{url.removeprefix('http')}/ws", proxy=None, max_queue=None)
            joined.append(Player(await sockets.enter_async_context(opening)))
            await joined[-1].ask("hello", token=token)
        yield joined


def race(url: str, races: int, racing: Event, stop: Event) -> list[Sample]:
    samples: list[Sample] = []

    async def start(host: Player, guest: Player, deal: int) -> None:
        host.room = guest.room = (await host.ask("create", mode="race", deal=deal))["room"]
        await guest.ask("join", room=host.room)
        for player in (host, guest):
            await player.ask("ready", room=host.room)
        for player in (host, guest):
            await player.until(lambda message: message.get("phase") == "playing")

    async def keep_moving(player: Player, deal: int) -> None:
        for move in endless_line(deal):
            await asyncio.sleep(random.uniform(0.5, 1.5) / MOVES_A_SECOND)
            sent = time.monotonic()
            await player.play([move])
            samples.append((sent, time.monotonic() - sent))

    async def run() -> None:
        async with players(url, 2 * races) as racers:
            deals = range(1, races + 1)
            for deal in deals:
                winning_line(deal)
            await asyncio.gather(*map(start, racers[::2], racers[1::2], deals))
            moving = asyncio.gather(*(keep_moving(r, 1 + n // 2) for n, r in enumerate(racers)))
            racing.set()
            await asyncio.to_thread(stop.wait, 4 * PATIENCE)
            if moving.done():
                moving.result()
            moving.cancel()
            await asyncio.gather(moving, return_exceptions=True)

    asyncio.run(run())
    return samples


async def hint_wave(crowd: list[Player]) -> list[tuple[float, str]]:
    """For each player, the seconds until the answer, and its verdict or its error's code."""
    began = time.monotonic()

    async def ask(player: Player) -> tuple[float, str]:
        answer = await player.ask("hint", room=player.room)
        return time.monotonic() - began, answer.get("verdict") or answer["code"]

    return await asyncio.gather(*map(ask, crowd))


async def review_times(player: Player, began: float) -> tuple[float, float]:
    """The seconds until a review shows a result, and until it is done."""
    await player.send("track", path=f"/api/rooms/{player.room}/seats/0/review")
    first = await player.until(lambda message: message.get("body", {}).get("positions"))
    shown = time.monotonic() - began
    if first["body"]["state"] != "done":
        await player.until(lambda message: message.get("body", {}).get("state") == "done")
    return shown, time.monotonic() - began


def a_persons_win(deal: int) -> list[str]:
    """A first win, with a person's detours."""
    timed = pacing.pace_line("freecell", deal, winning_line(deal), "relaxed", deal)
    return [command for _, command in timed]


async def crowd_in(url: str, hints: int, reviews: int) -> tuple[dict[str, list[Sample]], bool]:
    """The periods of each phase, each as its start and length, and whether the targets were met."""
    phases: dict[str, list[Sample]] = {"quiet": [], "hints": [], "reviews": []}
    async with players(url, hints) as askers, players(url, reviews) as winners:
        deals = random.Random(0).sample(range(1, 10_000), hints + reviews)
        for player, deal in zip(winners, deals[hints:], strict=True):
            await player.deal(deal, a_persons_win(deal))
        for index, (player, deal) in enumerate(zip(askers, deals, strict=False)):
            await player.deal(deal, winning_line(deal)[: WAVES + index % 15])
        phases["quiet"].append((time.monotonic(), QUIET_SECONDS))
        await asyncio.sleep(QUIET_SECONDS)

        answers = []
        for _ in range(WAVES):
            began = time.monotonic()
            answers += await hint_wave(askers)
            phases["hints"].append((began, time.monotonic() - began))
            # Off the last hint's line, the next hint needs a search.
            for player in askers:
                await player.play(["undo"])
        slowest, verdicts = max(answers)[0], Counter(verdict for _, verdict in answers)
        print(f"{hints} hints at once, {WAVES} times: slowest {slowest:.2f} s, {dict(verdicts)}")

        began = time.monotonic()
        times = await asyncio.gather(*(review_times(player, began) for player in winners))
        shown, done = map(max, zip(*times, strict=True))
        phases["reviews"].append((began, done))
        print(f"{reviews} reviews at once: all show a result in {shown:.1f} s, end in {done:.0f} s")
    answered = set(verdicts) <= {"winnable", "lost", "unknown"}
    return phases, answered and slowest <= HINT_SECONDS and shown <= REVIEW_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("hints", 300), ("reviews", 100), ("races", 25)):
        parser.add_argument(f"--{name}", type=int, default=default)
    sizes = parser.parse_args()
    with (
        stack.cellrace() as server,
        multiprocessing.Manager() as shared,
        ProcessPoolExecutor(1) as other,
    ):
        server.wait_until_quiet()
        racing, stop = shared.Event(), shared.Event()
        racers = other.submit(race, server.url, sizes.races, racing, stop)
        try:
            while not racing.wait(1):
                if racers.done():
                    racers.result()
            phases, met = asyncio.run(crowd_in(server.url, sizes.hints, sizes.reviews))
        finally:
            stop.set()
        samples = racers.result()

    p99 = {}
    for phase, periods in phases.items():
        waits = [
            wait
            for sent, wait in samples
            if any(0 <= sent - at <= length for at, length in periods)
        ]
        p99[phase] = quantiles(waits, n=100, method="inclusive")[-1]
        ratio = p99[phase] / p99["quiet"]
        print(f"racers, {phase}: p99 {1000 * p99[phase]:.1f} ms ({ratio:.1f} ×) of {len(waits)}")
    met = met and max(p99.values()) <= SLOWDOWN * p99["quiet"]
    print("The targets are met." if met else "A target is missed.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
