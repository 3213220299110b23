"""One Chromium for all these tests, and a new visitor for each call of `visit`."""

import pytest_asyncio
from playwright.async_api import async_playwright, expect

from loadtests.support.chromium import chromium
from tests.browser.network import Network
from tests.browser.pages import DESK, PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest_asyncio.fixture(scope="package", loop_scope="session")
async def shared_browser(tmp_path_factory):
    """Playwright takes a second to start, so the tests that use it share one event loop."""
    with chromium(tmp_path_factory.mktemp("chromium")) as address:
        async with async_playwright() as playwright:
            yield await playwright.chromium.connect_over_cdp(address)


@pytest_asyncio.fixture(loop_scope="session")
async def visit(server, shared_browser):
    """`await visit(path, **context_options)` opens a page in a browser that has never been here.

    With no path the page stays blank. An exception or a logged error in any page fails the test.
    """
    faults = []
    contexts = []

    def note(message):
        # The browser logs each 4xx and each dropped socket itself, and tests cause those.
        expected = ("Failed to load resource", "WebSocket connection to")
        if message.type == "error" and not message.text.startswith(expected):
            faults.append(message.text)

    async def open_page(path=None, **options):
        defaults = {"base_url": server.url, "viewport": DESK, "locale": "en-GB"}
        # Each new visitor would fetch and keep the whole site.
        defaults["service_workers"] = "block"
        # With no GPU, flying cards are most of a page's CPU. The table's own tests let them fly.
        defaults["reduced_motion"] = "reduce"
        context = await shared_browser.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("console", note)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        page = await context.new_page()
        if path:
            await page.goto(path)
        return page

    yield open_page
    for context in contexts:
        await context.close()
    assert faults == []


@pytest_asyncio.fixture(loop_scope="session")
async def network(server):
    """A way to the server that a test can slow, stall or cut: `visit(base_url=network.url)`."""
    async with Network(server.url) as relay:
        yield relay
