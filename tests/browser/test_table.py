import re
from functools import partial

import pytest
from playwright.async_api import expect

from cellrace_engine import Game, replay, translate
from tests.browser.pages import (
    CLIPBOARD,
    PHONE,
    PHONE_ON_ITS_SIDE,
    choose_setting,
    scrolls_sideways,
    serious_violations,
)
from tests.browser.table import (
    OPENING,
    button,
    card,
    click,
    commands_on_server,
    dealt,
    drag,
    expect_at,
    keys_for,
    lift,
    message,
    middle_of,
    piles_of,
    piles_on,
    place,
    stat,
    stored,
)

FINISHABLE = 58
TO_FINISH = translate(
    "5a 51 7b 4c 46 73 75 a8 c8 65 68 6h 36v2 38 7h 25 37 31 31 24 27 2h 12v4 1a 16", FINISHABLE
)


@pytest.fixture
def visit(visit):
    return partial(visit, reduced_motion="no-preference")


async def test_a_deal_opens_at_once_and_cards_move_by_drag_and_by_click(visit, server):
    page = await dealt(await visit("/deal/1"))
    assert await piles_on(page) == piles_of(Game(1))
    for name, value in {"deal": "1", "score": "0", "moves": "0", "limit": "5"}.items():
        await expect(stat(page, name)).to_have_text(value)

    await lift(page, "3D", place(page, "c"))
    await expect(page.locator(".place.target")).to_have_count(4)
    await page.mouse.up()
    await expect_at(page, "3D", "c")

    await drag(page, "6S", card(page, "9C"))
    await expect(message(page)).to_contain_text("six of spades does not go on nine of clubs")
    await expect_at(page, "6S", "1")

    await click(page, card(page, "2C"))
    await expect(stat(page, "score")).to_have_text("30")
    await expect(page.locator("[data-announcer]")).to_have_text(
        "two of clubs to cell a. Home: ace of clubs, ace of spades, two of clubs."
    )

    # The second click falls on the card that the first uncovered.
    await page.mouse.dblclick(*await middle_of(card(page, "8C")))
    await stored(page)
    assert await commands_on_server(server, page) == ["6c", "6a", "7a"]


async def test_a_run_is_dragged_whole_or_refused_with_its_limit(visit):
    page = await dealt(await visit("/deal/1"))
    await page.keyboard.type(keys_for(1, OPENING))
    await expect(stat(page, "limit")).to_have_text("2")
    await expect(stat(page, "limit-empty")).to_have_text("1")
    await drag(page, "9C", place(page, "8"))
    await expect(message(page)).to_have_text("4 cards, but you can move 1")

    await page.keyboard.type("dh")
    await drag(page, "7S", place(page, "8"))
    assert await piles_on(page) == piles_of(replay(1, "freecell", [*OPENING, "dh", "28v2"]))


async def test_a_finger_taps_drags_and_selects_on_a_phone(visit):
    page = await dealt(await visit("/deal/1", viewport=PHONE, has_touch=True, is_mobile=True))
    await page.touchscreen.tap(*await middle_of(card(page, "6S")))
    await expect_at(page, "6S", "a")

    screen = await page.context.new_cdp_session(page)
    path = [await middle_of(card(page, "9C")), await middle_of(place(page, "d"))]
    for kind, points in ("touchStart", path[:1]), ("touchMove", path[1:]), ("touchEnd", []):
        touches = [{"x": x, "y": y} for x, y in points]
        await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    await expect_at(page, "9C", "d")

    await choose_setting(page, "Selects it")
    await page.touchscreen.tap(*await middle_of(card(page, "TC")))
    await expect(card(page, "TC")).to_contain_class("chosen")
    await page.touchscreen.tap(*await middle_of(place(page, "c")))
    await expect_at(page, "TC", "c")

    await choose_setting(page, "Left-handed")
    assert (await middle_of(place(page, "h")))[0] < (await middle_of(place(page, "a")))[0]


