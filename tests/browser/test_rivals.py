"""Finding a rival, now or later, on a site where nobody else is about."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from cellrace_client import Client
from tests.browser.pages import (
    PATIENCE_SECONDS,
    PHONE,
    faults_of,
    new_player,
    set_hidden,
    sign_in,
    visit_as,
)
from tests.browser.table import button, dealt, keys_for, line_for, resign, room_of, stat, stored
from tests.support.services import eventually
from tests.support.sockets import call
from tests.support.stack import serve

RECORD_NOTIFICATIONS = """
    window.notified = [];
    window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title, { body }) { notified.push(body); }
        close() { notified.push("closed"); }
    };
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("rivals")) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


async def come_back(visit, player, path="/", **options):
    page = await visit(**options)
    await sign_in(page, player)
    await page.goto(path)
    return page


async def win(page):
    await page.keyboard.type(keys_for(*await line_for(page)))
    await expect(heading(page)).to_be_visible()


async def give_up(page):
    await dealt(page)
    await button(page, "Resign").click()
    await page.get_by_role("dialog").get_by_role("button", name="Resign").click()


async def until_seeks(server, count):
    async def has_count():
        return len((await call(server.url, "GET", "/api/seeks")).json()["seeks"]) == count

    await eventually(has_count, PATIENCE_SECONDS)


def heading(page):
    return page.locator(".duel h1")


async def test_one_press_gives_a_lone_visitor_a_rated_race_that_the_next_one_finishes(visit):
    first = await visit("/", viewport=PHONE)
    await first.get_by_role("link", name="Race someone").click()
    await expect(button(first, "Race a bot")).to_be_visible()
    await dealt(first)
    await first.reload()
    await dealt(first)
    await win(first)
    await expect(heading(first)).to_have_text("Waiting for a rival")
    await expect(first.locator(".duel")).to_contain_text(re.compile("Rated.*can take it, until"))
    assert await faults_of(first) == []

    onlooker = await visit(first.url)
    await expect(heading(onlooker)).to_have_text("Not decided yet")
    await expect(onlooker.locator(".duel")).not_to_contain_text(re.compile("Deal #|moves"))

    second = await visit("/race?quick")
    await button(second, "Start a duel").click()
    await expect(second.locator('.rival[data-seat="1"]')).to_contain_text("ghost")
    await give_up(second)
    await expect(second.locator(".race-figures")).to_contain_text(re.compile(r"−\d+.*0–1"))
    await expect(heading(first)).to_have_text("You won")
    await expect(first.locator(".race-figures")).to_contain_text(re.compile(r"\+\d+.*1–0"))
    await expect(first.locator(".result .button")).to_have_text(
        ["Rematch", "New rival", "Review", "More"]
    )
    await expect(heading(onlooker)).to_contain_text("won")
    await first.get_by_role("link", name="Review").click()
    await expect(first.locator("[data-card]")).to_have_count(52)


async def test_two_who_are_never_online_together_keep_up_a_rivalry_with_no_link(visit, server):
    ann, bob = await new_player(server, "Ann"), await new_player(server, "Bob")
    page = await come_back(visit, ann, f"/player/{bob['id']}")
    await button(page, "Challenge").click()
    await button(page, "Play").click()
    await win(await dealt(page))
    await expect(page.locator(".duel")).to_contain_text(re.compile("Bob. has until"))
    await page.close()

    page = await come_back(visit, bob, viewport=PHONE)
    await expect(page.locator(".duel-news")).to_contain_text(re.compile("Your turn.*Ann"))
    assert await faults_of(page) == []
    await button(page, "Play").click()
    await give_up(page)
    await expect(heading(page)).to_have_text(re.compile("Ann. won"))
    await button(page, "Rematch").click()
    await button(page, "Play").click()
    await give_up(page)
    await expect(heading(page)).to_have_text(re.compile("Waiting for .Ann"))
    await page.close()

    page = await come_back(visit, ann)
    decided = page.locator(".duel-row[data-state=decided]")
    await expect(decided).to_contain_text(re.compile(r"Bob.*You won · \+\d+ · Your record: 1–0"))
    await expect(decided.get_by_role("button", name="Rematch")).to_be_visible()
    await button(page, "Dismiss").click()
    await expect(decided).to_have_count(0)
    await button(page, "Play").click()
    await win(await dealt(page))
    await expect(page.locator(".race-figures")).to_contain_text("2–0")

    await call(server.url, "DELETE", "/api/me", bob["token"])
    await expect(page.locator(".duel .list")).to_contain_text("deleted player")
    await expect(button(page, "Rematch")).to_have_count(0)


