"""Events as their hosts, players and spectators have them."""

import asyncio
import re
import time

import httpx
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.events import Party, confirm, isolated, names_in_table, status
from tests.browser.games import ended_game
from tests.browser.pages import CLIPBOARD, PHONE, faults_of, loaded, set_hidden
from tests.browser.table import button, dealt, keys_for, line_for, stat, stored
from tests.support.lines import winning_line
from tests.support.sockets import call


@pytest_asyncio.fixture(loop_scope="session")
async def party(server):
    async with Party(server) as people:
        yield people


def in_an_hour():
    return int(time.time() * 1000) + 3_600_000


async def test_a_host_makes_an_event_and_a_guest_is_carried_to_the_standings(visit, party):
    party.host = await party.player("Hana")
    host = await party.page(visit, party.host, "/events", permissions=CLIPBOARD)
    await host.get_by_label("Title").fill("<b>Friday</b>")
    await host.get_by_text("More options").click()
    await host.get_by_label("Which deals").select_option("chosen")
    await host.get_by_label("Deal numbers").fill("#1, 2")
    assert await faults_of(host) == []
    await button(host, "Make the event").click()
    await expect(host.get_by_role("heading", level=1)).to_have_text("<b>Friday</b>")
    await expect(button(host, "Start now")).to_be_disabled()
    party.take(host.url.split("/")[-1])
    route = f"/api/events/{party.id}"
    await call(party.server.url, "PATCH", route, party.host.token, json={"pause": 3})

    guest = await visit(party.path, viewport=PHONE)
    await guest.get_by_label("What should the others call you?").fill("Gus")
    await guest.keyboard.press("Enter")
    await expect(host.locator(".event-entrants li")).to_have_text(["Gus"])
    rival = await party.guest("Rita")
    await button(host, "Start now").click()
    first = await party.deal(rival)
    await dealt(guest)
    await expect(guest.locator(".pack-line")).to_have_text("Place 1 of 2 · Round 1/2")
    line = winning_line(1)
    await rival.play(first["room"], line[:20])
    await expect(guest.locator(".pack-line")).to_contain_text("Place 2 of 2")
    await guest.reload()
    await dealt(guest)
    await guest.keyboard.type(keys_for(1, line))
    await expect(status(guest)).to_contain_text("Round 1: you finished")
    await expect(status(guest)).to_contain_text(f"Still playing: {isolated('Rita')}.")
    await expect(guest.locator(".event-watching [data-card]")).to_have_count(52)
    await expect(guest.locator(".event-watching")).to_contain_text("Rita")

    await confirm(host, "End this round")
    await expect(stat(guest, "deal")).to_have_text("2")
    await confirm(host, "End the event")
    await expect(status(guest)).to_contain_text(re.compile(r"You are number 1 of 2\. Points:\s3"))
    await expect(host.locator(".podium .player")).to_have_text(["Gus", "Rita"])
    await button(host, "Copy standings").click()
    await expect(host.get_by_text("Copied")).to_be_visible()
    assert (await host.evaluate("navigator.clipboard.readText()")).split("\n") == [
        f"{isolated('<b>Friday</b>')} · final standings",
        f"1. {isolated('Gus')} — 3",
        f"2. {isolated('Rita')} — 1",
        party.server.url + party.path,
    ]
    await button(host, "Round 1").click()
    replay = host.get_by_role("link", name=f"Replay the game of {isolated('Rita')}")
    await expect(replay).to_have_attribute("href", f"/replay/{first['room']}")
    assert await faults_of(host) == []
    await host.get_by_role("link", name="Run it again").click()
    await expect(host.get_by_label("Title")).to_have_value("<b>Friday</b>")
    await expect(host.get_by_role("combobox", name="Deals")).to_have_value("2")


async def test_an_open_round_starts_only_on_a_press_and_every_tab_finds_it(visit, party):
    await party.make(pace="open", ends_at=in_an_hour(), time_limit=7200)
    await party.win(await party.guest("Early"))
    player = await party.guest("Pia")
    page = await party.page(visit, player)
    await expect(button(page, "Play round 1")).to_be_visible()
    await expect(status(page)).to_contain_text(re.compile(r"The event ends in (59:|1:00:)"))
    await page.reload()
    await expect(button(page, "Play round 1")).to_be_visible()
    assert (await party.ask("GET", "", player))["game"] is None
    await button(page, "Play round 1").click()
    await dealt(page)
    await expect(page.locator(".pack li")).to_contain_text(["You", "Early"])

    other = await page.context.new_page()
    await other.goto(f"/room/{(await party.ask('GET', '', player))['game']}")
    await dealt(other)
    assert other.url.endswith(party.path)
    await other.keyboard.type(keys_for(1, winning_line(1)))
    for tab in (page, other):
        await expect(button(tab, "Play round 2")).to_be_visible()
    assert (await party.ask("GET", "", player))["game"] is None


