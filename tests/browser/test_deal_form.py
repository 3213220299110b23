from playwright.async_api import expect

from tests.browser.pages import PHONE


async def test_a_difficulty_is_offered_only_for_a_drawn_deal_of_freecell(visit):
    page = await visit("/race", viewport=PHONE)
    difficulty, variant = page.locator("[name=difficulty]"), page.locator("[name=variant]")
    await expect(difficulty).to_be_visible()
    for deal in ("daily", "number"):
        await page.locator(f"[name=deal][value={deal}]").check()
        await expect(difficulty).to_be_hidden()
    await page.locator("[name=number]").fill("617")
    await page.locator("[name=deal][value=drawn]").check()
    await expect(difficulty).to_be_visible()
    await variant.select_option("bakers")
    await expect(difficulty).to_be_hidden()
    await variant.select_option("freecell")
    await expect(difficulty).to_be_visible()
