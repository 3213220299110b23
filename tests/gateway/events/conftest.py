"""A site whose clock the tests move, and whose ended games leave Redis at once."""

import asyncio
import itertools
from contextlib import AsyncExitStack
from dataclasses import dataclass

import pytest_asyncio

from cellrace_store.clock import DAY, Clock
from cellrace_store.lifetimes import Lifetimes
from loadtests.support.processes import RedisServer
from tests.support.lines import winning_line
from tests.support.services import Services, eventually, services
from tests.support.sockets import call, greeted_socket


@dataclass
class Venue:
    site: Services
    sockets: AsyncExitStack
    ways: itertools.cycle

    async def connect(self, name=None, bot=False, **options):
        url, codec = next(self.ways)
        player = {"name": name, "bot": bot}
        socket = greeted_socket(url, codec=codec, player=player, **options)
        return await self.sockets.enter_async_context(socket)

    async def http(self, route, who=None, **options):
        method, path = route.split()
        return await call(next(self.ways)[0], method, path, who and who.token, **options)

    async def json(self, route, who=None, **options):
        response = await self.http(route, who, **options)
        assert response.is_success, response.text
        return response.json()

    async def code(self, route, who=None, **options):
        return (await self.http(route, who, **options)).json().get("code")

    async def event(self, host, entrants=(), **terms):
        """The path of a new event, which the entrants have entered."""
        if terms.get("pace") == "open":
            terms.setdefault("ends_at", self.site.clock.now() + DAY)
        body = {"title": "Friday", "pace": "live", "deals": [1, 617], "delay": 0} | terms
        event = (await self.json("POST /api/events", host, json=body))["event"]
        for entrant in entrants:
            await self.json(f"POST /api/events/{event}/entry", entrant)
        return event

    async def deal(self, event, *entrants):
        """In a pause: get each entrant's room, let the round start, and return those in play."""
        waiting = [await entrant.ask("next", event=event) for entrant in entrants]
        assert {room.get("phase") for room in waiting} == {"countdown"}, waiting
        self.site.set_time(waiting[0]["starts_at"])
        dealt = zip(entrants, waiting, strict=True)
        rooms = await asyncio.gather(
            *(each.next("room", room=room["room"], phase="playing") for each, room in dealt)
        )
        # The clock has jumped over their gateways' reports, so they would count as gone.
        for entrant in entrants:
            await entrant.ask("next", event=event)
        return rooms

    async def win(self, entrant, room):
        await entrant.play(room["room"], winning_line(room["deal"]))

    async def archived(self, *subjects):
        """Wait until these logs have left Redis. A late command can bring one back for 30 s."""

        async def have_left():
            return not any([await self.site.store.logs.live(each) for each in subjects])

        await eventually(have_left, 90)

    async def until(self, route, condition, who=None):
        async def answer():
            found = await self.json(route, who)
            return condition(found) and found

        return await eventually(answer)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def moving_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("events")
    morning = Clock().now() // DAY * DAY + DAY // 4
    with RedisServer(folder) as redis:
        async with services(redis.url, 2, 2, morning, lifetimes=Lifetimes(linger=0)) as site:
            yield site


@pytest_asyncio.fixture(loop_scope="module")
async def venue(moving_site):
    async with AsyncExitStack() as sockets:
        ways = itertools.cycle(zip(moving_site.urls, ["json", "msgpack"], strict=True))
        yield Venue(moving_site, sockets, ways)
