"""One Chromium for all these tests, and a new visitor for each call of `visit`."""

import os
import shutil
import subprocess
import time

import pytest
from playwright.async_api import async_playwright, expect

from tests.browser.network import Network
from tests.browser.pages import DESK, PATIENCE_SECONDS

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # A test's pages all play at once, though only one can be in front.
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-backgrounding-occluded-windows",
    "--remote-debugging-port=0",
]
# Chromium refuses to start its sandbox as root.
if os.geteuid() == 0:
    FLAGS.append("--no-sandbox")

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="package")
def chromium_address(tmp_path_factory):
    """Started outside any event loop, since each test has a loop of its own."""
    # The shell has no windows of its own to draw, and takes much less CPU.
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "the browser tests need `chromium` on PATH"
    profile = tmp_path_factory.mktemp("chromium")
    command = [program, *FLAGS, f"--user-data-dir={profile}", "about:blank"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announcement = profile / "DevToolsActivePort"
            deadline = time.monotonic() + 60
            while not (announcement.exists() and "\n" in announcement.read_text()):
                assert process.poll() is None, "Chromium exited as it started"
                assert time.monotonic() < deadline, "Chromium did not start"
                time.sleep(0.02)
            yield f"http://127.0.0.1:{announcement.read_text().split()[0]}"
        finally:
            process.terminate()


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
