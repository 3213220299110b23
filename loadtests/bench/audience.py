"""A crowd watches one race."""

import asyncio
import gc
import multiprocessing
from multiprocessing.sharedctypes import Synchronized

import uvloop

from loadtests.bench import traffic
from loadtests.bench.figures import Figure, median_of
from loadtests.bench.peers import CELLRACE, COLYSEUS, Peer, node
from loadtests.bench.player import Ledger, Player, until
from loadtests.bench.traffic import Window, measure, quantile

# Moves a second of both racers together. Colyseus cannot deliver many more to 5,000 from one core.
RACE_PACES = (4, 10)
ARRIVING = -1


async def spectators(*, watchers: int = 5000, seconds: float = 10, rounds: int = 3) -> list[Figure]:
    """A crowd watches the boards of one race, on cellrace and on Colyseus."""
    node()
    runs: dict[tuple[int, Peer], list[Window]] = {}
    for _ in range(rounds):
        for peer in (CELLRACE, COLYSEUS):
            for pace, window in (await _watched_race(peer, watchers, seconds)).items():
                runs.setdefault((pace, peer), []).append(window)
    figures = []
    for pace in RACE_PACES:
        costs = {}
        for peer in (CELLRACE, COLYSEUS):
            name, windows = f"{pace} moves/s, {peer.name}", runs[pace, peer]
            each_cost = (each.microseconds_a_move() / (watchers + 2) for each in windows)
            costs[peer] = median_of(f"{name}: CPU a delivered move", each_cost, "µs")
            p99 = 1000 * quantile([wait for each in windows for wait in each.latencies], 0.99)
            most = 50 if peer is CELLRACE else None
            figures += [costs[peer], Figure(f"{name}: the racers' p99", p99, "ms", most)]
        ratio = costs[CELLRACE].value / costs[COLYSEUS].value
        figures.append(Figure(f"{pace} moves/s: cellrace / Colyseus", ratio, "×", 1))
    return figures


async def _watched_race(peer: Peer, watchers: int, seconds: float) -> dict[int, Window]:
    ledger, spawning = Ledger(), multiprocessing.get_context("spawn")
    delivered = spawning.Value("q", ARRIVING)
    with peer.start() as stack:
        async with traffic.connected([peer.player(stack.url, ledger) for _ in range(2)]) as racers:
            await traffic.start_endless_races(racers)
            # In this process, reading the crowd's frames would delay the racers' answers.
            arguments = (peer.player, stack.url, racers[0].room.room, watchers, delivered)
            crowd = spawning.Process(target=_watch, args=arguments)

            async def race(pace: int, seconds: float) -> None:
                await traffic.open_loop(racers, pace, seconds)
                await ledger.settle()
                await until(lambda: delivered.value == len(ledger.latencies) * watchers)

            crowd.start()
            try:
                await until(lambda: delivered.value != ARRIVING)
                await race(RACE_PACES[0], seconds / 4)
                stack.wait_until_quiet()
                return {p: await measure(stack, ledger, race(p, seconds)) for p in RACE_PACES}
            finally:
                crowd.kill()
                crowd.join()


def _watch(
    kind: type[Player], url: str, room: str, watchers: int, delivered: "Synchronized[int]"
) -> None:
    async def watch() -> None:
        ledger = Ledger()
        crowd = [kind(url, ledger) for _ in range(watchers)]
        async with traffic.connected(crowd, sign_up=False):
            await traffic.for_each(crowd, lambda watcher: watcher.enter(t="watch", room=room))
            while True:
                await ledger.settle()
                delivered.value = ledger.relayed
                await asyncio.sleep(0.02)

    gc.disable()
    uvloop.run(watch())
