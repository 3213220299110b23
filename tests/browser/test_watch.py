import re

import pytest
from playwright.async_api import expect

from cellrace_engine import replay
from cellrace_protocol.from_engine import tally_of
from tests.browser.games import frame, race_of
from tests.browser.pages import PHONE, faults_of
from tests.browser.table import button
from tests.support.lines import winning_line
from tests.support.stack import serve

MARKUP = "<b>x</b>"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """These pages show every listed room, so they get a server that no other test has used."""
    with serve(tmp_path_factory.mktemp("watched")) as running:
        yield running


def shelf(page, name):
    return page.locator(f"[data-shelf={name}]")


def tv(page):
    return page.locator(".tv")


async def test_the_watch_page_and_the_tv_follow_a_race_from_lobby_to_replay(visit, server):
    listing = await visit("/watch", locale="ru", viewport=PHONE, color_scheme="dark")
    await expect(tv(listing)).to_contain_text("Гонка ботов")
    await button(listing, "Пауза").click()
    screen = await visit(reduced_motion="reduce")
    await screen.clock.install()
    await screen.goto("/tv")
    await expect(frame(screen, 1).locator(".badge")).to_have_text("bot")
    await screen.clock.run_for(1500)
    await expect(tv(screen)).to_contain_text(re.compile(r"· [1-9]\d* move"))

    line = winning_line(617)
    async with race_of(server, [MARKUP, "Bob"], deal=617, seats=4, listed=True) as race:
        await expect(shelf(listing, "lobbies")).to_contain_text("2 свободных места")
        await race.ready()
        assert await faults_of(listing) == []
        await expect(tv(screen)).to_have_attribute("data-room", race.room)
        await race.started()
        await race.play(1, ["8a"])
        await race.play(0, line[:-1])
        await expect(frame(screen, 1).locator("[data-place=a] [data-card=QH]")).to_be_attached()
        await expect(tv(screen)).to_contain_text("1 watching")
        await button(screen, f"Enlarge the board of {MARKUP}").click()
        await expect(frame(screen, 0)).to_contain_class("enlarged")
        assert await faults_of(screen) == []

        progress = tally_of(replay(617, "freecell", line[:-1])).progress
        live = shelf(listing, "live").get_by_role("link")
        await expect(live).to_contain_text(f"{MARKUP}{progress}%Bob")
        await expect(live).to_have_attribute("href", f"/room/{race.room}?watch")
        await expect(tv(listing)).to_have_count(0)
        await race.play(0, line[-1:])
        await race.play(1, ["resign"])

    await expect(tv(screen).get_by_role("status")).to_have_text(re.compile(f"{MARKUP}.? wins"))
    await screen.clock.fast_forward(6000)
    await expect(tv(screen)).to_have_attribute("data-programme", "exhibition")
    await shelf(listing, "recent").get_by_role("link").click()
    await expect(listing.get_by_role("heading", name="Повтор")).to_be_visible()
    assert await screen.evaluate("localStorage['cellrace.identity']") is None


async def test_an_overlay_has_no_chrome_and_follows_its_room_into_the_rematch(visit, server):
    async with race_of(server, ["Ann", "Bob"], deal=617, spectators="progress") as race:
        await race.ready()
        page = await visit(color_scheme="dark")
        await page.clock.install()
        await page.goto(f"/tv?overlay&room={race.room}")
        await race.started()
        line = winning_line(617)[:-1]
        await race.play(0, line)
        await expect(frame(page, 0)).to_contain_text(f"{len(line)} moves")
        await expect(tv(page)).to_contain_text("cards hidden")
        await expect(page.locator("[data-card]")).to_have_count(0)
        await expect(page.locator(":is(a, button, .site-header):visible")).to_have_count(0)
        await expect(page.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        await expect(page.locator("html")).to_have_css("color-scheme", "normal")

        for racer in 0, 1:
            await race.play(racer, ["resign"])
        await expect(tv(page)).to_contain_text("wins")
        rematch = await race.rematch()
        await page.clock.fast_forward(6000)
        await expect(tv(page)).to_have_attribute("data-room", rematch.room)
        await expect(tv(page)).to_contain_text("Waiting for the racers")
        for view in rematch.views:
            await view.leave()
