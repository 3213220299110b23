import asyncio
import re

from playwright.async_api import expect

from cellrace_engine import Game, replay, translate
from tests.browser.games import ended_game, frame, hold_clock, race_of, room_on, scrubber
from tests.browser.pages import CLIPBOARD, PHONE, faults_of
from tests.browser.table import button, piles_of, piles_on
from tests.support.lines import winning_line
from tests.support.sockets import greeted_socket

MARKUP = "<b>x</b>"


def piles_after(commands):
    return piles_of(replay(617, "freecell", commands))


async def test_a_game_is_stepped_scrubbed_and_copied_and_shows_its_par(visit, server):
    commands = ["8a", "undo", *winning_line(617)]
    room = await ended_game(server, 617, commands, name=MARKUP)
    page = await visit(f"/replay/{room}", permissions=CLIPBOARD)
    await expect(frame(page, 0)).to_contain_text(MARKUP)
    assert await piles_on(page) == piles_of(Game(617))

    await button(page, "Next move").click()
    assert await piles_on(page) == piles_after(["8a"])
    spoken = f"Move 1 of {len(commands)}: queen of hearts to cell a"
    await expect(page.locator("[aria-live]", has_text=spoken)).to_be_attached()
    await expect(page.get_by_role("listitem").filter(has_text="cell a: queen")).to_be_attached()
    for key in "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft":
        await page.keyboard.press(key)
    assert await piles_on(page) == piles_after(commands[:3])
    await scrubber(page).fill("20")
    await page.keyboard.press("ArrowRight")
    assert await piles_on(page) == piles_after(commands[:21])

    await button(page, "RU").click()
    await expect(frame(page, 0)).to_contain_text("21 ход")
    assert await faults_of(page) == []
    await button(page, "EN").click()
    await button(page, "To the end").click()
    await expect(page.locator("[data-place=h] [data-card]")).to_have_count(52)

    await button(page, "Copy as text").click()
    await expect(page.get_by_text("Copied")).to_be_visible()
    assert translate(await page.evaluate("navigator.clipboard.readText()"), 617) == commands

    await page.get_by_role("link", name="Watch the solver’s line").click()
    await expect(page.get_by_role("heading", name="The solver’s line")).to_be_visible()
    await button(page, "To the end").click()
    await expect(page.locator("[data-place=h] [data-card]")).to_have_count(52)


async def test_a_race_replays_in_step_and_in_its_own_timing(visit, server):
    line = winning_line(617)
    async with race_of(server, ["Ann", "Bob"], deal=617) as race:
        await race.ready()
        page = await visit(color_scheme="dark")
        await race.started()
        await race.play(1, ["8a"])
        await race.play(0, line[:2])
        # The racers' thinking, which the replay must keep.
        await asyncio.sleep(0.4)
        await race.play(0, line[2:])
        await race.play(1, ["resign"])
    recorded = await room_on(server, race.room)
    resumed = recorded["seats"][0]["times"][2] - recorded["starts_at"]

    await page.clock.install()
    await page.goto(f"/replay/{race.room}?seat=1")
    await expect(frame(page, 1)).to_contain_class("enlarged")
    assert await faults_of(page) == []
    await hold_clock(page)
    await page.keyboard.press("Space")
    await page.clock.run_for(resumed - 50)
    await expect(frame(page, 0)).to_contain_text("2 moves")
    await expect(frame(page, 1).locator("[data-place=a] [data-card=QH]")).to_be_attached()

    await button(page, "Pause").click()
    await page.clock.run_for(10_000)
    await expect(scrubber(page)).to_have_value("3")
    await expect(frame(page, 0)).not_to_contain_text("Place")
    await page.get_by_label("Speed").select_option("8")
    await button(page, "Play").click()
    await page.clock.run_for((recorded["seats"][1]["times"][-1] - recorded["starts_at"]) // 8 + 10)
    await expect(frame(page, 0)).to_contain_text("Place 1100% · 52/52")
    await expect(frame(page, 1)).to_contain_text("Place 2")
    await expect(button(page, "Play")).to_be_visible()


async def test_a_running_game_shows_no_cards_and_todays_can_only_be_raced(visit, server):
    async with race_of(server, ["Ann"]) as race:
        page = await visit(f"/replay/{race.room}", viewport=PHONE)
        await expect(page.get_by_role("heading")).to_have_text("This game has not ended yet")
    room = await ended_game(server, "daily", ["resign"], name="Early bird")
    await page.goto(f"/review/{room}/0")
    await expect(page.get_by_role("heading")).to_contain_text("would give away today’s deal")
    await page.goto(f"/replay/{room}")
    await expect(page.get_by_role("heading", name="This is today’s deal")).to_be_visible()
    await expect(page.locator("[data-card]")).to_have_count(0)
    await page.get_by_role("link", name="Race this ghost").click()
    await expect(page).to_have_url(re.compile("/room/"))
    await expect(page.locator(".player", has_text="Early bird").first).to_contain_text("ghost")


async def test_a_solo_game_has_no_place_and_practice_on_it_is_labelled(visit, server):
    line = winning_line(617)
    room = await ended_game(server, 617, [*line[:30], "resign"])
    page = await visit(f"/replay/{room}")
    await button(page, "To the end").click()
    await expect(frame(page, 0)).to_contain_text("Resigned")
    await expect(page.locator("main")).not_to_contain_text("Place")
    progress = replay(617, "freecell", line[:30]).progress
    await expect(frame(page, 0).locator(".bar")).to_have_accessible_name(
        re.compile(f"{progress} ?%")
    )
    challenge = page.get_by_role("link", name="Make an event of this deal")
    await expect(challenge).to_have_attribute("href", f"/events?challenge={room}&seat=0")

    async with greeted_socket(server.url) as player:
        practice = await player.ask("create", mode="solo", position={"room": room, "seq": 30})
        await player.play(practice["room"], line[30:], first=31)
    for path in (f"/review/{practice['room']}/0", f"/replay/{practice['room']}"):
        await page.goto(path)
        await expect(page.get_by_text("Practice Taken up after move 30 of")).to_be_visible()
    await expect(scrubber(page)).to_have_value("30")
    await expect(challenge).to_have_count(0)


async def test_a_replay_and_a_review_say_when_history_is_unavailable(visit):
    page = await visit()
    problem = {"code": "unavailable", "message": "the archive is away", "reason": "history"}
    await page.route("**/api/rooms/*", lambda route: route.fulfill(status=503, json=problem))
    for path in ("/replay/0-222222222222", "/review/0-222222222222/0"):
        await page.goto(path)
        await expect(page.locator("main")).to_contain_text("Past games cannot be shown just now")


async def test_the_rules_give_five_pieces_of_strategy_and_end_at_the_guided_game(visit):
    page = await visit("/rules", viewport=PHONE, locale="ru-RU")
    await expect(page.locator(".strategy li")).to_have_count(5)
    assert await faults_of(page) == []
    await expect(page.locator("main a.primary")).to_have_attribute("href", "/learn")
