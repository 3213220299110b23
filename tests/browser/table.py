"""Plays at a page's table as a person does, and reads it by its public attributes."""

from playwright.async_api import expect

from cellrace_engine import Game, translate
from tests.browser.games import room_on
from tests.support.lines import winning_line

SHORTCUTS = {"undo": "u", "finish": "f"}
# On deal 1, this leaves column 8 empty, every cell taken, and a run from 9C in column 2.
OPENING = translate("6a 6b 7b 76 7c 67 87 16 32 a3 8a 82 12 1d 8h 1h 86", 1)


def card(page, name):
    return page.locator(f'[data-card="{name}"]')


def place(page, name):
    return page.locator(f'[data-place="{name}"]')


def stat(page, name):
    return page.locator(f'[data-stat="{name}"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def message(page):
    return page.locator(".table-line")


async def dealt(page):
    await expect(page.locator(".card-table [data-card]")).to_have_count(52)
    return page


async def expect_at(page, name, where):
    await expect(place(page, where).locator(f'[data-card="{name}"]')).to_be_attached()


async def stored(page):
    """Wait until the server has answered every move."""
    await expect(page.locator(".card-table")).to_have_attribute("data-unsent", "0")


async def nothing_kept(page):
    """Wait until the browser holds no unsent move of any game."""
    await page.wait_for_function(
        "() => !Object.keys(localStorage).some((key) => key.startsWith('cellrace.unsent.'))"
    )


async def middle_of(locator):
    """A point on the strip of a card that stays uncovered, once the card lies still."""
    await locator.evaluate("node => Promise.allSettled(node.getAnimations().map(a => a.finished))")
    box = await locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + 10


async def click(page, locator):
    await page.mouse.click(*await middle_of(locator))


async def lift(page, name, over):
    await page.mouse.move(*await middle_of(card(page, name)))
    await page.mouse.down()
    await page.mouse.move(*await middle_of(over), steps=3)


async def drag(page, name, onto):
    await lift(page, name, onto)
    await page.mouse.up()


def keys_for(deal, commands, variant="freecell"):
    """The count goes before the target, and an empty column is told when to take only one card."""
    game, keys = Game(deal, variant), ""
    for command in commands:
        if command in SHORTCUTS:
            keys += SHORTCUTS[command]
        else:
            source, target, count = command[0], command[1], command[2:]
            if source.isdigit() and target.isdigit() and not game.board.columns[int(target) - 1]:
                count = count or "v1"
            keys += source + count + target
        game.play(command)
    return keys


async def line_for(page):
    """The page's deal and a line that wins it."""
    await dealt(page)
    deal = int(await stat(page, "deal").text_content())
    return deal, winning_line(deal)


async def win(page):
    await page.keyboard.type(keys_for(*await line_for(page)))
    await expect(page.locator(".result")).to_contain_text("52 cards home")


async def resign(page):
    await button(page, "Resign").click()
    await page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    await expect(page.get_by_role("heading", name="Game over")).to_be_visible()


async def piles_on(page):
    return await page.evaluate("""() => Object.fromEntries(
        [...document.querySelectorAll("[data-place]:not([data-place=h])")].map((place) => [
            place.dataset.place,
            [...place.querySelectorAll("[data-card]")].map((card) => card.dataset.card),
        ]))""")


def piles_of(game):
    columns = zip("1234567890", game.board.columns, strict=False)
    cells = zip("abcd", game.board.cells, strict=False)
    return {name: list(cards) for name, cards in columns} | {
        name: [held] if held else [] for name, held in cells
    }


def room_of(page):
    return page.url.split("/room/")[1].split("?")[0]


async def commands_on_server(server, page):
    return (await room_on(server, room_of(page)))["seats"][0]["commands"]
