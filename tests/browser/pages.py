"""What the browser tests ask of any page."""

import json
from pathlib import Path

from playwright.async_api import expect

from tests.support.sockets import call

PATIENCE_SECONDS = 20
DESK = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 740}
PHONE_ON_ITS_SIDE = {"width": 740, "height": 360}
CLIPBOARD = ["clipboard-read", "clipboard-write"]

AXE = Path(__file__).parents[2] / "clients/web/node_modules/axe-core/axe.min.js"


async def loaded(page):
    await expect(page.locator("main:not([aria-busy]) > *").first).to_be_attached()


async def new_player(server, name=None):
    response = await call(server.url, "POST", "/api/players", json={"name": name})
    return response.raise_for_status().json()


async def sign_in(page, identity):
    """Make a page that is still blank play as this `{id, name, token}`."""
    stored = json.dumps(json.dumps(identity))
    await page.context.add_init_script(
        f"if (location.host) localStorage['cellrace.identity'] ??= {stored}"
    )


async def choose_setting(page, option):
    await page.get_by_role("button", name="Settings").click()
    await page.get_by_role("radio", name=option, exact=True).check()
    await page.get_by_role("button", name="Close").click()


async def serious_violations(page):
    """What axe-core rates serious or critical, once nothing is still fading in."""
    assert AXE.exists(), "run `npm ci` in clients/web first"
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(AXE.read_text() + ";0")
    return await page.evaluate("""async () => {
        for (const animation of document.getAnimations()) {
            if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
        }
        const { violations } = await axe.run({ resultTypes: ["violations"] });
        return violations
            .filter(({ impact }) => impact === "serious" || impact === "critical")
            .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)}`));
    }""")


async def scrolls_sideways(page):
    return await page.evaluate(
        "document.documentElement.scrollWidth > document.documentElement.clientWidth"
    )


async def visit_as(visit, server, name, path, **options):
    page = await visit(**options)
    await sign_in(page, await new_player(server, name))
    await page.goto(path)
    return page


async def faults_of(page):
    """What is wrong with the page as it stands: for axe-core, and on a phone's width."""
    await loaded(page)
    faults = await serious_violations(page)
    size = page.viewport_size
    await page.set_viewport_size(PHONE)
    # Boards and charts take their new size before the next frame is drawn.
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    if await scrolls_sideways(page):
        faults.append(f"{page.url} scrolls sideways")
    await page.set_viewport_size(size)
    return faults


async def set_hidden(page, hidden):
    """Send the tab to the background or bring it back, which a headless browser never does."""
    await page.evaluate(
        """(hidden) => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )
