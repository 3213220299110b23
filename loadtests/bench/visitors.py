"""A crowd of first-time visitors who follow one link to a live event."""

import asyncio
from functools import partial

from cellrace_solver import warm_up
from loadtests.bench.figures import Figure
from loadtests.support.stack import cellrace
from loadtests.visits import pages, roles
from loadtests.visits.site import Site, files_of
from loadtests.visits.tab import MOVE, PAGE
from loadtests.visits.waits import Waits

ROUNDS = 3
MOVES_A_ROUND = 15
PAUSE_SECONDS = 5


async def newcomers(*, visitors: int = 2000, within: float = 30, think: float = 3) -> list[Figure]:
    """They all arrive `within` so many seconds, and play three rounds of about 15 moves."""
    waits = Waits()
    warm_up()
    with cellrace() as stack:
        site = Site(stack.url, await files_of(stack.url), waits.record, think, as_people=True)
        stack.wait_until_quiet()
        limit = round((MOVES_A_ROUND + 0.5) * think + pages.MARGIN_SECONDS)
        terms = roles.EVENT | {"deals": ROUNDS, "pause": PAUSE_SECONDS, "time_limit": max(5, limit)}
        typing = pages.MOVES_TO_TYPE_A_NAME * think
        event = await roles.organise(site, within + typing + 1, terms)

        async def arrive(index: int) -> bool:
            await asyncio.sleep(within * index / visitors)
            return await roles.visit(site, partial(pages.enter_event, event=event))

        before = stack.cpu_seconds()
        finished = sum(await asyncio.gather(*map(arrive, range(visitors))))
        cpu = {part: used - before[part] for part, used in stack.cpu_seconds().items()}
    for fault, count in waits.faults.most_common():
        print(f"{count:,} × {fault}")
    return [
        Figure("visitors who did not play to the end", visitors - finished, most=0),
        Figure("errors", waits.faults.total(), most=0),
        Figure("from the link to a usable page: median", 1000 * waits.quantile(PAGE, 0.5), "ms"),
        Figure("the same: p99", 1000 * waits.quantile(PAGE, 0.99), "ms", 1000),
        Figure("acknowledgement: median", 1000 * waits.quantile(MOVE, 0.5), "ms"),
        Figure("acknowledgement: p99", 1000 * waits.quantile(MOVE, 0.99), "ms", 50),
        Figure("moves in a visit", len(waits.seconds[MOVE]) / visitors),
        Figure("the server's CPU for a visit", 1000 * sum(cpu.values()) / visitors, "ms", 30),
        *(Figure(f"of that, {part}", 1000 * used / visitors, "ms") for part, used in cpu.items()),
    ]
