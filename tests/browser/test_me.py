import json
import re
from urllib.parse import urlsplit

import redis
from playwright.async_api import expect

from cellrace_client import Client
from cellrace_store import keys
from tests.browser.pages import faults_of, new_player, set_hidden, sign_in
from tests.browser.table import button, dealt, resign
from tests.hosting.tools import output_of
from tests.support.games import until
from tests.support.services import eventually
from tests.support.sockets import call


def heading(page):
    return page.get_by_role("heading", level=1)


def with_names(text):
    """In a sentence, a name stands between isolating marks, written here as `[` and `]`."""
    return text.replace("[", "\u2068").replace("]", "\u2069")


async def confirm(page, question, answer):
    dialog = page.get_by_role("dialog", name=with_names(question))
    await dialog.get_by_role("button", name=answer).click()


async def enter_code(page, code):
    await page.get_by_label("I have a code").fill(code)
    await button(page, "Use the code").click()


async def code_of(server, kind, player):
    return (await call(server.url, "POST", f"/api/me/{kind}", player["token"])).json()["code"]


async def visit_me(visit, player, **options):
    page = await visit(**options)
    await sign_in(page, player)
    await page.goto("/me")
    await expect(heading(page)).to_have_text(player["name"])
    return page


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
    await expect(page.get_by_role("dialog")).to_contain_text("A name has at most 24 characters.")
    await rename(page, "<b>x</b>")
    await expect(heading(page)).to_have_text("<b>x</b>")

    await button(page, "Get a code").click()
    link = await page.get_by_label("Or open this link there").input_value()
    assert urlsplit(link).query == ""
    assert await faults_of(page) == []
    phone = await visit(link)
    await expect(heading(phone)).to_have_text("<b>x</b>")
    assert urlsplit(phone.url).fragment == ""
    latecomer = await visit(link)
    await expect(latecomer.get_by_role("alert")).to_have_text("That code is wrong, used or expired")

    async with page.expect_download() as download:
        await button(page, "Download my data").click()
    data = json.loads((await (await download.value).path()).read_text())
    assert [game["commands"] for game in data["games"]] == [["6a", "6b", "resign"]]

    await button(page, "Delete me").click()
    await confirm(page, "Delete [<b>x</b>] for good?", "Delete me")
    await expect(page.locator(".toasts")).to_have_text("Your player has been deleted")
    await expect(heading(phone)).to_have_text("Guest")


async def test_past_games_come_a_page_at_a_time_newest_first(visit, server):
    player = await new_player(server)
    async with Client(server.url, token=player["token"]) as client:
        for deal in range(1, 12):
            await (await client.create(deal=deal)).play("resign")
            await until(client, "/api/me/games", lambda ended, total=deal: ended["total"] == total)
    page = await visit()
    await sign_in(page, player)
    await page.goto("/me")
    names = page.locator(".past-games .game-description > b")
    await expect(names).to_have_text([f"Deal #{deal}" for deal in range(11, 1, -1)])
    await button(page, "Next page").click()
    await expect(names).to_have_text(["Deal #1"])
    await expect(button(page, "Next page")).to_be_disabled()


async def test_a_player_comes_back_from_the_cookie_when_storage_is_empty(visit, server):
    page = await visit("/rules")
    # All that the released version stored.
    stored = json.dumps(await new_player(server, "Ann"))
    await page.evaluate("(stored) => localStorage['cellrace.identity'] = stored", stored)
    await page.reload()
    (cookie,) = await eventually(page.context.cookies)
    assert cookie["httpOnly"]
    await page.evaluate("localStorage.clear()")
    await page.goto("/me")
    await expect(heading(page)).to_have_text("Ann")

    await page.locator(".devices").get_by_role("button", name="Sign out").click()
    await expect(page.get_by_role("dialog")).to_contain_text("never get this player back")
    await confirm(page, "Sign [Ann] out of “Chrome, Linux #", "Sign out")
    await expect(page.locator(".toasts")).to_have_text("You are signed out")
    assert await page.context.cookies() == []


