"""One Chromium for all these tests, and a new visitor for each call of `visit`."""

import pytest
from playwright.async_api import async_playwright, expect

from loadtests.support.chromium import chromium
from tests.browser.network import Network
from tests.browser.pages import DESK, PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="package")
def chromium_address(tmp_path_factory):
    """Started outside any event loop, since each test has a loop of its own."""
    with chromium(tmp_path_factory.mktemp("chromium")) as address:
        yield address


@pytest.fixture
async def visit(server, chromium_address):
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
        context = await browser.new_context(**defaults | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("console", note)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        page = await context.new_page()
        if path:
            await page.goto(path)
        return page

    async with async_playwright() as playwright:
        browser = await playwright.chromium.connect_over_cdp(chromium_address)
        yield open_page
        for context in contexts:
            await context.close()
    assert faults == []


@pytest.fixture
async def network(server):
    """A way to the server that a test can slow, stall or cut: `visit(base_url=network.url)`."""
    async with Network(server.url) as relay:
        yield relay