async def test_a_challenge_is_played_against_the_recorded_game(visit, server, party):
    room = await ended_game(server, 617, winning_line(617), name="Ada")
    page = await visit(f"/events?challenge={room}&seat=0", viewport=PHONE)
    await button(page, "Get the link").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("A FreeCell challenge")
    await expect(status(page).get_by_text(re.compile(r"Time to beat: 0:\d\d"))).to_be_visible()
    await expect(page.get_by_text("Ada")).to_have_count(0)
    await button(page, "Play").click()
    await expect(stat(page, "deal")).to_have_text("617")
    await confirm(page, "Resign")
    await expect(status(page)).to_contain_text("You did not beat it.")

    party.take(page.url.split("/")[-1])
    await party.win(await party.guest("Bo"))
    await expect(status(page)).to_contain_text(f"In the lead: {isolated('Bo')}")
    await expect(page.get_by_role("cell", name=re.compile(r"^0:\d\d$"))).to_be_visible()


async def test_joint_winners_share_the_podium_and_a_tie_break_is_shown(visit, party):
    await party.make(pace="open", ends_at=in_an_hour(), deals=[1])
    for name in ("Alex", "Alex", "Cy", "Di", "Ed"):
        await party.resign(await party.guest(name))
    await party.ask("POST", "/end", party.host)
    page = await visit(party.path, viewport=PHONE)
    await expect(page.locator('.podium [data-rank="1"] .player')).to_have_count(5)
    await expect(page.locator(".podium .name-tag")).to_have_count(2)

    await party.make(pace="open", ends_at=in_an_hour())
    ann, bo = await party.guest("Ann"), await party.guest("Bo")
    for winner, loser in ((ann, bo), (bo, ann)):
        await party.win(winner)
        await party.resign(loser)
    await page.goto(party.path)
    await expect(page.locator(".tie-break")).to_have_text([re.compile(r"^1 win in 0:\d\d")] * 2)
    await expect(page.locator(".tie-break").first).to_be_visible()


async def test_an_entrant_elsewhere_is_taken_to_the_round_unless_in_a_game(visit, party):
    await party.make()
    idler, player = await party.guest("Idler"), await party.guest("Player")
    reading = await party.page(visit, idler, "/rules")
    playing = await party.page(visit, player, "/deal/617")
    hidden = await party.page(visit, await party.guest("Hidden"), "/about")
    await dealt(playing)
    await loaded(hidden)
    await set_hidden(hidden, True)
    await party.start()
    await expect(hidden).to_have_title(re.compile("^▶ Round 1 of 2 ·"))
    assert hidden.url.endswith("/about")
    await expect(stat(reading, "deal")).to_have_text("1")
    assert reading.url.endswith(party.path)
    await expect(playing.locator(".summons")).to_contain_text("Friday cardsRound 1 of 2")
    await expect(stat(playing, "deal")).to_have_text("617")
    await playing.get_by_role("link", name="Go there").click()
    await expect(stat(playing, "deal")).to_have_text("1")

    # Someone who walks out of their round is reminded of it, but not pulled back.
    await reading.locator(".brand").click()
    await expect(reading.locator(".summons")).to_be_visible()
    assert reading.url == f"{party.server.url}/"

    await playing.keyboard.type(keys_for(1, winning_line(1)[:1]))
    await stored(playing)
    await playing.close()
    await reading.get_by_role("link", name="Go there").click()
    await confirm(reading, "Resign")
    wait = re.compile(rf"Waiting for {isolated('Player')} to reconnect: [01]:\d\d")
    await expect(status(reading)).to_contain_text(wait)


async def test_a_game_on_the_days_deal_ends_with_its_score_and_the_days_rank(visit, party):
    await party.make(deals="daily")
    page = await party.page(visit, await party.guest("Pia"))
    await party.start()
    await page.keyboard.type(keys_for(*await line_for(page)))
    await expect(status(page)).to_contain_text(re.compile(r"Score: 1\d{3} · Day’s rank \d+ of \d+"))


