import json
from urllib.parse import urlsplit

from playwright.async_api import expect

from cellrace_client import Client
from tests.browser.pages import faults_of, new_player, sign_in
from tests.browser.table import button, dealt, resign
from tests.support.games import until


async def rename(page, name):
    await page.get_by_role("dialog").get_by_label("Name").fill(name)
    await button(page, "Save").click()


async def test_a_player_is_renamed_carried_to_another_device_downloaded_and_deleted(visit):
    page = await dealt(await visit("/deal/1"))
    await page.keyboard.type("6a6b")
    await resign(page)
    await page.get_by_role("link", name="Me", exact=True).click()
    await expect(page.locator(".past-games")).to_contain_text("Deal #1")
    await expect(page.locator(".retention")).to_contain_text("90 days after their last move")
    await expect(page.locator(".retention")).to_contain_text("kept for 7 days")

    await button(page, "Change my name").click()
    await rename(page, "x" * 25)
    await expect(page.get_by_role("alert")).to_have_text("A name has at most 24 characters.")
    await rename(page, "<b>x</b>")
    await expect(page.get_by_role("heading", level=1)).to_have_text("<b>x</b>")

    await button(page, "Get a code").click()
    link = await page.get_by_label("Or open this link there").input_value()
    assert urlsplit(link).query == ""
    assert await faults_of(page) == []
    phone = await visit(link)
    await expect(phone.get_by_role("heading", level=1)).to_have_text("<b>x</b>")
    assert urlsplit(phone.url).fragment == ""
    latecomer = await visit(link)
    await expect(latecomer.locator(".toasts")).to_have_text("That code is wrong, used or expired")

    async with page.expect_download() as download:
        await button(page, "Download my data").click()
    data = json.loads((await (await download.value).path()).read_text())
    assert [game["commands"] for game in data["games"]] == [["6a", "6b", "resign"]]

    await button(page, "Delete me").click()
    await page.get_by_role("dialog").get_by_role("button", name="Delete me").click()
    await expect(page.locator(".toasts")).to_have_text("Your player has been deleted")
    await phone.reload()
    await expect(phone.get_by_role("heading", level=1)).to_have_text("Guest")


async def test_past_games_come_a_page_at_a_time_newest_first(visit, server):
    player = await new_player(server)
    async with Client(server.url, token=player["token"]) as client:
        for deal in range(1, 12):
            await (await client.create(deal=deal)).play("resign")
            await until(client, "/api/me/games", lambda ended, total=deal: ended["total"] == total)
    page = await visit()
    await sign_in(page, player)
    await page.goto("/me")
    names = page.locator(".past-games .game-row .grow b")
    await expect(names).to_have_text([f"Deal #{deal}" for deal in range(11, 1, -1)])
    await button(page, "Next page").click()
    await expect(names).to_have_text(["Deal #1"])
    await expect(button(page, "Next page")).to_be_disabled()


async def test_a_browser_that_the_server_has_forgotten_plays_as_a_new_guest(visit):
    page = await visit()
    await sign_in(page, {"id": "gone", "name": "Gone", "token": "forgotten"})
    await page.goto("/deal/1")
    await dealt(page)
