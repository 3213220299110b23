from playwright.async_api import expect

from cellrace_engine import export, replay
from tests.browser.games import scrubber
from tests.browser.pages import PHONE, faults_of
from tests.browser.table import button, piles_of, piles_on
from tests.support.lines import winning_line


def text_box(page):
    return page.locator("textarea")


async def test_the_example_plays_by_itself_and_survives_a_reload(visit):
    page = await visit("/import", viewport=PHONE, reduced_motion="no-preference")
    await button(page, "Example").click()
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Won · 39 moves · 1142 points")).to_be_visible()
    await expect(scrubber(page)).not_to_have_value("0")
    await page.emulate_media(reduced_motion="reduce")
    await page.reload()
    await button(page, "To the end").click()
    await expect(page.locator("[data-place=h] [data-card]")).to_have_count(52)
    await page.go_back()
    assert (await text_box(page).input_value()).startswith("#617\n83 8a")


async def test_a_utf16_file_names_its_own_deal_and_variant(visit):
    line = winning_line(5, "seahaven")[:12]
    saved = export(5, "seahaven", line).replace("\n", "\r\n").encode("utf-16")
    page = await visit("/import")
    async with page.expect_file_chooser() as opening:
        await button(page, "Open a file").click()
    chooser = await opening.value
    await chooser.set_files({"name": "5.txt", "mimeType": "text/plain", "buffer": saved})
    await expect(page.get_by_text("Deal #5 · Seahaven Towers")).to_be_visible()
    await expect(page.get_by_text("The text stops before the game is won.")).to_be_visible()
    await button(page, f"7 {line[6]}").click()
    assert await piles_on(page) == piles_of(replay(5, "seahaven", line[:7]))
    offer = page.get_by_role("link", name="Play this deal")
    await expect(offer).to_have_attribute("href", "/deal/5?variant=seahaven")


async def test_another_solution_starts_with_an_empty_form(visit):
    page = await visit("/import")
    await text_box(page).fill("83")
    await page.locator("[name=deal]").fill("617")
    await button(page, "Watch").click()
    await page.get_by_role("link", name="Another solution").click()
    await expect(page.locator("[name=deal]")).to_have_value("")
    await text_box(page).fill("#11 982\n1a")
    await button(page, "Watch").click()
    await expect(page.get_by_text("Deal #11982")).to_be_visible()


async def test_each_bad_text_is_explained_in_russian_and_kept(visit):
    page = await visit("/import", locale="ru-RU", viewport=PHONE)
    cases = [
        ("", "", "Здесь нет ходов"),
        ("8a 8b", "", "В тексте нет номера расклада"),
        ("8a 8b", "1000001", "число от 1 до 1 000 000"),
        ("8a 8b", "61,7", "число от 1 до 1 000 000"),
        ("#617\n8a 8b", "618", "для расклада 617, а не 618"),
        ("Nothing but some words here", "617", "Здесь нет ходов"),
        ("{\\rtf1 8a 8b}", "617", "Это не простой текст"),
        ("я" * 33_000, "617", "больше 64 КиБ"),
        ("QH to KC", "617", "В записи «qh to kc» названа карта"),
        ("#617 cellrace spider", "", "для варианта «spider»"),
        ("83 8а", "#617", "только латинские буквы"),
        ("8a 8b 7a", "617", "Ход 3, «7a», сделать нельзя.В ячейке a уже лежит"),
    ]
    for text, deal, cause in cases:
        await text_box(page).fill(text)
        await page.locator("[name=deal]").fill(deal)
        await button(page, "Смотреть").click()
        await expect(page.get_by_role("alert")).to_contain_text(cause)
        await expect(text_box(page)).to_have_value(text)
    assert await faults_of(page) == []
    await button(page, "EN").click()
    await expect(button(page, "Watch")).to_be_visible()
    await expect(text_box(page)).to_have_value("8a 8b 7a")
