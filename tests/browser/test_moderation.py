import re

from playwright.async_api import expect

from cellrace_client import Client
from tests.browser.games import page_of
from tests.browser.pages import faults_of, new_player, sign_in, visit_as
from tests.browser.table import button
from tests.hosting.tools import output_of
from tests.support.games import own_entry, until, win
from tests.support.services import eventually


async def test_a_moderator_deals_with_a_reported_name_and_a_suspect_result(visit, server):
    moderator = await new_player(server, "Mod")
    output_of("admin", "grant", moderator["id"], data=server.data)
    async with Client(server.url, name="<i>Rude</i>") as cheat:
        room = await cheat.create(deal="daily")
        await win(room)
        day = room.state.day
        await eventually(lambda: own_entry(cheat, day))

        visitor = await visit_as(visit, server, "Ann", f"/player/{cheat.player.id}")
        await expect(visitor.locator(".game-link")).to_contain_text("Daily")
        await button(visitor, "Report <i>Rude</i>").click()
        await button(visitor, "The name is offensive").click()
        await expect(visitor.locator(".toasts")).to_contain_text("The moderators have it")

        page = await visit()
        await sign_in(page, moderator)
        await page.goto("/me")
        await page.get_by_role("link", name="Moderation").click()
        own = page.locator(".list > li", has=page.locator(f'a[href$="{cheat.player.id}"]'))
        dialog = page.get_by_role("dialog")
        await expect(own).to_have_count(2)
        assert await faults_of(page) == []
        await own.get_by_role("button", name="Rename").click()
        await dialog.get_by_label("Name").fill("Polite")
        await button(page, "Save").click()
        await expect(own).to_contain_text(["Faster than people play"])
        await expect(visitor.get_by_role("heading", level=1)).to_have_text("Polite")

        async with Client(server.url, token=moderator["token"]) as client:
            for answer, state in [("Cancel", "unused"), ("Look anyway", "forfeited")]:
                await own.get_by_role("button", name="Timing and replay").click()
                await expect(dialog).to_contain_text("Give up your own attempt?")
                await button(page, answer).click()
                await until(client, "/api/me", lambda me, to=state: me["today"]["state"] == to)
        await expect(dialog).to_contain_text("Median pause")
        await button(page, "Close").click()

        await own.get_by_role("button", name="Strike").click()
        await dialog.get_by_role("button", name="Strike").click()
        await expect(own).to_have_count(0)
        assert await own_entry(cheat, day) is None
        own_page = await page_of(visit, cheat, "/")
        await expect(own_page.locator(".banner")).to_contain_text("A moderator removed your result")
        await own_page.get_by_role("link", name="Me", exact=True).click()
        await expect(own_page.locator(".past-games")).to_contain_text("Struck by a moderator")
        await page.get_by_role("link", name="Log", exact=True).click()
        await expect(own).to_contain_text(["Result struck", "<i>Rude</i>\u2069 → \u2068Polite"])
        await own.get_by_role("button", name="Undo").click()
        await dialog.get_by_role("button", name="Undo").click()
        await expect(own.first).to_contain_text("Result put back")
        assert await own_entry(cheat, day)

    await page.get_by_role("link", name="Players", exact=True).click()
    await own.get_by_role("button", name="Ban").click()
    await dialog.get_by_role("button", name="Ban").click()
    await expect(visitor.get_by_role("heading", level=1)).to_have_text("There is no such player")
    await page.get_by_role("link", name="Activity").click()
    await expect(page.locator(".chart .line")).to_have_count(4)
    await visitor.goto("/moderation")
    await expect(visitor.get_by_role("heading", level=1)).to_contain_text(
        "for the site’s moderators"
    )


async def test_the_about_page_says_what_is_stored_and_for_how_long(visit):
    page = await visit("/about")
    await expect(page.locator("#privacy")).to_contain_text("erased 7 days after their last visit")
    await expect(page.locator("#privacy")).to_contain_text("Others are kept for 90 days")
    await expect(page.locator(".version")).to_have_text(re.compile(r"^cellrace \d+\.\d+"))
    assert await faults_of(page) == []