@pytest.mark.parametrize("viewport", [PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"])
async def test_seahavens_ten_columns_fit_a_phone(visit, viewport):
    page = await dealt(await visit("/deal/1?variant=seahaven", viewport=viewport))
    assert await piles_on(page) == piles_of(Game(1, "seahaven"))
    await expect(place(page, "0")).to_be_in_viewport(ratio=1)
    assert not await scrolls_sideways(page)


async def test_keys_walk_the_table_count_cards_and_undo(visit, server):
    page = await dealt(await visit("/deal/1"))
    for key in "ArrowRight", "ArrowRight", "Enter", "ArrowUp", "Enter":
        await page.keyboard.press(key)
    await expect(place(page, "b")).to_be_focused()
    await expect(place(page, "b")).to_have_accessible_name("cell b: nine of clubs")
    await page.keyboard.press("Control+z")

    await page.keyboard.type(keys_for(1, OPENING) + "dh" + "28u" + "2v18")
    await stored(page)
    assert (await commands_on_server(server, page))[-3:] == ["28v2", "undo", "28"]

    await page.keyboard.press("?")
    await expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    assert await serious_violations(page) == []


async def test_a_screen_reader_presses_the_source_and_then_the_target(visit):
    page = await dealt(await visit("/deal/1"))
    for name in "column 8: five of hearts", "cell d: empty":
        await page.get_by_role("button", name=name).evaluate("place => place.click()")
    await expect_at(page, "TC", "d")


async def test_russian_words_and_a_russian_layout_play_the_game(visit):
    page = await dealt(await visit("/deal/1", locale="ru-RU"))
    await expect(page.get_by_role("heading", name="Свободная ячейка")).to_be_visible()
    keys = await page.context.new_cdp_session(page)

    async def press(key, code, modifiers=0):
        event = {"type": "keyDown", "key": key, "code": code, "modifiers": modifiers}
        await keys.send("Input.dispatchKeyEvent", event)

    await press("1", "Digit1")
    await press("с", "KeyC")
    await expect_at(page, "6S", "c")
    await page.keyboard.type("2c")
    await expect(message(page)).to_have_text("Эта ячейка занята")
    await press("я", "KeyZ", modifiers=2)
    await expect_at(page, "6S", "1")

    await button(page, "Сдаться").click()
    await page.get_by_role("dialog").get_by_role("button", name="Сдаться").click()
    await expect(page.locator(".result")).to_contain_text("0 карт в доме")
    await button(page, "EN").click()
    await expect(page.locator(".result")).to_contain_text("1 undo")


async def test_a_dead_end_is_named_a_hint_leads_out_and_resign_asks_first(visit):
    page = await dealt(await visit("/deal/1"))
    await page.keyboard.type("1a2b3c4d")
    await expect(message(page)).to_have_text("No moves are left. Undo, or resign.")
    await button(page, "Hint").click()
    await expect(message(page)).to_have_text(re.compile(r"cannot be won\. Undo \d moves? to"))

    await page.keyboard.type("uuuu")
    await button(page, "Hint").click()
    await expect(page.locator(".card.lit").first).to_be_visible()
    await expect(message(page)).to_have_text(re.compile(r"Hint: .* to (cell|column) . \w+ \w+"))
    await expect(stat(page, "moves")).to_have_text("8")

    await button(page, "Resign").click()
    await button(page, "Cancel").click()
    await page.keyboard.type("1a")
    await expect(stat(page, "moves")).to_have_text("9")


async def test_finish_shows_its_price_and_the_result_its_par_and_text(visit):
    page = await dealt(await visit(f"/deal/{FINISHABLE}", permissions=CLIPBOARD))
    finish = page.get_by_role("button", name="Finish")
    await expect(finish).to_be_hidden()
    await page.keyboard.type(keys_for(FINISHABLE, TO_FINISH))
    won = replay(FINISHABLE, "freecell", [*TO_FINISH, "finish"]).tally
    placed = won.moves - len(TO_FINISH)
    await expect(finish).to_contain_text(f"{placed} moves, −{2 * placed}")

    await finish.click()
    result = page.get_by_role("region", name="Your result")
    await expect(result).to_contain_text(f"Win in {won.moves} moves+{700 - 2 * won.moves}")
    await expect(stat(page, "score")).to_have_text(str(won.score))
    await expect(result).to_contain_text(re.compile(r"Par: \d\d moves, 1\d{3} points"))
    assert await serious_violations(page) == []

    await button(page, "More").click()
    await button(page, "Copy as text").click()
    await expect(page.locator(".toasts")).to_contain_text("Copied")
    text = await page.evaluate("navigator.clipboard.readText()")
    assert replay(FINISHABLE, "freecell", translate(text, FINISHABLE)).tally == won


async def test_an_address_with_no_game_says_why(visit):
    page = await visit()
    for path, words in [
        ("/deal/1000001", "A deal’s number is from 1 to 1,000,000"),
        ("/deal/1?variant=spider", "There is no such variant"),
        ("/room/nowhere", "There is no such game, or it has expired"),
        ("/daily?day=2001-01-01", "Nothing was found at this address"),
        ("/nowhere", "There is no such page"),
    ]:
        await page.goto(path)
        await expect(page.get_by_role("heading")).to_have_text(words)
