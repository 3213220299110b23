"""A newcomer's first visit to /daily, from a phone on a slow link."""

import asyncio
import re
from contextlib import closing
from time import perf_counter
from urllib.parse import urlsplit

from playwright.async_api import Browser, Page, async_playwright

from loadtests.bench.figures import Figure, median_of
from loadtests.support.chromium import chromium
from loadtests.support.recording import recording
from loadtests.support.stack import Stack, cellrace

SLOW_LINK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1_600_000 / 8,
    "uploadThroughput": 750_000 / 8,
}
# Runs in the page before its own scripts, and notes when all the cards are there.
CARDS_TIMER = """
new MutationObserver(() => {
  if (document.querySelectorAll(".card-table [data-card]").length === 52) {
    window.cardsAt ??= performance.now();
  }
}).observe(document, { childList: true, subtree: true });
"""


async def slow_phone(browser: Browser) -> Page:
    context = await browser.new_context(viewport={"width": 360, "height": 740}, locale="en-GB")
    await context.add_init_script(CARDS_TIMER)
    page = await context.new_page()
    devtools = await context.new_cdp_session(page)
    await devtools.send("Network.enable")
    await devtools.send("Network.emulateNetworkConditions", SLOW_LINK)
    return page


async def visit(browser: Browser, stack: Stack) -> tuple[float, int, list[bytes]]:
    """Return the seconds and the requests until the cards, and every request for a page file."""
    async with recording(stack.url) as relay:
        page = await slow_phone(browser)
        began = perf_counter()
        await page.goto(f"{relay.url}/daily", wait_until="commit")
        cards_at = await page.wait_for_function("() => window.cardsAt")
        seconds = await cards_at.json_value() / 1000
        await page.wait_for_function("() => navigator.serviceWorker.controller")
        await page.context.close()
    until_cards = sum(at - began <= seconds for at, _ in relay.requests)
    files = [head for _, head in relay.requests if not re.match(rb"\w+ /(api/|ws )", head)]
    return seconds, until_cards, files


async def gateway_milliseconds(stack: Stack, heads: list[bytes], repeats: int) -> float:
    """The gateway's CPU for one visitor's page files, on a new connection for each visitor."""
    server, before = urlsplit(stack.url), stack.cpu_seconds()["gateway"]
    for _ in range(repeats):
        reader, writer = await asyncio.open_connection(server.hostname, server.port)
        with closing(writer):
            for head in heads:
                writer.write(head)
                answer = await reader.readuntil(b"\r\n\r\n")
                length = re.search(rb"content-length: (\d+)", answer, re.IGNORECASE)
                if not answer.startswith(b"HTTP/1.1 200") or not length:
                    raise RuntimeError(f"{head!r} was answered with {answer!r}")
                await reader.readexactly(int(length[1]))
    return (stack.cpu_seconds()["gateway"] - before) / repeats * 1000


async def first_visit(*, runs: int = 5, repeats: int = 500) -> list[Figure]:
    """A new browser opens /daily on a link of 150 ms and 1.6 Mbit/s, and keeps the offline copy."""
    with cellrace() as stack, chromium(stack.folder / "chromium") as address:
        stack.wait_until_quiet()
        async with async_playwright() as playwright:
            browser = await playwright.chromium.connect_over_cdp(address)
            visits = [await visit(browser, stack) for _ in range(runs)]
        files = visits[-1][2]
        costs = [await gateway_milliseconds(stack, files, repeats) for _ in range(3)]
    return [
        median_of("from the link to cards on /daily", (each[0] for each in visits), "s", most=1.8),
        median_of("requests until then", (each[1] for each in visits), "", most=12),
        Figure("requests for page files, offline copy included", len(files)),
        median_of("the gateway's CPU for those", costs, "ms", most=4),
    ]
