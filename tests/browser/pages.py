"""What the browser tests ask of any page."""

import json
from pathlib import Path

import httpx
from playwright.async_api import expect

PATIENCE_SECONDS = 20
DESK = {"width": 1280, "height": 720}
PHONE = {"width": 360, "height": 740}
PHONE_ON_ITS_SIDE = {"width": 740, "height": 360}

AXE = Path(__file__).parents[2] / "clients/web/node_modules/axe-core/axe.min.js"


async def loaded(page):
    await expect(page.locator("main:not([aria-busy]) > *").first).to_be_attached()


async def new_player(server, name=None):
    async with httpx.AsyncClient(base_url=server.url) as http:
        response = await http.post("/api/players", json={"name": name})
    return response.raise_for_status().json()


async def sign_in(page, identity):
    """Make a page that is still blank play as this `{id, name, token}`."""
    stored = json.dumps(json.dumps(identity))
    await page.context.add_init_script(
        f"if (location.host) localStorage['cellrace.identity'] ??= {stored}"
    )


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
