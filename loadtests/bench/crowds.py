"""The rush at midnight."""

import asyncio
from time import perf_counter

from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.player import Ledger, Player
from loadtests.bench.sockets import fetch_json
from loadtests.bench.traffic import measure, quantile
from loadtests.support.stack import cellrace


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
