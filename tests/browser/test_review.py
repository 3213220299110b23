import asyncio
import json
import re
from functools import partial

from playwright.async_api import expect

from cellrace_engine import replay
from tests.browser.games import ended_game, frame, scrubber
from tests.browser.pages import PHONE, faults_of
from tests.browser.table import button, card, dealt, piles_of, piles_on
from tests.support.services import eventually
from tests.support.sockets import call

# On deal 617, a card to a cell and back wastes moves however well the solver plays, and the
# king to a cell loses the game.
BLUNDER = ["83", "3a", "a3", "undo", "undo", "undo", "3c", "8a", "resign"]


async def test_the_losing_move_is_marked_and_its_better_line_wins(visit, server):
    room = await ended_game(server, 617, BLUNDER)
    page = await visit(f"/replay/{room}")
    await page.get_by_role("link", name="Review").click()
    await expect(page.locator(".chart .mark.danger")).to_have_count(1)
    await expect(page.locator(".chart .mark.warning").first).to_be_visible()
    await expect(page.locator("[data-mark=costly]").first).to_contain_text(re.compile(r"cost \d"))
    await expect(page.locator(".legend")).to_have_text("Cannot be won")

    await page.get_by_role("button", name="Move 7 king of clubs to cell c lost the game").click()
    assert await piles_on(page) == piles_of(replay(617, "freecell", BLUNDER[:6]))
    await expect(card(page, "KC")).to_contain_class("lit")
    assert await faults_of(page) == []

    await button(page, "Show better line").click()
    await page.keyboard.press("ArrowRight")
    await expect(frame(page, 0)).to_contain_text("7 moves")
    await expect(button(page, "Play on from here")).to_be_disabled()
    await page.keyboard.press("End")
    await expect(page.locator("[data-place=h] [data-card]")).to_have_count(52)
    await page.keyboard.press("Enter")
    await expect(scrubber(page)).to_have_value("6")
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".verdict")).to_have_text("This position cannot be won")
    await expect(button(page, "Show best line")).to_be_disabled()

    await page.locator(".chart-canvas").click(position={"x": 42, "y": 50})
    await expect(scrubber(page)).to_have_value("0")


async def test_a_visitor_sees_a_rough_result_and_plays_on_from_a_position(visit, server):
    commands = ["1a", "2b", "3c", "4d", "undo", "5d", "undo", "6d", "undo", "7d", "resign"]
    room = await ended_game(server, 1, commands)
    page = await visit(viewport=PHONE, locale="ru-RU")
    path = f"/api/rooms/{room}/seats/0/review"

    async def finished():
        review = (await call(server.url, "GET", path)).json()
        return review["state"] == "done" and review

    # The solver may be done before the page asks, so its answers are made rough ones for a while.
    rough = await eventually(finished, 60) | {"state": "working", "done": 0, "marks": []}
    held = asyncio.Queue()

    def relay(socket):
        def pass_on(frame):
            messages = json.loads(frame)
            for message in messages if isinstance(messages, list) else [messages]:
                if message.get("path") == path:
                    held.put_nowait(partial(socket.send, json.dumps(message)))
                    message["body"] = rough
                socket.send(json.dumps(message))

        socket.connect_to_server().on_message(pass_on)

    await page.route(f"**{path}", lambda route: route.fulfill(json=rough))
    await page.route_web_socket("**/ws", relay)
    await page.goto(f"/review/{room}/0")
    note = page.locator(".chart ~ .working")
    await expect(note).to_have_text(
        "Это беглая оценка, лишние ходы ещё ищем. Разобрано 0 из 12 позиций"
    )
    await expect(note.locator("..")).not_to_contain_text("ни одного лишнего")
    (await asyncio.wait_for(held.get(), 60))()
    await expect(page.locator("progress")).to_have_count(0)
    await expect(page.locator(".chart .line").first).to_be_attached()
    await scrubber(page).fill("3")
    await button(page, "Доиграть отсюда").click()
    await dealt(page)
    assert await piles_on(page) == piles_of(replay(1, "freecell", commands[:3]))
