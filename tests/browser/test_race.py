import asyncio
import re

from playwright.async_api import expect

from cellrace_client import Client
from cellrace_engine import replay
from cellrace_protocol.from_engine import tally_of
from tests.browser.games import frame, get_ready, page_of, quick_match, race_of, seat, step
from tests.browser.pages import (
    PATIENCE_SECONDS,
    PHONE,
    PHONE_ON_ITS_SIDE,
    faults_of,
    set_hidden,
    visit_as,
)
from tests.browser.table import button, dealt, keys_for, line_for, resign, room_of, stat, win
from tests.support.sockets import call

MARKUP = "<b>x</b>"
# The page freezes as it leaves for the next room, for longer than a room is kept without a page.
STALL_AFTER_NAVIGATING = """() => {
    history.replaceState = (...address) => {
        delete history.replaceState;
        history.replaceState(...address);
        setTimeout(() => {
            for (const end = performance.now() + 1200; performance.now() < end; );
        });
    };
}"""


async def resign_to(page, place):
    await button(page, "Resign").click()
    await page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    await expect(page.locator(".result h2")).to_have_text(f"Place {place}")


async def test_two_race_todays_deal_a_third_watches_and_the_leaderboard_shows_it(visit, server):
    host = await visit_as(visit, server, MARKUP, "/race")
    await host.get_by_role("radio", name="Today’s deal").check()
    await button(host, "Create the race").click()
    link = await host.get_by_label("Send this link").input_value()
    guest = await visit(link)
    await expect(seat(guest, 0)).to_contain_text(MARKUP)
    await expect(seat(host, 1)).to_be_visible()
    watcher = await visit(link)
    await expect(watcher.get_by_text("Every seat is taken. You are watching")).to_be_visible()
    assert await faults_of(host) == []

    await get_ready(host, guest)
    deal, line = await line_for(host)
    await expect(stat(guest, "deal")).to_have_text(str(deal))
    await expect(watcher.get_by_text("the boards are hidden")).to_be_visible()
    await expect(watcher.locator("[data-card], [data-stat=deal]")).to_have_count(0)
    await button(watcher, "Show the boards").click()
    warning = watcher.get_by_role("dialog", name="Give up today’s ranked attempt?")
    await warning.get_by_role("button", name="Show the boards").click()
    await expect(watcher.locator("[data-card]")).to_have_count(104)

    keys = keys_for(deal, line)
    most = keys_for(deal, line[:-1])
    await host.keyboard.type(most)
    tally = tally_of(replay(deal, "freecell", line[:-1]))
    figures = [f"{tally.progress}%", f"{tally.home}/52", f"{tally.moves} moves"]
    await expect(seat(guest, 0)).to_contain_text("".join(figures))
    await expect(seat(guest, 0).get_by_role("img")).to_have_accessible_name(
        f"Progress: {figures[0]}"
    )
    await expect(seat(watcher, 0)).to_contain_text(" · ".join(figures[1:]) + "about 1 move to go")
    await expect(guest.locator("[data-card]")).to_have_count(52)
    assert await faults_of(guest) == []
    assert await faults_of(watcher) == []

    await host.keyboard.type(keys[len(most) :])
    await expect(frame(watcher, 0).locator("[data-place=h] [data-card]")).to_have_count(52)
    await expect(frame(host, 1).locator("[data-card]")).to_have_count(52)
    await win(guest)
    await expect(guest.locator(".result h2")).to_have_text("Place 2")
    for page in host, guest, watcher:
        await expect(step(page, 1)).to_contain_text(MARKUP)

    await host.get_by_role("link", name="Leaderboard").click()
    own = host.locator(".leaderboard .you")
    await expect(own).to_contain_text(MARKUP)
    await expect(own).to_contain_text(str(replay(deal, "freecell", line).tally.score))
    await guest.get_by_role("link", name="Leaderboard").click()
    await expect(guest.locator(".leaderboard .you .rank")).to_be_visible()


