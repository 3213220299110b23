"""Many people at once: a long evening of races, and the rush at midnight."""

import asyncio
from random import Random
from time import perf_counter

from cellrace_store.history.sweep import count_waiting
from cellrace_store.store import Store
from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.player import Ledger, Player
from loadtests.bench.sockets import fetch_json
from loadtests.bench.traffic import measure, quantile
from loadtests.lines import winning_line
from loadtests.stack import Stack, cellrace

SECONDS_A_MOVE = 3
SAMPLES = 10
MIB = 1 << 20


async def soak(*, players: int = 10_000, seconds: float = 600) -> list[Figure]:
    """Connected pairs race to the win and race again, each player moving every 3 s."""
    ledger, random = Ledger(), Random("soak")
    with cellrace() as stack:
        crowd = [Player(stack.url, ledger) for _ in range(players)]
        async with traffic.connected(crowd), asyncio.TaskGroup() as tasks:
            races = traffic.pairs_of(crowd)
            await traffic.for_each(races, lambda race: traffic.open_race(*race))
            ended: list[str] = []
            racing = []
            for pair, deal in races:
                # First races are resigned part of the way, so that races end at an even rate.
                line = winning_line(deal)
                first = (*line[: random.randrange(len(line))], "resign")
                racing.append(tasks.create_task(_keep_racing(pair, deal, first, ended)))
                await pair[1].reach("playing")
            stack.wait_until_quiet()
            sampling = tasks.create_task(_sample_memory(stack, seconds))
            turns = random.sample(crowd, players)
            moving = traffic.in_turn(turns, players / SECONDS_A_MOVE, seconds)
            window, samples = await measure(stack, ledger, moving), await sampling
            waiting = await _waiting_for_archive(stack)
            for task in racing:
                task.cancel()
    figures = [
        Figure("moves, all answered rightly", len(window.latencies)),
        Figure("moves a second", window.rate),
        Figure("races ended", len(ended)),
        Figure("logs and lists due for the archive, at the end", waiting, most=players / 20),
        Figure("median", window.milliseconds(0.5), "ms"),
        Figure("p99", window.milliseconds(0.99), "ms", 50),
        Figure("slowest", window.milliseconds(1), "ms"),
        *(Figure(f"cores: {part}", cpu / window.seconds) for part, cpu in window.cpu.items()),
    ]
    step = len(window.latencies) // SAMPLES
    tenths = (window.latencies[index * step :][:step] for index in range(SAMPLES))
    print("p99 in each tenth, ms:", *(round(1000 * quantile(each, 0.99)) for each in tenths))
    for part, sizes in samples.items():
        print(f"{part}, MiB after each tenth:", *(round(size / MIB) for size in sizes))
        # The first races take a quarter of the run to end, and Redis keeps them two minutes more.
        tenths_in = 7 if part == "redis" else 4
        name = f"memory of {part}: at the end / after {10 * tenths_in}%"
        figures.append(Figure(name, sizes[-1] / sizes[tenths_in - 1], "×", 1.05))
    return figures


async def _keep_racing(
    pair: tuple[Player, Player], deal: int, line: tuple[str, ...], ended: list[str]
) -> None:
    while True:
        for player in pair:
            await player.reach("playing")
            player.line = iter(line)
        for player in pair:
            await player.reach("ended")
        ended.append(pair[0].room.room)
        await traffic.open_race(pair, deal)
        line = winning_line(deal)


async def _waiting_for_archive(stack: Stack) -> int:
    store = await Store.open(stack.redis_url, archive=stack.archive_url)
    try:
        return await count_waiting(store)
    finally:
        await store.close()


async def _sample_memory(stack: Stack, seconds: float) -> dict[str, list[int]]:
    processes = {part: stack.processes()[part][0] for part in ("gateway", "game", "redis")}
    samples: dict[str, list[int]] = {part: [] for part in processes}
    for _ in range(SAMPLES):
        await asyncio.sleep(seconds / SAMPLES)
        for part, process in processes.items():
            samples[part].append(process.memory_info().rss)
    return samples


async def rush(*, players: int = 5000, seconds: float = 10) -> list[Figure]:
    """Known players connect and start the daily, evenly within the time."""
    ledger, waits = Ledger(), []
    with cellrace() as stack:
        crowd = [Player(stack.url, ledger) for _ in range(players)]
        await traffic.for_each(crowd, Player.sign_up)
        stack.wait_until_quiet()

        async def start(player: Player, due: float) -> None:
            await player.connect()
            await player.enter(t="create", mode="solo", deal="daily")
            await player.reach("playing")
            waits.append(perf_counter() - due)

        async def arrive() -> None:
            async with asyncio.timeout(10 * seconds), asyncio.TaskGroup() as tasks:
                began = perf_counter()
                for index, player in enumerate(crowd):
                    due = began + seconds * index / players
                    if due > perf_counter():
                        await asyncio.sleep(due - perf_counter())
                    tasks.create_task(start(player, due))

        window = await measure(stack, ledger, arrive())
        rooms = [player.room.room for player in crowd]
        await traffic.for_each(
            crowd, lambda each: each.enter(t="create", mode="solo", deal="daily")
        )
        attempts = (await fetch_json(stack.url, "/api/daily"))["players"]
        for player in crowd:
            player.socket.close()
    undealt = sum(not (player.room.deal and player.room.seats[0].ranked) for player in crowd)
    moved = sum(player.room.room != room for player, room in zip(crowd, rooms, strict=True))
    return [
        Figure("players with no ranked deal", undealt, most=0),
        Figure("players in another room on asking again", moved, most=0),
        Figure("attempts more or fewer than players", abs(attempts - players), most=0),
        Figure("until the last was dealt", window.seconds, "s"),
        Figure("from connecting to the cards: median", 1000 * quantile(waits, 0.5), "ms"),
        Figure("from connecting to the cards: p99", 1000 * quantile(waits, 0.99), "ms"),
        *(
            Figure(f"CPU a start: {part}", 1e6 * s / players, "µs")
            for part, s in window.cpu.items()
        ),
    ]
