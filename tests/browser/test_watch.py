import asyncio
import re

import pytest
from playwright.async_api import expect

from cellrace_engine import replay
from cellrace_protocol.from_engine import tally_of
from tests.browser.events import Party, isolated
from tests.browser.games import ended_game, frame, race_of, scrubber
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
    screen = await visit()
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
    # The race is listed as soon as it is decided, and leads to its replay once it has ended.
    await shelf(listing, "recent").locator(f'a[href="/replay/{race.room}"]').click()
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


async def test_a_followed_race_is_judged_wound_back_reviewed_and_compared(visit, server):
    line = winning_line(617)
    async with race_of(server, ["Ann", "Bob"], deal=617, listed=True) as race:
        await race.ready()
        page = await visit(f"/player/{race.clients[1].player.id}")
        await race.started()
        # The viewer comes late, so this move and its position must be fetched.
        await race.play(1, ["83"])
        await page.get_by_role("link", name="Playing now").click()
        await expect(frame(page, 0)).to_contain_text(re.compile(r"about \d+ moves to go"))
        await race.play(1, ["undo", "3c", "8a"])
        await expect(frame(page, 1)).to_contain_text("lost: 2 undos back")
        await expect(frame(page, 0)).to_contain_text("Leads")

        await button(page, "Previous move").click()
        await expect(page.locator(".commentary")).to_contain_text("→ cell c, and now cannot win")
        await expect(page.locator(".curves .mark.danger")).to_have_count(1)
        await race.play(0, line[:5])
        await expect(scrubber(page)).to_have_attribute("max", "9")
        await expect(frame(page, 1)).to_contain_text("lost: 1 undo back")
        await expect(frame(page, 0)).to_contain_text("· 0 moves")
        assert await faults_of(page) == []
        await button(page, "Back to live").click()
        await expect(frame(page, 0)).to_contain_text("· 5 moves")
        await race.play(0, line[5:])
        await race.play(1, ["resign"])
    await expect(tv(page).get_by_role("status")).to_contain_text("wins")
    await button(page, "To the start").click()
    await expect(frame(page, 1)).to_contain_text("· 0 moves")

    await page.goto(f"/review/{race.room}/1")
    await expect(page.locator("[data-mark=lead]")).to_contain_text("Ann")
    await expect(page.locator(".where-decided .legend li")).to_have_text(["Bob", "Ann"])

    other = await ended_game(server, 1, ["resign"])
    await page.goto(f"/replay/{race.room}?seat=0&vs={other}:0")
    await expect(page.get_by_role("heading")).to_contain_text("not on the same deal")
    await page.goto(f"/replay/{race.room}?seat=0&vs={race.room}:1")
    await page.get_by_role("radio", name="By the move").check()
    await scrubber(page).fill("6")
    for seat in 0, 1:
        await expect(frame(page, seat)).to_contain_text("· 3 moves")
    await expect(frame(page, 1)).to_contain_text("lost: 1 undo back")
    await page.get_by_role("link", name="Back to the game").click()
    await button(page, "Compare with…").first.click()
    await page.get_by_role("link", name="The solver’s line", exact=True).click()
    await expect(frame(page, 1)).to_contain_text(re.compile(r"solver’s line.*about \d+ moves"))
    assert await faults_of(page) == []


async def test_two_pinned_boards_stay_from_round_to_round_and_go_to_the_projector(visit, server):
    async with Party(server) as party:
        await party.make()
        guests = [await party.guest(name) for name in ("Ann", "Bob", "Cara")]
        page = await visit(party.path)
        await party.start()
        await asyncio.gather(*map(party.deal, guests))
        for name in "Ann", "Bob", "Cara":
            await button(page, f"Watch {isolated(name)}").click()
        pins = f"pin={guests[1].id}&pin={guests[2].id}"
        await expect(page).to_have_url(f"{server.url}{party.path}?{pins}")
        link = page.get_by_role("link", name="Show them on the projector")
        screen = await visit(await link.get_attribute("href"))

        await party.ask("POST", "/rounds/1/end", party.host)
        rooms = await asyncio.gather(*map(party.deal, guests))
        await guests[2].play(rooms[2]["room"], ["1a"])
        for shown in page, screen:
            await expect(shown.locator(".frame .player")).to_have_text(["Bob", "Cara"])
            await expect(shown.locator(".frame [data-place=a] [data-card]")).to_have_count(1)
        await party.ask("POST", "/end", party.host)
    await button(page, "Round 2").click()
    await page.get_by_role("link", name="Compare the first and second").click()
    await expect(page.locator(".study .frame")).to_have_count(2)
