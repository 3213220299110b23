import shutil

import pytest
from selenium import webdriver

from tests.browser.other_browsers import play_a_game, play_a_race


@pytest.fixture(scope="module")
def firefox():
    program, driver_program = shutil.which("firefox-esr"), shutil.which("geckodriver")
    assert program, "this test needs `firefox-esr` on PATH"
    assert driver_program, "this test needs `geckodriver` on PATH"
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.set_preference("intl.accept_languages", "en-GB")
    options.set_preference("layout.css.prefers-color-scheme.content-override", 1)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver_program)) as driver:
        yield driver


def test_a_game_is_won_in_firefox(firefox, server):
    play_a_game(firefox, server)


async def test_a_race_is_won_in_firefox(firefox, server):
    await play_a_race(firefox, server)