async def test_a_quick_match_leads_to_a_podium_and_a_rematch_with_its_spectator(visit, server):
    ann = await visit_as(visit, server, "Ann", "/race?quick")
    await button(ann, "Keep waiting").click()
    bob = await visit_as(visit, server, "Bob", "/race?quick")
    await ann.wait_for_url("**/room/*")
    first_link = ann.url
    watcher = await visit(first_link)
    await dealt(bob)
    await expect(watcher.locator("[data-card]")).to_have_count(104)
    await expect(ann.get_by_text("1 watching")).to_be_visible()

    await button(bob, "React").click()
    await button(bob, "Good luck!").click()
    await expect(ann.locator(".race-news")).to_contain_text(re.compile("Bob.: Good luck!"))

    await win(ann)
    await expect(step(ann, 1)).to_contain_text(re.compile(r"Ann.*\d+ \+\d+"))
    # A spectator who stays is 20 s behind, and one who comes to a decided race is not.
    await watcher.reload()
    await expect(step(watcher, 2)).to_contain_text(re.compile(r"Bob.*still playing\d+ −\d+"))
    await expect(bob.locator(".rival.own")).to_contain_text("Place 2")
    await resign_to(bob, place=2)
    await expect(step(watcher, 2)).to_contain_text("/52")
    await expect(ann.locator(".chart .line")).to_have_count(2)
    assert await faults_of(ann) == []

    await button(bob, "More").click()
    await button(bob, "Rematch on a chosen deal").click()
    await ann.evaluate(STALL_AFTER_NAVIGATING)
    await button(ann, "Rematch").click()
    await expect(bob.get_by_role("dialog")).to_have_count(0)
    await expect(button(bob, "Rematch on a chosen deal")).to_be_hidden()
    await expect(bob.get_by_text(re.compile("Waiting for a rematch: .Ann"))).to_be_visible()
    await button(bob, "Rematch").click()
    await expect(watcher.locator(".lobby .series")).to_contain_text("Ann 1Bob 0")
    await get_ready(ann, bob)
    await dealt(ann)
    await expect(watcher.locator("[data-card]")).to_have_count(104)
    assert room_of(watcher) == room_of(ann) == room_of(bob)

    await watcher.goto(f"{first_link}?overlay")
    await expect(watcher.locator("[data-card]")).to_have_count(104)
    await expect(watcher.locator(".site-header")).to_be_hidden()
    await watcher.evaluate("document.documentElement.dataset.theme = 'dark'")
    await expect(watcher.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    await expect(watcher.locator("html")).to_have_css("color-scheme", "normal")
    assert room_of(watcher) == room_of(ann) != first_link.split("/")[-1]


async def test_the_hosts_options_hold_and_a_rival_is_followed_or_removed(visit, server):
    host = await visit_as(visit, server, "Ann", "/race")
    await host.get_by_role("radio", name="By number").check()
    await host.get_by_label("Deal number").fill("1")
    await host.get_by_label("Seats").select_option("3")
    await host.get_by_label("Time limit").select_option("300")
    await host.get_by_role("radio", name="Progress only").check()
    await button(host, "Create the race").click()
    await expect(host.get_by_text("2 free seats")).to_be_visible()

    pest = await visit_as(visit, server, "Pest", host.url)
    await expect(seat(host, 1)).to_contain_text("Pest")
    rival = await visit_as(visit, server, "Bob", host.url)
    await expect(seat(host, 2)).to_contain_text("Bob")
    await button(host, "Remove Pest").dblclick()
    await host.keyboard.press("Escape")
    await expect(host.locator(".seats [data-seat]")).to_have_count(3)
    await button(host, "Remove Pest").click()
    await host.get_by_role("dialog").get_by_role("button", name="Remove").click()
    await expect(pest.get_by_text("The host has removed you from this race")).to_be_visible()
    await expect(button(pest, "Take a seat")).to_have_count(0)

    place = await button(host, "Ready").bounding_box()
    await get_ready(rival)
    await expect(button(host, "Start with 2 players")).to_be_enabled()
    assert await button(host, "Ready").bounding_box() == place
    await button(host, "Start with 2 players").click()
    await dealt(rival)
    await expect(stat(host, "deal")).to_have_text("1")
    await expect(host.get_by_role("timer")).to_have_text(re.compile(r"^(5:00|4:\d\d)$"))
    await expect(button(host, "Hint")).to_be_hidden()

    await rival.keyboard.type("6a6b")
    await expect(host.locator(".race-news")).to_have_text(re.compile("Bob. takes the lead"))
    await expect(seat(pest, 1)).to_contain_text("3/52")
    await expect(pest.locator("[data-card]")).to_have_count(0)
    await rival.close()
    await expect(seat(host, 1)).to_contain_text("offline")


async def test_a_lone_player_is_offered_a_bot_after_a_duel(visit):
    page = await visit("/race?quick")
    await button(page, "Keep waiting").click()
    await expect(page.locator(".match-offer .button")).to_have_text(["Start a duel", "Race a bot"])
    assert await faults_of(page) == []
    await button(page, "Race a bot").click()
    await dealt(page)
    await expect(seat(page, 1).locator(".rival-name .badge")).to_have_text("bot")
    await resign_to(page, place=2)
    await expect(step(page, 1)).to_contain_text("Steady bot")


async def test_a_daily_match_whose_partner_leaves_looks_again(visit, server):
    page = await visit("/race?quick=daily")
    await expect(button(page, "Race a bot")).to_be_visible()
    async with Client(server.url) as partner:
        async with asyncio.timeout(PATIENCE_SECONDS):
            lobby = await partner.match("daily")
            await lobby.until(lambda state: any(seat.ready for seat in state.seats))
        await lobby.leave()
        await expect(page.locator(".toasts")).to_contain_text("The match did not start")
    await expect(
        page.get_by_role("heading", name="Looking for a rival on today’s deal…", exact=True)
    ).to_be_visible()
    seconds = int((await page.get_by_role("timer").text_content()).split(":")[1])
    assert seconds >= 2, "the search counts from the first press"
    await button(page, "Race a bot").click()
    await expect(page.get_by_text("Ranked", exact=True)).to_be_visible()


async def test_an_ended_game_is_raced_as_a_labelled_ghost(visit, server):
    friend = await dealt(await visit_as(visit, server, "Early bird", "/deal/1"))
    await friend.keyboard.type("6a6b")
    await resign(friend)
    page = await visit(f"/race?ghost={room_of(friend)}&seat=0")
    await get_ready(page)
    await expect(stat(page, "deal")).to_have_text("1")
    await expect(seat(page, 1)).to_contain_text("Early birdghost")
    await expect(seat(page, 1)).to_contain_text("3/52")


async def test_a_search_pauses_in_a_hidden_tab_and_ties_up_nobody(visit, server):
    page = await visit()
    async with page.expect_websocket() as opened:
        await page.goto("/race?quick")
    link = await opened.value
    await button(page, "Keep waiting").click()
    async with link.expect_event("framereceived", lambda got: "unmatched" in got):
        await set_hidden(page, True)
    await expect(page).to_have_title(re.compile("^The search is paused"))

    async with quick_match(server, ["Ann", "Bob"]) as race:
        assert race.views[0].id == race.views[1].id
    await set_hidden(page, False)
    async with Client(server.url) as partner, asyncio.timeout(PATIENCE_SECONDS):
        await (await partner.match()).ready()
        await dealt(page)


async def test_a_phone_shows_its_own_progress_among_eight_and_joint_winners_alike(visit, server):
    async with race_of(server, [f"Racer {n}" for n in range(8)], seats=8, deal=1) as race:
        await race.start()
        page = await page_of(visit, race.clients[7], f"/room/{race.room}", viewport=PHONE)
        for size in PHONE_ON_ITS_SIDE, PHONE:
            await page.set_viewport_size(size)
            await expect(page.locator(".rival.own .bar")).to_be_in_viewport()
        for racer in range(8):
            await race.play(racer, ["6a", "6b", "resign"] if racer < 5 else ["resign"])
        await expect(page.locator('.podium .listed[data-rank="1"]')).to_have_count(5)


async def test_a_race_shows_renames_and_deletions_and_names_bots_in_russian(visit, server):
    async with race_of(server, ["Ann", "Bob"], seats=3, deal=617, bot="swift") as race:
        await race.start()
        page = await visit(f"/room/{race.room}", locale="ru")
        await expect(page.locator(".late")).to_contain_text("Эта гонка уже началась")
        await expect(frame(page, 1)).to_contain_text("Быстрый бот")
        await race.clients[0].http("PATCH", "/api/me", {"name": "Anna"})
        await expect(frame(page, 0)).to_contain_text("Anna")
        await call(server.url, "DELETE", "/api/me", race.clients[1].token)
        await expect(frame(page, 2)).to_contain_text("удалённый игрок")
        await race.play(0, ["resign"])
    await expect(page.locator(".podium")).to_contain_text("удалённый игрок")
    await expect(page.locator(".podium a")).to_have_text(["Anna"])
