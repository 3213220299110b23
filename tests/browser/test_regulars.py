"""What someone who plays every day expects of the table, and of its results."""

import asyncio
import json
import re
from datetime import date
from io import BytesIO

from PIL import Image
from playwright.async_api import expect

from cellrace_client import Client
from tests.browser.games import ended_game, page_of, room_on
from tests.browser.pages import (
    CLIPBOARD,
    PATIENCE_SECONDS,
    PHONE,
    PHONE_ON_ITS_SIDE,
    choose_setting,
    serious_violations,
)
from tests.browser.table import (
    OPENING,
    button,
    card,
    click,
    commands_on_server,
    dealt,
    expect_at,
    keys_for,
    message,
    middle_of,
    piles_on,
    place,
    resign,
    room_of,
    stat,
    stored,
    win,
)
from tests.support.lines import winning_line


def overlap(one, other):
    return all(
        one[start] < other[start] + other[length] and other[start] < one[start] + one[length]
        for start, length in (("x", "width"), ("y", "height"))
    )


async def marked(page, name):
    cards = page.locator(f".card.{name}")
    return set(await cards.evaluate_all("cards => cards.map((card) => card.dataset.card)"))


async def test_redo_and_right_click_are_ordinary_moves(visit, server):
    page = await dealt(await visit("/deal/1"))
    await page.keyboard.type(keys_for(1, OPENING) + "uu")
    await stored(page)
    await page.reload()
    await expect(button(page, "Redo")).to_be_enabled()
    await page.keyboard.press("Control+y")
    await button(page, "Redo").click()
    await expect(button(page, "Redo")).to_be_disabled()

    await page.mouse.click(*await middle_of(card(page, "9C")), button="right")
    await expect(message(page)).to_contain_text("nine of clubs is under other cards")
    [in_cell] = (await piles_on(page))["d"]
    await page.mouse.click(*await middle_of(card(page, in_cell)), button="right")
    await stored(page)
    commands = [*OPENING, "undo", "undo", *OPENING[-2:], "dh"]
    assert await commands_on_server(server, page) == commands


async def test_enter_twice_moves_the_whole_lit_run(visit):
    page = await dealt(await visit("/learn"))
    await page.keyboard.type("1a23")
    for key in "ArrowRight", "ArrowRight", "ArrowRight", "Enter", "Enter":
        await page.keyboard.press(key)
    assert (await piles_on(page))["4"][-3:] == ["8H", "7S", "6D"]


async def test_cards_are_found_by_rank_and_by_what_the_homes_need(visit):
    page = await dealt(await visit("/deal/1"))
    await page.keyboard.type("6a6b")
    await click(page, place(page, "h"))
    assert await marked(page, "found") == {"3C", "AD", "AH", "2S"}
    await page.keyboard.type("/")
    assert await serious_violations(page) == []
    await page.keyboard.type("7")
    assert await marked(page, "found") == {"7C", "7D", "7H", "7S"}
    assert await marked(page, "chosen") == set()

    await choose_setting(page, "Marked")
    await page.keyboard.type("u")
    assert await marked(page, "found") == set()
    assert await marked(page, "needed") == {"AC", "AD", "AH", "AS"}


async def test_leaving_a_started_game_is_asked_about_and_resigns_it(visit, server):
    page = await dealt(await visit("/deal/617"))
    await page.keyboard.type("n")
    await expect(stat(page, "deal")).to_have_text("618")
    await page.keyboard.type("1a")
    left = room_of(page)
    await page.keyboard.press("F2")
    await button(page, "Cancel").click()
    await button(page, "Game").click()
    await button(page, "Restart this deal").click()
    await button(page, "Abandon").click()
    await expect(stat(page, "moves")).to_have_text("0")
    await expect(stat(page, "deal")).to_have_text("618")

    await page.keyboard.press("F3")
    await page.keyboard.type("11982\n")
    await expect(stat(page, "deal")).to_have_text("11982")
    await page.goto(f"/room/{left}")
    await expect(page.get_by_role("heading", name="Game over")).to_be_visible()
    assert (await room_on(server, left))["seats"][0]["commands"] == ["1a", "resign"]


