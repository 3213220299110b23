import pytest
from playwright.async_api import expect

from tests.browser.pages import choose_setting, faults_of
from tests.browser.table import button, card, dealt, place, stat


@pytest.mark.parametrize(("locale", "scheme"), [("en-GB", "light"), ("ru-RU", "dark")])
async def test_every_page_passes_axe_and_fits_a_phone(visit, locale, scheme):
    page = await visit(locale=locale, color_scheme=scheme)
    for path in "/", "/rules", "/race", "/me", "/daily?results", "/deal/1":
        await page.goto(path)
        assert await faults_of(page) == [], path
        await expect(page.locator("html")).to_have_attribute("lang", locale[:2])


async def test_the_tables_page_is_under_150_kb_and_can_be_installed(visit, server):
    page = await dealt(await visit("/deal/1"))
    entries = await page.evaluate("""() => ["navigation", "resource"]
        .flatMap((type) => performance.getEntriesByType(type))
        .map((entry) => [entry.name, entry.encodedBodySize])""")
    assert all(address.startswith(server.url) for address, _ in entries)
    assert 20_000 < sum(size for _, size in entries) < 150_000

    browser = await page.context.new_cdp_session(page)
    assert (await browser.send("Page.getAppManifest"))["errors"] == []
    obstacles = (await browser.send("Page.getInstallabilityErrors"))["installabilityErrors"]
    # Each test's browser context is an incognito one.
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}


async def test_practice_deals_the_chosen_variant_and_settings_outlive_a_reload(visit):
    page = await visit("/", reduced_motion="no-preference")
    await page.get_by_label("Variant").select_option("freecell-2")
    await page.get_by_label("Deal number").fill("#617")
    await button(page, "Deal the cards").click()
    await expect(stat(page, "deal")).to_have_text("617")
    await expect(place(page, "c")).to_have_count(0)

    await choose_setting(page, "Four colours")
    await choose_setting(page, "Reduced")
    await choose_setting(page, "On")
    await page.reload()
    colours = {
        await card(page, f"K{suit}").locator("svg").evaluate("face => getComputedStyle(face).color")
        for suit in "CDHS"
    }
    assert len(colours) == 4
    await page.evaluate("""() => {
        const { start } = OscillatorNode.prototype;
        OscillatorNode.prototype.start = function (at) {
            window.sounded = true;
            start.call(this, at);
        };
    }""")
    await page.keyboard.type("1a")
    assert await page.evaluate("window.sounded")
    assert await page.evaluate("document.getAnimations().length") == 0
    await expect(stat(page, "moves")).to_have_text("1")
