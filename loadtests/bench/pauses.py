"""The longest pause of a gateway that holds many connections, while people come and go."""

import asyncio

from cellrace_store.data.processes import REPORT_SECONDS
from cellrace_store.store import Store
from loadtests.bench import traffic
from loadtests.bench.figures import Figure
from loadtests.bench.player import Ledger, Player
from loadtests.support.stack import cellrace

MIB = 1 << 20
# A crowd that arrived all at once would itself hold the loop up.
AT_ONCE = 10


async def pause(*, connections: int = 10_000, hours: float = 2, stay: float = 30) -> list[Figure]:
    """Replace as many connections as those hours would, if each stays for `stay` minutes.

    A gateway does nothing by the hour. What piles up with time is what closed connections leave
    behind, so this goes through the hours' connections without waiting between them.
    """
    ledger, pauses = Ledger(), list[float]()
    replaced = round(connections * hours * 60 / stay)
    with cellrace() as stack:
        players = [Player(stack.url, ledger) for _ in range(connections)]
        await traffic.for_each(players, Player.sign_up)
        stack.wait_until_quiet()
        store = await Store.open(stack.redis_url, stack.archive_url)

        async def note_pauses() -> None:
            while True:
                await asyncio.sleep(REPORT_SECONDS / 4)
                for report in await store.processes.live():
                    if report.service == "gateway" and report.vitals:
                        pauses.append(report.vitals.longest_lag)

        async def arrive(player: Player) -> None:
            await player.connect()
            await player.ask(t="track", path="/api/me/entries")

        async def come_back(turn: int) -> None:
            player = players[turn % connections]
            player.socket.close()
            await arrive(player)

        await asyncio.sleep(REPORT_SECONDS)
        noting = asyncio.create_task(note_pauses())
        await traffic.for_each(players, arrive, AT_ONCE)
        full = stack.resident_bytes("gateway")
        await traffic.for_each(range(replaced), come_back, AT_ONCE)
        await asyncio.sleep(1.5 * REPORT_SECONDS)
        grown = stack.resident_bytes("gateway") - full
        noting.cancel()
        await store.close()
        await ledger.settle()
        for player in players:
            player.socket.close()
    return [
        Figure("connections replaced", replaced),
        Figure("the gateway's longest pause", 1000 * max(pauses), "ms", 100),
        Figure("its memory, once all had come", full / MIB, "MiB"),
        Figure("its growth after that", grown / MIB, "MiB"),
    ]
