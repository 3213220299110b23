from playwright.async_api import expect

from tests.browser.games import room_on
from tests.browser.pages import PATIENCE_SECONDS
from tests.browser.table import button, dealt, keys_for, nothing_kept, room_of, stat, stored
from tests.support.lines import winning_line
from tests.support.services import eventually
from tests.support.sockets import call


async def visited(visit, network, path):
    page = await visit(path, base_url=network.url, service_workers="allow")
    await page.wait_for_function("() => navigator.serviceWorker.controller")
    return page


async def test_deals_played_offline_are_stored_later_with_no_time(visit, server, network):
    page = await visited(visit, network, "/rules")
    network.cut()
    await page.goto("/")
    await page.get_by_label("Deal number").fill("617")
    await button(page, "Play offline").click()
    await dealt(page)
    line = winning_line(617)
    await page.keyboard.type(keys_for(617, line))
    await expect(page.locator(".result")).to_contain_text("Kept on this device")

    await page.keyboard.type("n")
    await expect(stat(page, "deal")).to_have_text("618")
    await page.keyboard.type("1a")
    await page.reload()
    await expect(stat(page, "moves")).to_have_text("1")
    await page.goto("/")
    await page.get_by_role("link", name="Resume: Deal #618, 1 move").click()
    await expect(stat(page, "moves")).to_have_text("1")

    network.mend()
    await page.wait_for_url("**/room/*")
    await page.keyboard.type("2b")
    await stored(page)
    await nothing_kept(page)
    assert (await room_on(server, room_of(page)))["seats"][0]["commands"] == ["1a", "2b"]
    await expect(page.locator(".stat.elapsed")).to_have_count(0)

    token = await page.evaluate("JSON.parse(localStorage['cellrace.identity']).token")

    async def ended():
        return (await call(server.url, "GET", "/api/me/games", token)).json()["games"]

    [game] = await eventually(ended, PATIENCE_SECONDS)
    assert (game["deal"], game["tally"]["status"], game["time"]) == (617, "won", None)