async def test_a_search_goes_on_through_a_solo_game_which_is_kept_when_a_rival_accepts(
    visit, server
):
    ann = await visit_as(visit, server, "Ann", "/race?quick")
    await button(ann, "Keep waiting").click()
    other_tab = await ann.context.new_page()
    await other_tab.goto("/rules")
    await ann.goto("/deal/1")
    await dealt(ann)
    await ann.keyboard.type("6a")
    await stored(ann)
    solo = room_of(ann)
    await expect(ann.locator(".own-search")).to_contain_text("Looking for a rival")

    bob = await visit("/about", viewport=PHONE)
    await expect(bob.locator(".seek")).to_contain_text("Ann 1500is looking for a race")
    await expect(other_tab.locator(".call")).to_have_count(0)
    assert await faults_of(bob) == []
    await button(bob, "Accept").click()
    await expect(ann.locator(".rivals")).to_be_visible()
    await give_up(ann)
    await give_up(bob)
    await expect(ann.locator(".race-figures")).to_contain_text(re.compile("Rating.*Your record"))
    await expect(ann.locator(".result .button")).to_have_text(
        ["Rematch", "Back to your game", "More"]
    )
    await ann.get_by_role("link", name="Back to your game").click()
    await expect(stat(ann, "moves")).to_have_text("1")
    assert room_of(ann) == solo
    await expect(ann.locator(".call")).to_have_count(0)


async def test_a_ranked_table_shows_no_seek_and_a_spent_attempt_none_for_today(visit, server):
    player = await dealt(await visit("/daily"))
    fresh = await visit("/ladder")
    async with Client(server.url, name="Ann") as ann, Client(server.url, name="Bob") as bob:
        daily, drawn = asyncio.create_task(ann.match("daily")), asyncio.create_task(bob.match())
        await until_seeks(server, 2)
        await expect(fresh.locator(".seek")).to_be_visible()
        await expect(player.locator(".seek")).to_have_count(0)
        await resign(player)
        await expect(player.locator(".seek")).to_contain_text("Bob")
        drawn.cancel()
        await expect(player.locator(".seek")).to_have_count(0)
        await expect(fresh.locator(".seek")).to_contain_text("today’s deal")
        await button(fresh, "Accept").click()
        async with asyncio.timeout(PATIENCE_SECONDS):
            await (await daily).ready()
        await expect(fresh.get_by_text("Ranked", exact=True)).to_be_visible()


async def test_a_challenge_is_live_for_a_rival_who_is_here_until_they_block_it(visit, server):
    ann, bob = await new_player(server, "Ann"), await new_player(server, "Bob")
    rival = await come_back(visit, bob, f"/player/{ann['id']}")
    page = await come_back(visit, ann, f"/player/{bob['id']}")
    await button(page, "Challenge").click()
    await expect(page.locator(".own-search")).to_contain_text("is online")
    await expect(rival.locator(".seek")).to_contain_text("challenges you")
    await button(rival, "Accept").click()
    await dealt(page)
    room = (await call(server.url, "GET", f"/api/rooms/{room_of(page)}")).json()
    assert room["rated"]
    assert (await call(server.url, "GET", "/api/duels", ann["token"])).json()["total"] == 0

    await rival.goto(f"/player/{ann['id']}")
    await button(rival, "Block").click()
    await rival.get_by_role("dialog").get_by_role("button", name="Block").click()
    await expect(button(rival, "Unblock")).to_be_visible()
    await page.goto(f"/player/{bob['id']}")
    await button(page, "Challenge").click()
    await expect(page.locator(".toasts")).to_contain_text("does not take your challenges")
    await expect(page.locator(".call")).to_have_count(0)


async def test_a_hidden_searcher_is_notified_of_a_rival_and_meets_them_on_returning(visit, server):
    page = await visit()
    await page.add_init_script(RECORD_NOTIFICATIONS)
    await page.goto("/race?quick")
    await button(page, "Keep waiting").click()
    await page.get_by_label("Notify me").check()
    await set_hidden(page, True)
    await until_seeks(server, 0)
    async with Client(server.url, name="Ann") as ann, asyncio.timeout(PATIENCE_SECONDS):
        paired = asyncio.create_task(ann.match())
        await eventually(lambda: page.evaluate("notified.length"))
        assert await page.evaluate("notified") == ["\u2068Ann\u2069 is looking for a race"]
        assert not paired.done()
        await set_hidden(page, False)
        await (await paired).ready()
        await dealt(page)
    assert await page.evaluate("notified.at(-1)") == "closed"


async def test_a_search_outlasts_a_cut_connection_but_not_its_players_absence(
    visit, server, network
):
    page = await visit(base_url=network.url)
    await page.goto("/race?quick")
    await button(page, "Keep waiting").click()
    await page.get_by_role("link", name="Ladder").click()
    await until_seeks(server, 1)
    network.cut()
    await expect(page.locator(".own-search")).to_contain_text("waits for a connection")
    await until_seeks(server, 0)
    network.mend()
    await until_seeks(server, 1)
    await page.evaluate("sessionStorage['cellrace.activeAt'] = Date.now() - 5 * 60_000")
    await set_hidden(page, True)
    await set_hidden(page, False)
    await expect(page.locator(".toasts")).to_contain_text("The search has stopped")
    await until_seeks(server, 0)
