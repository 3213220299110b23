"""Whatever a page shows as played reaches the server, through outages, reloads and tabs."""

import random

import pytest
from playwright.async_api import expect

from cellrace_engine import replay
from tests.browser.pages import PATIENCE_SECONDS
from tests.browser.table import (
    button,
    dealt,
    keys_for,
    nothing_kept,
    piles_of,
    piles_on,
    stat,
    stored,
)
from tests.support.lines import winning_line
from tests.support.services import eventually
from tests.support.sockets import call

DEAL = 30
STEPS = ["move", "move", "move", "cut or mend", "cut or mend", "reload", "leave", "back", "tab"]


class Player:
    """Plays the winning line of one deal, in a browser that has the site's offline copy."""

    def __init__(self, page, network):
        self.page, self.network = page, network
        self.line = winning_line(DEAL)
        self.played = 0
        self.is_cut = False
        self.is_away = False

    @classmethod
    async def arrive(cls, visit, network):
        options = {"service_workers": "allow"}
        page = await visit("/rules", base_url=network.url, **options)
        await page.wait_for_function("() => navigator.serviceWorker.controller")
        return cls(page, network)

    def cut(self):
        self.network.cut()
        self.is_cut = True

    async def mend(self):
        self.network.mend()
        self.is_cut = False
        await self.page.evaluate("dispatchEvent(new Event('online'))")

    async def sees_the_game(self):
        game = replay(DEAL, "freecell", self.line[: self.played])
        await dealt(self.page)
        await expect(stat(self.page, "moves")).to_have_text(str(game.tally.moves))
        assert await piles_on(self.page) == piles_of(game)

    async def move(self, count):
        await self.back()
        before = keys_for(DEAL, self.line[: self.played])
        self.played = min(len(self.line), self.played + count)
        await self.page.keyboard.type(keys_for(DEAL, self.line[: self.played])[len(before) :])
        await self.sees_the_game()

    async def leave(self):
        if not self.is_away:
            await self.page.get_by_role("link", name="cellrace").click()
        self.is_away = True

    async def back(self):
        if self.is_away:
            await self.page.go_back()
        self.is_away = False
        await self.sees_the_game()

    async def other_tab(self, tabs):
        """Go on in a second tab, and leave the first open on the same game."""
        await self.back()
        if len(tabs) < 2:
            tabs.append(await self.page.context.new_page())
            await tabs[1].goto(self.page.url)
        self.page = tabs[tabs[0] is self.page]
        await self.sees_the_game()

    async def games_stored(self, server):
        """The commands of each of the player's games, once nothing waits in the browser."""
        await self.mend()
        await nothing_kept(self.page)
        token = await self.page.evaluate("JSON.parse(localStorage['cellrace.identity']).token")

        async def get(path):
            return (await call(server.url, "GET", f"/api{path}", token)).json()

        async def ended():
            return (await get("/me/games"))["games"]

        games = await eventually(ended, PATIENCE_SECONDS)
        assert (await get("/me"))["running"] == []
        return [(await get(f"/rooms/{game['room']}"))["seats"][0]["commands"] for game in games]


async def test_back_returns_offline_to_a_game_that_was_stored_meanwhile(visit, server, network):
    player = await Player.arrive(visit, network)
    player.cut()
    await player.page.goto(f"/deal/{DEAL}")
    await player.move(1)
    await player.leave()
    await player.mend()
    await nothing_kept(player.page)
    player.cut()
    await player.move(len(player.line))
    await expect(player.page.locator(".result")).to_contain_text("Kept on this device")
    assert await player.games_stored(server) == [player.line]


async def test_a_game_begun_online_is_offered_offline_with_its_undo(visit, network):
    player = await Player.arrive(visit, network)
    page = player.page
    await page.goto(f"/deal/{DEAL}")
    await player.move(2)
    await stored(page)
    player.cut()
    await page.goto("/")
    await page.get_by_role("link", name=f"Resume: Deal #{DEAL}, 2 moves").click()
    await player.sees_the_game()
    await page.keyboard.type("uu")
    assert await piles_on(page) == piles_of(replay(DEAL, "freecell", []))

    await page.keyboard.press("F3")
    await expect(button(page, "Deal the cards")).to_be_visible()
    await expect(page.get_by_label("Difficulty")).to_have_count(0)


async def walk(visit, server, network, seed):
    chance = random.Random(seed)
    player = await Player.arrive(visit, network)
    tabs = [player.page]
    if seed % 2:
        player.cut()
    await player.page.goto(f"/deal/{DEAL}")
    await player.move(1)
    for step in chance.choices(STEPS, k=30):
        print(step, "(cut)" * player.is_cut)
        if step == "move" and player.played < len(player.line) - 3:
            await player.move(chance.randint(1, 2))
        elif step == "cut or mend":
            await player.mend() if player.is_cut else player.cut()
        elif step == "reload":
            await player.page.reload()
        elif step == "leave":
            await player.leave()
        elif step == "back":
            await player.back()
        elif step == "tab":
            await player.other_tab(tabs)
    await player.move(len(player.line))
    assert await player.games_stored(server) == [player.line]


@pytest.mark.parametrize("seed", [1, 2])
async def test_a_random_walk_through_outages_stores_what_was_shown(visit, server, network, seed):
    await walk(visit, server, network, seed)
