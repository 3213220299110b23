"""A club from its making to a removal, as its admin and a newcomer see it."""

from playwright.async_api import expect

from cellrace_client import Client
from tests.browser.events import confirm, isolated, status
from tests.browser.pages import CLIPBOARD, PHONE, faults_of, new_player, sign_in
from tests.support.games import win
from tests.support.sockets import call


async def test_a_club_turns_the_daily_into_a_league_and_a_removal_shuts_it_at_once(visit, server):
    founder = await new_player(server, "<b>Ann</b>")
    admin = await visit(permissions=CLIPBOARD)
    await sign_in(admin, founder)
    await admin.goto("/clubs")
    await admin.get_by_label("Name of the club").fill("Third floor")
    await admin.get_by_role("button", name="Make a club").click()
    link = await admin.get_by_label("Anyone with this link can join").input_value()

    guest = await visit(link, viewport=PHONE, locale="ru-RU")
    await guest.locator(".name-prompt input").fill("Борис")
    await guest.get_by_role("button", name="Вступить в клуб").click()
    await expect(guest.get_by_text("Сегодня сыграли: 0 из 2")).to_be_visible()
    await admin.get_by_role("button", name="Leave the club").focus()
    async with Client(server.url, token=founder["token"]) as client:
        await win(await client.create("solo", deal="daily"))
    await expect(guest.locator(".club-table tbody tr")).to_contain_text("<b>Ann</b>1")
    await expect(admin.get_by_text("Played today: 1 of 2")).to_be_visible()
    await expect(admin.get_by_role("button", name="Leave the club")).to_be_focused()
    await admin.get_by_role("button", name="Copy for the chat").click()
    copied = await admin.evaluate("navigator.clipboard.readText()")
    assert copied.endswith(f"\n1. {isolated('<b>Ann</b>')} — 1")
    async with admin.expect_download() as download:
        await admin.get_by_role("link", name="CSV").click()
    assert "1,<b>Ann</b>,1,1" in (await (await download.value).path()).read_text("utf-8-sig")

    await admin.get_by_role("button", name="Weekly event").click()
    await admin.get_by_label("Time zone").select_option("Europe/Berlin")
    await admin.get_by_role("button", name="Save").click()
    await expect(admin.get_by_text("Every Friday at 18:00 (Europe/Berlin)")).to_be_visible()
    await expect(
        guest.locator(".club-events").get_by_role("link", name="Third floor").first
    ).to_be_visible()
    assert [*await faults_of(admin), *await faults_of(guest)] == []

    daily = await admin.context.new_page()
    await daily.goto("/daily?results")
    await expect(daily.locator(".panel.day-clubs")).to_contain_text("Third floor: place 1 of 1")

    member = await guest.evaluate("JSON.parse(localStorage['cellrace.identity']).token")
    terms = {"title": "Own", "pace": "live", "deals": [1], "club": admin.url.split("/")[-1]}
    event = (await call(server.url, "POST", "/api/events", member, json=terms)).json()["event"]
    await daily.goto(f"/event/{event}")
    await confirm(daily, "Cancel the event")
    await expect(status(daily)).to_contain_text("The event was cancelled")

    await admin.get_by_role("button", name=f"Manage {isolated('Борис')}").click()
    await admin.get_by_role("button", name="Remove").click()
    question = f"Remove {isolated('Борис')} from {isolated('Third floor')}?"
    await admin.get_by_role("dialog", name=question).get_by_role("button", name="Remove").click()
    await expect(guest.get_by_role("heading", level=1)).to_have_text(
        "Такого клуба нет, или вы в нём не состоите"
    )
    other = await guest.context.new_page()
    await other.goto(link)
    await other.get_by_role("button", name="Вступить в клуб").click()
    await expect(other.get_by_text("Админ исключил вас из этого клуба.")).to_be_visible()

    await confirm(admin, "Renew the link")
    field = admin.get_by_label("Anyone with this link can join")
    await expect(field).not_to_have_value(link)
    await other.goto(await field.input_value())
    await other.get_by_role("button", name="Вступить в клуб").click()
    await expect(guest.get_by_role("heading", level=1)).to_have_text("Third floor")
