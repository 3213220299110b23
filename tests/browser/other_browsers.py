"""A game and a race, for the browsers that selenium drives."""

import asyncio

from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.games import race_of, room_on
from tests.browser.pages import PATIENCE_SECONDS
from tests.browser.table import keys_for
from tests.support.lines import winning_line


def find(driver, selector, text=""):
    """Wait for an element that holds the text."""
    script = """return [...document.querySelectorAll(arguments[0])]
        .find((element) => element.textContent.includes(arguments[1]))"""
    waiting = WebDriverWait(driver, PATIENCE_SECONDS, poll_frequency=0.05)
    return waiting.until(lambda _: driver.execute_script(script, selector, text), selector)


def win(driver, deal):
    find(driver, ".card-table [data-card]")
    ActionChains(driver).send_keys(keys_for(deal, winning_line(deal))).perform()
    find(driver, ".result", "52 cards home")


def play_a_game(driver, server):
    driver.get(f"{server.url}/deal/1")
    three = find(driver, "[data-card='3D']")
    paper = "return getComputedStyle(arguments[0]).backgroundColor"
    assert driver.execute_script(paper, three) == "rgb(255, 253, 247)"

    cell = find(driver, "[data-place='c']")
    ActionChains(driver).click_and_hold(three).move_to_element(cell).release().perform()
    find(driver, "[data-place='c'] [data-card='3D']")
    ActionChains(driver).click(find(driver, "[data-card='2C']")).perform()
    find(driver, "[data-stat='score']", "30")
    find(driver, "[data-unsent='0']")

    driver.refresh()
    find(driver, "[data-action='undo'][aria-disabled='false']")
    ActionChains(driver).send_keys("uu").perform()
    find(driver, "[data-place='6'] [data-card='3D']")
    win(driver, 1)


async def play_a_race(driver, server):
    async with race_of(server, ["Host"], deal=617) as race:

        def get_ready():
            driver.get(f"{server.url}/room/{race.room}")
            # The lobby is drawn anew as each player's presence arrives.
            stale = [StaleElementReferenceException]
            WebDriverWait(driver, PATIENCE_SECONDS, ignored_exceptions=stale).until(
                lambda _: find(driver, "main button.primary", "eady").click() or True
            )

        await asyncio.to_thread(get_ready)
        await race.start()
        await race.play(0, ["83"])
        await asyncio.to_thread(find, driver, ".rival", "Host")
        await asyncio.to_thread(win, driver, 617)
        assert (await room_on(server, race.room))["seats"][1]["place"] == 1
