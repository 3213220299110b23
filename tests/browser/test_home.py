"""The home page, heats and the field, on a site that holds heats and has no other players."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from tests.browser.events import Party, status
from tests.browser.pages import faults_of, new_player
from tests.browser.table import button, dealt, keys_for, line_for
from tests.support.lines import winning_line
from tests.support.services import eventually
from tests.support.sockets import call
from tests.support.stack import serve


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    heat = datetime.now(UTC) + timedelta(hours=2, minutes=30)
    with serve(tmp_path_factory.mktemp("heats"), heats=f"{heat:%H:%M}") as running:
        yield running
        assert "Traceback" not in running.log.read_text()


async def test_a_newcomer_is_led_to_the_lesson_and_sees_a_far_heat_once_it_has_an_entrant(
    visit, server
):
    page = await visit("/")
    await expect(page.locator(".banner .primary")).to_have_attribute("href", "/learn")
    heat = (await call(server.url, "GET", "/api/events")).json()["events"][0]["event"]
    early = await new_player(server)
    await expect(page.locator(".heat")).to_have_count(0)
    await call(server.url, "POST", f"/api/events/{heat}/entry", early["token"])
    await expect(page.locator(".heat .event-clock")).to_have_text(re.compile(r"^2:2\d:\d\d$"))
    assert await faults_of(page) == []
    await button(page, "Enter the heat").click()
    await expect(status(page)).to_contain_text("You are in")
    await page.goto("/")
    await expect(page.locator(".heat")).to_contain_text("2 players have entered")
    await page.get_by_role("link", name="You are in: open the heat").click()
    await button(page, "Withdraw").click()
    await page.get_by_role("dialog").get_by_role("button", name="Withdraw").click()
    await expect(button(page, "Enter")).to_be_visible()


async def test_an_attempt_has_the_field_beside_it_until_it_is_switched_off(visit, server):
    page = await visit("/")
    async with Party(server) as party:
        early, live = await party.player("Early"), await party.player("Live")
        room = await early.ask("create", mode="solo", deal="daily")
        await early.play(room["room"], [*winning_line(room["deal"])[:-10], "resign"])
        await live.ask("create", mode="solo", deal="daily")
    await expect(page.locator(".happening")).to_contain_text("1 attempt at today’s deal")

    async def is_ranked():
        return (await call(server.url, "GET", f"/api/daily/{room['day']}/field")).json()["total"]

    await eventually(is_ranked)
    await page.goto("/daily")
    await dealt(page)
    await expect(page.locator(".pack li")).to_contain_text(["You", "Earlyleader", "Livelive"])
    await expect(page.locator(".pack-line")).to_have_text("Place 2 of 2 at this point")
    deal, line = await line_for(page)
    await page.keyboard.type(keys_for(deal, line[:-10]))
    await expect(page.locator(".pack-line")).to_have_text("Place 1 of 2 at this point")
    await button(page, "Hide the others").click()
    await page.reload()
    await expect(button(page, "Show the others")).to_be_visible()
    await expect(page.locator(".pack")).to_be_hidden()


async def test_a_game_on_the_days_deal_outlives_its_event(visit, server):
    async with Party(server) as party:
        await party.make(deals="daily")
        page = await party.page(visit, await party.guest("Pia"))
        await party.start()
        deal, line = await line_for(page)
        await expect(page.locator(".pack-line")).to_have_text("Place 1 of 1")
        await party.ask("POST", "/end", party.host)
    await expect(page.locator(".pack-line")).to_contain_text("Finish for the day’s leaderboard")
    await page.reload()
    await page.get_by_role("link", name="Go to my game").click()
    await dealt(page)
    await page.keyboard.type(keys_for(deal, line))
    await expect(page.locator(".result")).to_contain_text("52 cards home")

    async with Party(server) as party:
        await party.make(deals="daily")
    await page.goto(party.path)
    await expect(status(page)).to_contain_text("You have used today’s attempt")
    await expect(button(page, "Enter")).to_have_count(0)