async def test_a_result_adds_up_and_shares_its_hints_and_time(visit):
    page = await dealt(await visit("/deal/1", permissions=CLIPBOARD))
    await expect(page.locator(".stat.elapsed")).to_contain_text(re.compile(r"0:\d\d"))
    await choose_setting(page, "Hidden")
    await expect(page.locator(".stat.elapsed")).to_be_hidden()
    await page.keyboard.type("1au1aut")
    await expect(message(page)).to_contain_text("Hint:")
    await resign(page)
    await expect(page.locator(".score-parts dd")).to_have_text(["+0", "−20", "+20", "0"])
    await expect(page.locator(".result")).to_contain_text(re.compile(r"Time 0:\d\d · 1 hint"))
    await expect(page.locator(".result .button")).to_have_text(
        ["New deal", "Play again", "Review", "More"]
    )
    await button(page, "More").click()
    await button(page, "Share").click()
    await expect(page.locator(".toasts")).to_contain_text("Copied")
    assert "2 undos · 1 hint" in await page.evaluate("navigator.clipboard.readText()")


async def test_a_counted_hint_that_crosses_with_a_move_is_still_shown(visit):
    held = asyncio.Queue()

    def hold_hints(socket):
        def relay(frame):
            if '"t":"hint"' in frame:
                held.put_nowait((socket, frame))
            else:
                socket.send(frame)

        socket.connect_to_server().on_message(relay)

    page = await visit()
    await page.route_web_socket("**/ws", hold_hints)
    await page.goto("/deal/1")
    await dealt(page)
    await page.keyboard.type("t")
    socket, frame = await asyncio.wait_for(held.get(), PATIENCE_SECONDS)
    await page.keyboard.type("1a")
    socket.send(frame)
    await expect(message(page)).to_contain_text("Before your move: Hint:")
    assert await marked(page, "lit") == set()


async def test_practice_is_labelled_and_is_not_undone_past_its_start(visit, server):
    line = winning_line(617)
    room = await ended_game(server, 617, line)
    async with Client(server.url) as client:
        practice = await client.create(position={"room": room, "seq": 5})
    page = await page_of(visit, client, f"/room/{practice.id}", permissions=CLIPBOARD)
    await dealt(page)
    await expect(page.locator(".table-title")).to_contain_text("Practice")
    await page.keyboard.type(keys_for(617, line[:6]).removeprefix(keys_for(617, line[:5])) + "uu")
    await expect(message(page)).to_have_text("There is no move to undo")
    await resign(page)
    await expect(page.locator(".result")).to_contain_text("counts in no record")
    await button(page, "More").click()
    await button(page, "Share").click()
    await expect(page.locator(".toasts")).to_contain_text("Copied")
    assert "Practice" in await page.evaluate("navigator.clipboard.readText()")


async def test_the_days_close_is_announced_by_the_servers_clock(visit):
    def bring_close_forward(socket):
        """The close is hours away, so the rooms are told to the page with a nearer one."""

        def relay(frame):
            messages = json.loads(frame)
            for one in messages if isinstance(messages, list) else [messages]:
                if one["t"] == "room":
                    assert one["closes_at"] > one["starts_at"]
                    one["closes_at"] = one["starts_at"] + 5 * 60_000
            socket.send(json.dumps(messages))

        socket.connect_to_server().on_message(relay)

    page = await visit()
    await page.route_web_socket("**/ws", bring_close_forward)
    await page.clock.set_system_time("2040-01-01")
    await page.goto("/daily")
    await expect(message(page)).to_have_text("The day closes in 5 minutes and ends this attempt.")
    await expect(page.locator(".stat.closing")).to_contain_text(re.compile(r"4:\d\d"))