async def test_a_phones_first_visit_asks_for_the_event_only_on_the_socket(visit, party):
    await party.make()
    await party.guest("Early")
    page, asked = await visit(viewport=PHONE), []
    page.on("request", lambda request: asked.append(request.url))
    await page.goto(party.path)
    await expect(page.locator(".event-entrants li")).to_have_text(["Early"])
    await expect(status(page)).to_contain_text(f"it starts when {isolated('Hana')} says")
    # Only a page on loopback asks for the site, to offer the machine's address for its link.
    assert [url.split("/api/")[1] for url in asked if "/api/" in url] == ["cookie", "site"]
    await button(page, "QR code").click()
    await page.locator(".qr").scroll_into_view_if_needed()
    await expect(page.locator(".qr")).to_have_attribute("src", re.compile("^data:"))


async def test_boards_are_shown_only_when_asked_for_and_after_a_warning(visit, party):
    await party.make(listed=True, pause=3)
    quick, slow = await party.guest("Quick"), await party.guest("Slow")
    screen = await party.page(visit, party.host, f"{party.path}?screen")
    await expect(screen.locator(".projector-names li")).to_have_text(["Quick", "Slow"])
    await expect(screen.locator(".qr")).to_have_attribute("src", re.compile("^data:"))
    await party.start()
    room, _ = await asyncio.gather(party.deal(quick), party.deal(slow))
    await party.win(quick, room)
    await expect(screen.locator(".finishers li")).to_contain_text(["Quick"])
    await expect(screen.get_by_text("Still playing: 1 of 2")).to_be_visible()
    await expect(screen.locator("[data-card]")).to_have_count(0)
    assert (await party.ask("GET", "", party.host))["first_round"] == 1

    page = await visit("/tv")
    await expect(page.locator(".projector [data-card]")).to_have_count(52)
    page = await party.page(visit, await party.player("Late"))
    await button(page, f"Watch {isolated('Slow')}").click()
    await button(page, "Show the cards").click()
    await expect(page.locator(".event-watching [data-card]")).to_have_count(52)
    await button(page, "Enter").click()
    await expect(status(page)).to_contain_text("you can play from the next round")

    await party.ask("POST", "/rounds/1/end", party.host)
    await expect(screen.locator(".frame")).to_contain_text("Quick")
    await expect(stat(page, "deal")).to_have_text("2")
    await party.ask("POST", "/end", party.host)
    await expect(screen.locator(".podium .player").first).to_have_text("Quick")


async def test_a_hidden_tab_is_dealt_in_on_return_and_a_removed_player_is_told(visit, party):
    await party.make()
    player, other = await party.guest("Away"), await party.guest("Other")
    page = await party.page(visit, player)
    await expect(status(page)).to_contain_text("You are in")
    await set_hidden(page, True)
    await party.start()
    await party.deal(other)
    await expect(page).to_have_title(re.compile("^▶ Round 1 of 2 ·"))
    assert (await party.ask("GET", "", player))["game"] is None
    await set_hidden(page, False)
    await dealt(page)
    await stored(page)
    host = await party.page(visit, party.host)
    await button(host, "Standings").click()
    await confirm(host, f"Remove {isolated('Away')}")
    await expect(status(page)).to_contain_text("The host has removed you from this event.")
    await expect(names_in_table(host)).to_have_text(["Other"])


async def test_a_set_time_is_local_and_a_crowd_is_listed_on_request(visit, party):
    party.host = await party.player("Hana")
    host = await party.page(visit, party.host, "/events", timezone_id="Asia/Tokyo")
    await host.get_by_role("radio", name="At a set time").check()
    await button(host, "Make the event").click()
    await expect(status(host)).to_contain_text("19:00")
    party.take(host.url.split("/")[-1])
    await button(host, "Edit").click()
    await host.get_by_label("Title").fill("Evening")
    await button(host, "Save").click()
    async with httpx.AsyncClient(base_url=party.server.url, trust_env=False, timeout=20) as http:

        async def enter():
            token = (await http.post("/api/players", json={})).json()["token"]
            headers = {"Authorization": f"Bearer {token}"}
            await http.post(f"/api/events/{party.id}/entry", headers=headers)

        for _ in range(11):
            await asyncio.gather(*(enter() for _ in range(10)))
    page = await visit(party.path, timezone_id="Europe/Moscow", locale="ru-RU")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Evening")
    await expect(status(page)).to_contain_text("13:00")
    await expect(page.get_by_role("link", name="В календарь")).to_be_visible()
    await expect(page.locator(".event-entrants li")).to_have_count(10)
    await button(page, "Показать всех").click()
    await expect(page.locator(".event-entrants li")).to_have_count(50)
    await confirm(host, "Cancel the event")
    await expect(status(page)).to_have_text("Турнир отменён", use_inner_text=True)
