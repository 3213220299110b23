"""Events played through bare sockets, for pages that only show them or take one part."""

from contextlib import AsyncExitStack

from playwright.async_api import expect

from tests.browser.pages import sign_in
from tests.support.lines import winning_line
from tests.support.sockets import call, greeted_socket


class Party(AsyncExitStack):
    """A host who does not play, and the guests who enter their event."""

    def __init__(self, server):
        super().__init__()
        self.server = server

    async def player(self, name):
        socket = greeted_socket(self.server.url, player={"name": name})
        player = await self.enter_async_context(socket)
        player.name = name
        return player

    async def make(self, **terms):
        self.host = await self.player("Hana")
        body = {"title": "Friday cards", "pace": "live", "deals": [1, 2], "pause": 3, "delay": 0}
        body |= terms
        made = await call(self.server.url, "POST", "/api/events", self.host.token, json=body)
        self.take(made.raise_for_status().json()["event"])

    def take(self, event):
        self.id, self.path = event, f"/event/{event}"

    async def ask(self, method, path="", who=None):
        route = f"/api/events/{self.id}{path}"
        answer = await call(self.server.url, method, route, who and who.token)
        return answer.raise_for_status().json()

    async def guest(self, name):
        guest = await self.player(name)
        await self.ask("POST", "/entry", guest)
        return guest

    async def start(self):
        await self.ask("POST", "/start", self.host)

    async def deal(self, guest):
        """The guest's next game, once it has its cards."""
        room = await guest.ask("next", event=self.id)
        assert room["t"] == "room", room
        if room["phase"] != "playing":
            room = await guest.next("room", room=room["room"], phase="playing")
        return room

    async def win(self, guest, room=None):
        room = room or await self.deal(guest)
        await guest.play(room["room"], winning_line(room["deal"]))
        return room

    async def resign(self, guest):
        await guest.play((await self.deal(guest))["room"], ["resign"])

    async def page(self, visit, who, path=None, **options):
        page = await visit(**options)
        await sign_in(page, {"id": who.id, "name": who.name, "token": who.token})
        await page.goto(path or self.path)
        return page


def isolated(name):
    """A name as the pages write it inside other text."""
    return f"\u2068{name}\u2069"


def status(page):
    return page.locator(".event-status")


def names_in_table(page):
    return page.locator(".event-results tbody .name")


async def confirm(page, name):
    await page.get_by_role("button", name=name).click()
    await page.get_by_role("dialog", name=name).get_by_role("button").last.click()
    await expect(page.get_by_role("dialog", name=name)).to_have_count(0)
