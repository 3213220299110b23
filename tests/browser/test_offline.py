import asyncio
import shutil
from importlib.resources import files

from playwright.async_api import expect

from tests.browser.games import room_on
from tests.browser.pages import PATIENCE_SECONDS
from tests.browser.table import button, dealt, keys_for, nothing_kept, room_of, stat, stored
from tests.support.lines import winning_line
from tests.support.services import eventually
from tests.support.sockets import call
from tests.support.stack import serve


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


async def test_a_new_version_shows_at_once_and_replaces_the_offline_copy(
    visit, network, tmp_path, monkeypatch
):
    page = await visited(visit, network, "/learn")
    [old_copy] = await page.evaluate("caches.keys()")
    left_open = await page.context.new_page()
    await left_open.goto("/learn")
    await dealt(left_open)

    package = shutil.copytree(files("cellrace_web"), tmp_path / "next" / "cellrace_web")
    words = package / "static/js/i18n/en/table.js"
    words.write_text(words.read_text().replace('"Skip"', '"Skip, anew"'))
    monkeypatch.setenv("PYTHONPATH", str(package.parent))

    devtools = await page.context.new_cdp_session(page)
    versions = asyncio.Queue()
    devtools.once("ServiceWorker.workerVersionUpdated", versions.put_nowait)
    await devtools.send("ServiceWorker.enable")
    [old_worker] = (await asyncio.wait_for(versions.get(), PATIENCE_SECONDS))["versions"]

    async def is_replaced():
        # A request can wake the old worker just as it gives way. The new one then waits until it
        # is stopped for idling, which Chromium does not do under a debugger.
        if await page.evaluate("navigator.serviceWorker.ready.then((found) => !!found.waiting)"):
            await devtools.send("ServiceWorker.stopWorker", {"versionId": old_worker["versionId"]})
        return old_copy not in await page.evaluate("caches.keys()")

    with serve(tmp_path, gateways=1, workers=1) as upgraded:
        network.lead_to(upgraded.url)
        await page.reload()
        await expect(page.get_by_role("link", name="Skip, anew")).to_be_visible()
        await eventually(is_replaced, PATIENCE_SECONDS)
        await left_open.get_by_role("link", name="Skip", exact=True).click()
        await expect(left_open.locator(f'script:not([src^="{old_copy}"])')).to_be_attached()
        network.cut()
    await page.reload()
    await expect(page.get_by_role("link", name="Skip, anew")).to_be_visible()
