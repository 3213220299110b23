"""Games and races played through the Python client, for pages that only show them."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

from cellrace_client import Client
from tests.browser.pages import PATIENCE_SECONDS, sign_in
from tests.support.services import eventually
from tests.support.sockets import call


def frame(page, seat):
    return page.locator(f'.frame[data-seat="{seat}"]')


def seat(page, index):
    return page.locator(f'[data-seat="{index}"]')


def step(page, rank):
    return page.locator(f'.podium [data-rank="{rank}"]')


async def get_ready(*pages):
    for page in pages:
        await page.get_by_role("button", name="Ready", exact=True).click()


async def page_of(visit, client, path, **options):
    """A page that plays as this client's player."""
    page = await visit(**options)
    await sign_in(page, {"id": client.player.id, "name": client.player.name, "token": client.token})
    await page.goto(path)
    return page


def scrubber(page):
    return page.get_by_role("slider")


async def hold_clock(page):
    """From now on the page's time passes only by `page.clock.run_for`."""
    await page.clock.pause_at(await page.evaluate("Date.now() / 1000 + 60"))


async def room_on(server, room):
    return (await call(server.url, "GET", f"/api/rooms/{room}")).raise_for_status().json()


async def rating_changes(server, room):
    """By player id, once the race has been rated."""

    async def changes():
        answer = await call(server.url, "GET", f"/api/rooms/{room}/ratings")
        return answer.raise_for_status().json()["changes"]

    return {change["player"]: change for change in await eventually(changes, PATIENCE_SECONDS)}


async def ended_game(server, deal, commands, name=None, **options):
    async with Client(server.url, name=name) as client:
        room = await client.create(deal=deal, **options)
        for command in commands:
            await room.play(command)
        await room.ended()
    return room.id


class Race:
    """`views` has each racer's own view of the room."""

    def __init__(self, clients, views):
        self.clients = clients
        self.views = views
        self.room = views[0].id

    @property
    def deal(self):
        return self.views[0].state.deal

    async def ready(self):
        for view in self.views:
            await view.ready()

    async def start(self):
        await self.ready()
        await self.started()

    async def started(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            for view in self.views:
                await view.started()

    async def play(self, racer, commands):
        for command in commands:
            await self.views[racer].play(command)

    async def rematch(self):
        return Race(self.clients, [await view.rematch() for view in self.views])


@asynccontextmanager
async def _connected(server, names):
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(Client(server.url, name=name)) for name in names]


@asynccontextmanager
async def race_of(server, names, **options):
    """A lobby with these players in its seats, in this order."""
    async with _connected(server, names) as clients:
        host = await clients[0].create("race", **options)
        yield Race(clients, [host, *[await guest.join(host.id) for guest in clients[1:]]])


@asynccontextmanager
async def quick_match(server, names):
    async with _connected(server, names) as clients:
        async with asyncio.timeout(PATIENCE_SECONDS):
            views = await asyncio.gather(*(client.match() for client in clients))
        yield Race(clients, views)