async def test_pointless_moves_are_named_and_no_notice_covers_the_cards(visit, network):
    page = await dealt(await visit("/deal/14", base_url=network.url))
    network.cut()
    await page.keyboard.type("8a683d7b2c82")
    await expect(message(page)).to_have_text("Only pointless moves are left. Undo, or resign.")
    await expect(page.locator(".connection span")).to_be_visible()
    for size in PHONE, PHONE_ON_ITS_SIDE:
        await page.set_viewport_size(size)
        board = await page.locator(".board").bounding_box()
        for notice in ".table-line p", ".connection span":
            box = await page.locator(notice).bounding_box()
            assert not overlap(box, board), (size, notice)


async def test_the_guided_game_is_won_by_taps_and_leads_to_an_easy_deal(visit):
    page = await dealt(await visit("/learn", viewport=PHONE))
    assert await serious_violations(page) == []
    await click(page, card(page, "4D"))
    await expect(message(page)).to_have_text("For now, make the move that is lit")
    for step, name in enumerate(["9C", "6D", "7S", "KD", "3H", "9C"], 1):
        await expect(page.locator(".coach")).to_contain_text(f"{step}/7")
        if step == 3:
            await button(page, "RU").click()
            await expect(page.locator(".coach")).to_contain_text(re.compile("3/7[А-Я]"))
            await expect(card(page, name)).to_have_accessible_name("семёрка пик")
            await button(page, "EN").click()
        await expect(card(page, name)).to_contain_class("lit")
        await click(page, card(page, name))
    await click(page, card(page, "QS"))
    await expect_at(page, "AC", "h")
    await click(page, card(page, "JH"))
    await button(page, "Play an easy deal").click()
    await expect(page.locator(".table-title")).to_contain_text("Easy")
    for key in "F4", "F2":
        before = page.url
        await page.keyboard.press(key)
        await expect(page).not_to_have_url(before)
        await expect(page.locator(".table-title")).to_contain_text("Easy")


async def test_a_numbered_deals_result_has_its_records(visit, server):
    room = await ended_game(server, 7001, winning_line(7001), name="Ann")
    page = await dealt(await visit("/deal/7001"))
    await page.keyboard.type("1au")
    await win(page)
    best, own = page.locator(".deal-records p").first, page.locator(".deal-records p").last
    await expect(best).to_contain_text(re.compile(r"Best here: \d+ points by .Ann"))
    await expect(best.locator("a").first).to_have_attribute("href", f"/replay/{room}?seat=0")
    await expect(own).to_contain_text(re.compile(r"Your best: \d+ points · 0:\d\d"))


async def test_a_daily_is_shared_with_its_date(visit, server):
    page = await dealt(await visit("/daily", permissions=CLIPBOARD))
    await resign(page)
    day = (await room_on(server, room_of(page)))["day"]
    await button(page, "Share").click()
    await expect(page.locator(".toasts")).to_contain_text("Copied")
    lines = (await page.evaluate("navigator.clipboard.readText()")).splitlines()
    assert lines[0].endswith(f"{date.fromisoformat(day):%-d %B %Y}")
    assert lines[-1] == f"{server.url}/daily?day={day}"


async def test_a_browsers_forced_dark_mode_leaves_dark_suits_on_light_cards(visit):
    page = await dealt(await visit("/deal/1"))
    await choose_setting(page, "Light")
    box = await card(page, "6S").bounding_box()
    inside = {"x": box["x"] + 10, "y": box["y"] + 10, "width": 40, "height": 60}

    async def darkest_and_lightest():
        return Image.open(BytesIO(await page.screenshot(clip=inside))).convert("L").getextrema()

    plain = await darkest_and_lightest()
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    # On a light device Chromium lets no page refuse, as in some apps' built-in browsers.
    ink, paper = await darkest_and_lightest()
    assert ink < 50
    assert 190 < paper < plain[1]
    await page.emulate_media(color_scheme="dark")
    assert await darkest_and_lightest() == plain
