"""The kinds of visitor that make up a crowd, and how they find each other's races and events."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress

from loadtests.visits import pages
from loadtests.visits.site import Site
from loadtests.visits.tab import GaveUp, Tab

Role = Callable[[Tab], Awaitable[None]]

MOVES_TO_GATHER = 10
EVENT = {"title": "Load test", "pace": "live", "deals": 3, "pause": 5, "time_limit": 300}
RUSH_SECONDS = 10
# A midnight further off than this is not waited for.
LONGEST_WAIT_SECONDS = 300


async def visit(site: Site, role: Role) -> bool:
    """Make one first visit, in a new browser. False if a failure ended it."""
    with closing(Tab(site)) as tab, suppress(GaveUp):
        await role(tab)
        return True
    return False


async def racer(tab: Tab) -> None:
    lobbies = tab.site.lobbies
    await (pages.join_race(tab, lobbies.popleft()) if lobbies else pages.host_race(tab))


async def watcher(tab: Tab) -> None:
    """With no race to watch, they look at the home page."""
    races = tab.site.races
    await (pages.watch(tab, random.choice(races)) if races else pages.home(tab))


async def entrant(tab: Tab) -> None:
    """They enter the event that is gathering, or one that is made for them."""
    site = tab.site
    async with site.organising:
        if site.event is None:
            gathering = max(1, MOVES_TO_GATHER * site.think)
            site.event = await organise(site, gathering, EVENT)
            asyncio.get_running_loop().call_later(gathering, setattr, site, "event", None)
    await pages.enter_event(tab, site.event)


async def midnight_player(tab: Tab) -> None:
    """They wait for the new day, and start its deal in the first seconds."""
    await tab.connect()
    wait = tab.seconds_until((await tab.call("GET", "/api/daily"))["ends_at"])
    if wait < LONGEST_WAIT_SECONDS:
        await asyncio.sleep(wait + random.uniform(0, RUSH_SECONDS))
    await pages.daily(tab)


async def organise(site: Site, seconds: float, terms: dict[str, object]) -> str:
    """Make an event that starts after this long, with a host who does not play."""
    host = Tab(site)
    try:
        await host.sign_up()
        await host.connect()
        starts_at = round(1000 * (seconds - host.seconds_until(0)))
        wanted = terms | {"starts_at": starts_at, "listed": True, "bots": True}
        return str((await host.call("POST", "/api/events", wanted))["event"])
    finally:
        host.close()


# The share of each in a mixed crowd.
MIX: dict[Role, int] = {
    pages.daily: 5,
    racer: 4,
    entrant: 3,
    watcher: 2,
    pages.duel: 1,
    pages.home: 1,
}