async def test_a_recovery_code_gives_the_player_back_though_the_first_answer_is_lost(visit, server):
    page = await visit_me(visit, await new_player(server, "Ann"))
    await button(page, "Make a recovery code").click()
    code = await page.locator("dialog code").inner_text()

    async def lose_answer(route):
        await route.fetch()
        await route.abort()

    other = await visit("/me")
    await other.route("**/api/recoveries", lose_answer, times=1)
    await enter_code(other, code.lower())
    await expect(other.get_by_role("alert")).to_have_text("No connection to the server")
    await other.reload()
    await enter_code(other, code)
    await expect(other.get_by_role("dialog")).to_contain_text(with_names("Recovery code for [Ann]"))
    assert await other.locator("dialog code").inner_text() != code
    await button(other, "I have written it down").click()
    await expect(heading(other)).to_have_text("Ann")

    await button(page, "I have written it down").click()
    name = await other.locator(".devices li", has_text="This browser").locator("b").inner_text()
    assert re.fullmatch(r"Chrome, Linux #\w{4}", name)
    await button(page.locator(".devices li", has_text=name), "Sign out").click()
    await confirm(page, f"Sign [Ann] out of “{name}”?", "Sign out")
    await expect(other.locator(".profile")).to_contain_text(with_names("signed in as [Ann]"))
    await expect(page.locator(".recovery")).to_contain_text("Your recovery code no longer works")


async def test_a_recovery_code_is_neither_closed_nor_replaced_by_accident(visit, server):
    player = await new_player(server, "Ann")
    page, stale = await visit_me(visit, player), await visit_me(visit, player)
    # A hidden tab is told of no change.
    await set_hidden(stale, True)
    await button(page, "Make a recovery code").click()
    code = await page.locator("dialog code").inner_text()
    for _ in range(3):
        await page.keyboard.press("Escape")
    await page.mouse.click(2, 2)
    await page.evaluate("history.pushState(null, '', '/rules'); history.back()")
    await page.wait_for_url("**/me")
    await expect(page.locator("dialog code")).to_be_visible()

    await button(stale, "Make a recovery code").click()
    await confirm(stale, "Replace the recovery code of [Ann]?", "Cancel")
    assert (await call(server.url, "POST", "/api/codes", json={"code": code})).status_code == 200
    await button(stale, "Make a recovery code").click()
    await confirm(stale, "Replace the recovery code of [Ann]?", "Replace the code")
    await expect(stale.locator("dialog code")).to_be_visible()
    assert (await call(server.url, "POST", "/api/codes", json={"code": code})).status_code == 404


async def test_every_tab_follows_a_switch_of_player_and_the_earlier_one_is_kept(visit, server):
    guest, real = await new_player(server, "Passer-by"), await new_player(server, "Real")
    first = await visit_me(visit, guest)
    await button(first, "Delete me").click()
    table, second = [await first.context.new_page() for _ in range(2)]
    await table.goto("/deal/1")
    await dealt(table)
    await second.goto("/me")

    await enter_code(second, "WRONG")
    await expect(second.get_by_role("alert")).to_contain_text("That code is wrong")
    await expect(second.get_by_role("dialog")).to_have_count(0)
    await enter_code(second, await code_of(server, "transfer", real))
    await confirm(second, "Switch from [Passer-by] to [Real]?", "Use the code")
    await expect(heading(first)).to_have_text("Real")
    await expect(first.get_by_role("dialog")).to_have_count(0)
    await expect(heading(table)).to_contain_text("This browser now plays as")

    await call(server.url, "PATCH", "/api/me", real["token"], json={"name": "Renamed"})
    await expect(heading(first)).to_have_text("Renamed")
    await button(first, "Switch back").click()
    await expect(heading(second)).to_have_text("Passer-by")
    await expect(second.locator(".switching li")).to_contain_text("Renamed")
    await button(table, "Continue").click()
    await dealt(table)


async def test_a_banned_player_is_told_so_and_is_themselves_again_after_it(visit, server):
    player = await new_player(server, "Ann")
    page = await visit_me(visit, player)
    output_of("admin", "ban", player["id"], data=server.data)
    await expect(heading(page)).to_have_text(with_names("[Ann] is banned from this site"))
    await page.goto("/deal/1")
    await expect(heading(page)).to_have_text("This player is banned from the site")
    output_of("admin", "unban", player["id"], data=server.data)
    await page.get_by_role("link", name="Home page").click()
    await page.get_by_role("link", name="Me", exact=True).click()
    await expect(heading(page)).to_have_text("Ann")


async def test_a_player_whom_an_empty_store_did_not_know_is_back_with_the_real_one(visit, server):
    player = await new_player(server, "Ann")
    page = await visit()
    await sign_in(page, player)
    with redis.Redis.from_url(server.redis_url, protocol=2) as store:
        account = keys.player(player["id"]).account
        store.rename(account, "aside")
        await page.goto("/deal/1")
        await dealt(page)
        guest = await page.evaluate("JSON.parse(localStorage['cellrace.identity']).id")
        store.rename("aside", account)
        assert store.delete(keys.player(guest).account)
    await page.goto("/me")
    await expect(heading(page)).to_have_text("Ann")
