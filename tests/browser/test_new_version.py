"""A browser that holds the offline copy of an earlier version moves on by itself."""

import asyncio
import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.async_api import expect

from tests.browser.pages import PATIENCE_SECONDS
from tests.browser.table import dealt
from tests.support.services import eventually

RELEASED_WORKER = Path(__file__).parents[1] / "fixtures/service-worker-0.1.0.js"
OLD_PAGE = """<!doctype html><h1>The released site</h1>
<script>navigator.serviceWorker.register("/service-worker.js")</script>"""


@contextmanager
def released_site(folder):
    """Serves the released service worker, and a page of one heading for it to keep."""
    kept = {"path": "/static/released/index.html", "type": "text/html", "text": OLD_PAGE}
    (folder / "static/released").mkdir(parents=True)
    (folder / "static/released/offline.json").write_text(json.dumps({"files": [kept]}))
    (folder / "index.html").write_text(OLD_PAGE)
    (folder / "service-worker.js").write_text(RELEASED_WORKER.read_text())
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}"
        finally:
            site.shutdown()


async def replaced(page, old_copy):
    """Wait until a new service worker has dropped the old one's copy."""
    devtools = await page.context.new_cdp_session(page)
    versions = asyncio.Queue()
    devtools.once("ServiceWorker.workerVersionUpdated", versions.put_nowait)
    await devtools.send("ServiceWorker.enable")
    known = (await asyncio.wait_for(versions.get(), PATIENCE_SECONDS))["versions"]
    oldest = min((worker["versionId"] for worker in known), key=int)

    async def is_replaced():
        # A request can wake the old worker just as it gives way. The new one then waits until it
        # is stopped for idling, which Chromium does not do under a debugger.
        if await page.evaluate("navigator.serviceWorker.ready.then((found) => !!found.waiting)"):
            await devtools.send("ServiceWorker.stopWorker", {"versionId": oldest})
        return old_copy not in await page.evaluate("caches.keys()")

    await eventually(is_replaced, PATIENCE_SECONDS)


async def test_the_released_service_worker_gives_way_and_the_new_site_opens_offline(
    visit, server, network, tmp_path
):
    with released_site(tmp_path) as url:
        network.lead_to(url)
        page = await visit("/", base_url=network.url, service_workers="allow")
        await page.wait_for_function("() => navigator.serviceWorker.controller")
        network.cut()
    await page.goto("/learn")
    await expect(page.get_by_role("heading")).to_have_text("The released site")

    network.lead_to(server.url)
    await page.reload()
    await dealt(page)
    await replaced(page, "/static/released/")
    network.cut()
    await page.reload()
    await dealt(page)


async def test_a_page_left_open_through_an_upgrade_loads_the_new_version_for_its_next_page(visit):
    page = await visit("/")
    await page.evaluate("window.isOldVersion = true")
    await page.route("**/static/later-pages-*", lambda route: route.fulfill(status=404), times=1)
    await page.get_by_role("link", name="Ladder").first.click()
    await expect(page.get_by_role("heading", name="Ladder")).to_be_visible()
    assert await page.evaluate("window.isOldVersion") is None
