import pytest
from playwright.async_api import expect
from redis.asyncio import Redis

from cellrace_engine import replay
from tests.browser.games import room_on
from tests.browser.pages import PATIENCE_SECONDS, sign_in
from tests.browser.table import (
    OPENING,
    commands_on_server,
    dealt,
    expect_at,
    keys_for,
    line_for,
    message,
    nothing_kept,
    piles_of,
    piles_on,
    room_of,
    stat,
    stored,
)
from tests.support.services import eventually


def connection(page):
    return page.locator("[data-connection]")


async def test_cards_never_wait_for_a_server_300_ms_away(visit, server, network):
    page = await dealt(await visit("/deal/1", base_url=network.url))
    network.round_trip = 0.3
    # Read in the same task as the keys, before any answer or frame could come.
    where = await page.evaluate("""() => {
        for (const key of "6a") {
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        }
        return document.querySelector("[data-card='3D']").parentElement.dataset.place;
    }""")
    assert where == "a"

    commands = [*OPENING[:5], *["undo"] * 4, *OPENING[1:]]
    await page.keyboard.type(keys_for(1, commands)[2:])
    expected = piles_of(replay(1, "freecell", commands))
    assert await piles_on(page) == expected
    await stored(page)
    assert await piles_on(page) == expected
    assert await commands_on_server(server, page) == commands


async def test_a_reload_returns_to_the_seat_and_can_undo_what_came_before(visit):
    page = await dealt(await visit("/deal/1"))
    await page.keyboard.type("6a6b")
    await stored(page)
    await page.reload()
    await expect(stat(page, "score")).to_have_text("30")
    await page.keyboard.type("u")
    await expect_at(page, "AS", "6")
    await stored(page)
    await expect(stat(page, "moves")).to_have_text("3")


async def test_moves_made_without_a_connection_are_sent_when_it_returns(visit, server, network):
    page = await dealt(await visit("/deal/1", base_url=network.url))
    network.cut()
    await expect(connection(page)).to_have_text("Reconnecting…")
    await page.keyboard.type("6a6b")
    await expect_at(page, "AS", "h")
    await expect(connection(page)).to_have_text("2 moves not saved yet")
    network.mend()
    await stored(page)
    await expect(connection(page)).to_have_attribute("data-connection", "online")
    assert await commands_on_server(server, page) == ["6a", "6b"]

    network.stall()
    await page.keyboard.type("7b")
    network.cut()
    address = page.url
    await page.goto("about:blank")
    network.mend()
    await page.goto(address)
    await expect_at(page, "8C", "b")
    await stored(page)
    assert await commands_on_server(server, page) == ["6a", "6b", "7b"]


@pytest.mark.parametrize("leaving", ["by the logo", "by closing the tab"])
async def test_a_daily_won_in_an_outage_is_sent_from_another_page(visit, server, network, leaving):
    page = await visit("/daily", base_url=network.url)
    deal, line = await line_for(page)
    room = room_of(page)
    network.cut()
    await page.keyboard.type(keys_for(deal, line))
    await expect(connection(page)).to_have_text(f"{len(line)} moves not saved yet")
    if leaving == "by the logo":
        await page.get_by_role("link", name="cellrace").click()
        network.mend()
    else:
        await page.close()
        network.mend()
        page = await page.context.new_page()
        await page.goto("/rules")

    async def won():
        return (await room_on(server, room))["seats"][0]["tally"]["status"] == "won"

    await eventually(won, PATIENCE_SECONDS)
    await nothing_kept(page)


async def test_two_tabs_in_an_outage_play_one_game(visit, server, network):
    first = await dealt(await visit("/deal/617", base_url=network.url))
    await first.keyboard.type("83")
    await stored(first)
    second = await first.context.new_page()
    await second.goto(first.url)
    await dealt(second)
    network.cut()
    await first.keyboard.type("8a4b2c27")
    await expect(stat(second, "moves")).to_have_text("5")
    await second.keyboard.type("5d")
    await expect(stat(first, "moves")).to_have_text("6")
    network.mend()
    await stored(first)
    await stored(second)
    assert await commands_on_server(server, first) == ["83", "8a", "4b", "2c", "27", "5d"]
    await nothing_kept(first)


async def test_a_silent_link_is_noticed_when_the_phone_wakes(visit, server, network):
    page = await visit(base_url=network.url)
    await page.clock.install()
    await page.goto("/deal/1")
    await dealt(page)
    network.stall()
    await page.keyboard.type("6a")
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await page.clock.fast_forward(4100)
    await expect(connection(page)).to_have_text("1 move not saved yet")
    network.mend()
    await stored(page)
    assert await commands_on_server(server, page) == ["6a"]


async def test_two_devices_stay_in_step_and_the_slower_is_told_what_it_lost(visit, server, network):
    slow = await dealt(await visit("/deal/1", base_url=network.url))
    identity = await slow.evaluate("JSON.parse(localStorage['cellrace.identity'])")
    quick = await visit()
    await sign_in(quick, identity)
    await quick.goto(slow.url.replace(network.url, server.url))
    await dealt(quick)
    await slow.keyboard.type("1a")
    await expect_at(quick, "6S", "a")

    network.stall()
    # Its later moves would be legal after the other device's too.
    await slow.keyboard.type("2b3c4d")
    await expect_at(slow, "9C", "b")
    await quick.keyboard.type("8b")
    await stored(quick)
    network.mend()
    await expect_at(slow, "TC", "b")
    assert await piles_on(slow) == piles_of(replay(1, "freecell", ["1a", "8b"]))
    await expect(message(slow)).to_contain_text("3 moves were dropped")
    assert await commands_on_server(server, slow) == ["1a", "8b"]
    await slow.keyboard.type("u")
    await expect_at(quick, "TC", "8")


async def test_the_page_says_when_the_server_is_unavailable_and_loses_no_move(visit, server):
    page = await dealt(await visit("/deal/1"))
    async with Redis.from_url(server.redis_url) as redis:
        await redis.client_pause(30_000, all=False)
        try:
            await page.keyboard.type("6a6b")
            await expect(connection(page)).to_have_attribute("data-connection", "unavailable")
            await expect(connection(page)).to_have_text("2 moves not saved yet")
        finally:
            await redis.client_unpause()
    await stored(page)
    await expect(connection(page)).to_have_attribute("data-connection", "online")
    assert await commands_on_server(server, page) == ["6a", "6b"]
