import re

from playwright.async_api import expect

from cellrace_client import Client
from tests.browser.games import get_ready, page_of, race_of, seat
from tests.browser.pages import PHONE, faults_of, set_hidden, visit_as
from tests.browser.table import button, dealt, room_of


def badge(page, index):
    return seat(page, index).locator(".badge")


async def test_nobody_is_dealt_in_while_their_tab_is_hidden(visit, server):
    async with Client(server.url) as guest:
        host = await visit("/race")
        await host.get_by_role("radio", name="Today’s deal").check()
        await button(host, "Create the race").click()
        await get_ready(host)
        await button(host, "Not ready").click()
        await expect(badge(host, 0)).to_have_text("waiting")
        await get_ready(host)
        await expect(badge(host, 0)).to_have_text("ready")

        await set_hidden(host, True)
        await expect(badge(host, 0)).to_have_text("waiting")
        view = await guest.join(room_of(host))
        await view.ready()
        assert view.state.phase == "lobby"
        await expect(host).to_have_title(re.compile("^They are waiting for you!"))

        await set_hidden(host, False)
        await dealt(host)
        await expect(host.get_by_text("Ranked", exact=True)).to_be_visible()


async def test_the_host_starts_a_titled_race_without_those_who_are_not_ready(visit, server):
    host = await visit_as(visit, server, "Ann", "/race")
    await host.get_by_label("Title").fill("<i>Friday</i>")
    await host.get_by_label("Seats").select_option("4")
    await button(host, "Create the race").click()
    await expect(host.get_by_role("heading", name="<i>Friday</i>", exact=True)).to_be_visible()
    await expect(host.get_by_alt_text("QR code")).to_have_attribute("src", re.compile("^data:"))
    await expect(host.get_by_label("What should the others call you?")).to_be_hidden()
    await get_ready(host)

    newcomer = await visit(host.url, viewport=PHONE)
    name = newcomer.get_by_label("What should the others call you?")
    await name.fill("x" * 25)
    await get_ready(newcomer)
    await expect(newcomer.get_by_role("alert")).to_contain_text("24")
    await name.fill("Bob")
    await get_ready(newcomer)
    await expect(seat(host, 1)).to_contain_text("Bob")
    await expect(newcomer.get_by_text("Waiting for the host to start…")).to_be_visible()

    slow = await visit_as(visit, server, "Slow", host.url)
    await expect(seat(host, 2)).to_be_visible()
    assert await faults_of(host) == []
    await button(host, "Start with 2 players").click()
    await expect(host.get_by_role("dialog")).to_contain_text(re.compile("Not ready: .Slow"))
    await button(host, "Start").click()
    await dealt(newcomer)
    await expect(slow.get_by_text("This race has already started")).to_be_visible()


async def test_a_second_tab_leaves_the_first_ones_seat_and_readiness_alone(visit, server):
    async with race_of(server, ["Ann"]) as race:
        first = await visit(f"/room/{race.room}")
        await expect(seat(first, 1)).to_be_visible()
        await get_ready(first)
        await expect(badge(first, 1)).to_have_text("ready")
        second = await first.context.new_page()
        async with second.expect_websocket() as opened:
            await second.goto(first.url)
        await expect(badge(second, 1)).to_have_text("ready")
        await set_hidden(second, True)
        async with (await opened.value).expect_event("framesent", lambda sent: "leave" in sent):
            await second.get_by_role("link", name="Leave").click()
        await race.ready()
        await dealt(first)


async def test_only_what_can_work_is_offered_on_a_daily_race(visit, server):
    options = {"deal": "daily", "spectators": "progress", "seats": 3}
    async with race_of(server, ["Ann", "Bob"], **options) as race, Client(server.url) as busy:
        attempt = await busy.create(deal="daily")
        page = await page_of(visit, busy, f"/room/{race.room}")
        await expect(page.get_by_text("is running in another game")).to_be_visible()
        await expect(button(page, "Take a seat")).to_have_count(0)
        resume = page.get_by_role("link", name="Resume today’s deal")
        await expect(resume).to_have_attribute("href", f"/room/{attempt.id}")

        await race.start()
        watcher = await visit_as(visit, server, "Watcher", f"/room/{race.room}?watch")
        await expect(watcher.locator(".guard")).to_contain_text("progress only")
        await expect(button(watcher, "Show the boards")).to_be_hidden()

        for racer in 0, 1:
            await race.play(racer, ["resign"])
        await expect(button(watcher, "Show the boards")).to_be_visible()
        await expect(button(page, "Show the boards")).to_be_hidden()
        await attempt.play("resign")
        await expect(page.locator(".frame [data-card]")).to_have_count(104)
