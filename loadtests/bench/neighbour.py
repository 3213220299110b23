"""Racers beside one address that does its worst on each heavy route, with the default limits."""

import asyncio
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from cellrace_protocol.limits import BODY_BYTES, MAX_MEMBERS
from cellrace_store.clock import DAY, Clock, day_start
from cellrace_store.data.clubs import Clubs
from cellrace_store.data.event_lists import EventLists
from cellrace_store.store import Store
from cellrace_store.weeks import Week
from loadtests.bench import heavy_use, traffic
from loadtests.bench.figures import Figure
from loadtests.bench.heavy_use import Messages, Requests
from loadtests.bench.past import Past, fill, fill_events
from loadtests.bench.player import Ledger, Player
from loadtests.support.lines import winning_line
from loadtests.support.stack import Stack, cellrace

MIB = 1 << 20
RACERS = 100
MOVES_A_SECOND = 300


async def neighbour(
    *, seconds: float = 3.5, entrants: int = 2000, games: int = 5000, only: str = ""
) -> list[Figure]:
    """Each use runs for `seconds`. With `only`, just those whose names have that text in them run.

    The store has an ended event of 24 rounds, a full club, and a player with that many games.
    """
    ledger, loop = Ledger(), asyncio.get_running_loop()
    with (
        cellrace(rate_limits="on", archive_linger=1) as stack,
        ProcessPoolExecutor(1, get_context("spawn")) as generator,
    ):
        ready = loop.run_in_executor(generator, heavy_use.qr_body, stack.url)
        past = await fill(stack, 2 * games, MAX_MEMBERS, regulars_share=MAX_MEMBERS)
        entrant = await fill_events(stack, 1, 24, entrants)
        async with traffic.connected([Player(stack.url, ledger) for _ in range(RACERS)]) as racers:
            await traffic.start_endless_races(racers)
            uses = await _uses(stack, past, entrant, racers[0].room.room)
            await ready
            await asyncio.to_thread(stack.wait_until_quiet)
            figures, before, sizes = [], stack.resident_bytes("gateway"), list[int]()
            sampling = asyncio.create_task(_sample_memory(stack, sizes))
            # Each use comes from an address of its own, so that it starts with full allowances.
            for number, (name, use) in enumerate(uses.items(), 2):
                if only not in name:
                    continue
                source, token = f"127.0.0.{number}", past.regulars[0].token
                using = loop.run_in_executor(
                    generator, heavy_use.run, use, stack.url, source, token, seconds
                )
                racing = traffic.open_loop(racers, MOVES_A_SECOND, seconds)
                window = await traffic.measure(stack, ledger, racing)
                _report(name, await using, window, (max(sizes) - before) / MIB)
                figures.append(Figure(f"racers' p99: {name}", window.milliseconds(0.99), "ms", 50))
            sampling.cancel()
    return [
        *figures,
        Figure("the gateway's greatest growth", (max(sizes) - before) / MIB, "MiB", 100),
    ]


def _report(name: str, answers: Counter[str], window: traffic.Window, growth: float) -> None:
    if wrong := [kind for kind in answers if kind.isdigit() and kind not in ("200", "429", "503")]:
        raise RuntimeError(f"{name} was answered with {wrong}")
    cores = window.cpu["gateway"] / window.seconds
    print(f"{name}: {dict(answers)}; {cores:.2f} of a core; {growth:.0f} MiB more so far")


async def _sample_memory(stack: Stack, sizes: list[int]) -> None:
    (gateway,) = stack.processes()["gateway"]
    while True:
        sizes.append(gateway.memory_info().rss)
        await asyncio.sleep(0.1)


async def _uses(
    stack: Stack, past: Past, entrant: str, room: str
) -> dict[str, Requests | Messages]:
    store = await Store.open(stack.redis_url, stack.archive_url)
    try:
        (event,) = await EventLists(store.connection).of_player(entrant.partition(".")[0])
        clubs = Clubs(store.connection, Clock(-DAY * (len(past.days) + 14)))
        club = await clubs.get(await clubs.found(past.players[0].id, "Everyone"))
        assert club is not None
        await traffic.for_each(past.players, lambda player: clubs.join(club, player.id))
    finally:
        await store.close()
    ((week, _),) = Counter(Week.of(day_start(day)).name for day in past.days).most_common(1)
    standings, table = f"/api/events/{event}/standings", f"/api/clubs/{club.id}/table?week={week}"
    page = f"{standings}?limit=200"
    first = f"{winning_line(1)[0]} undo "
    solution = (first * (BODY_BYTES // len(first))).encode()
    return {
        "QR codes": Requests("/api/qr", 400, heavy_use.qr_body(stack.url)),
        "an event's CSV": Requests(f"{standings}.csv", 120),
        "exports": Requests("/api/me/export", 120),
        "imports": Requests("/api/imports?deal=1", 120, solution),
        "pictures": Requests("/api/preview.png?page=/replay/{}", 120, values=(*past.rooms[:500],)),
        "200 rows of standings": Requests(page, 400),
        "the same, unread": Requests(page, 400, reads=False),
        "a full club's week": Requests(table, 400),
        "a full club's past weeks": Requests(f"/api/clubs/{club.id}/weeks", 400),
        "the player's record": Requests("/api/me/record", 400),
        "the home page": Requests("/", 400),
        "track, of a player": Messages({"t": "track", "path": "/api/me"}),
        "track, of 200 rows, unread": Messages({"t": "track", "path": page}, reads=False),
        "watch": Messages({"t": "watch", "room": room}),
        "ping": Messages({"t": "ping"}),
    }
