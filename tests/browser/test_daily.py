import re
import time

from playwright.async_api import expect

from cellrace_client import Client
from cellrace_store.clock import day_end
from loadtests.support.processes import free_port
from tests.browser.pages import CLIPBOARD, faults_of, visit_as
from tests.browser.table import button, dealt, line_for, resign, room_of, stat, stored, win
from tests.support import games
from tests.support.sockets import call
from tests.support.stack import serve


async def test_the_attempt_starts_with_one_click_resumes_and_is_shared_without_spoilers(visit):
    page = await visit("/", permissions=CLIPBOARD)
    await expect(page.locator(".banner .primary")).to_have_attribute("href", "/learn")
    await page.locator('.banner a[href="/daily"]').click()
    deal, line = await line_for(page)
    room = room_of(page)
    await expect(page.get_by_text("Ranked", exact=True)).to_be_visible()
    await button(page, "Hint").click()
    await expect(page.get_by_role("dialog")).to_contain_text("wins with hints stand below")
    await button(page, "Cancel").click()

    await page.goto("/")
    await expect(page.locator(".running-games a")).to_have_attribute("href", f"/room/{room}")
    await page.goto("/daily")
    await dealt(page)
    assert room_of(page) == room
    await win(page)
    await expect(page.locator(".result")).to_contain_text(re.compile(r"rank \d+ of \d+"))
    await button(page, "Share").click()
    await expect(page.locator(".toasts")).to_contain_text("Copied")
    shared = (await page.evaluate("navigator.clipboard.readText()")).splitlines()
    assert re.fullmatch(r"cellrace · Daily FreeCell · \d+ \w+ \d{4}", shared[0])
    assert shared[1] == "🟩" * 13 + " 52/52"
    assert re.fullmatch(rf"{len(line)} moves · 0 undos · \d+:\d\d", shared[2])

    newcomer = await visit(shared[-1])
    await expect(newcomer.locator(".banner .button")).to_have_text(["Play today’s deal"])
    assert await newcomer.evaluate("localStorage['cellrace.identity']") is None
    await newcomer.locator(".banner .primary").click()
    await expect(newcomer.get_by_text("Ranked", exact=True)).to_be_visible()

    await page.goto("/daily")
    await expect(page.locator(".leaderboard .you")).to_be_visible()
    await expect(page.locator(".calendar .won")).to_have_count(1)
    await expect(page.locator(".figure", has_text="day in a row").locator("dd")).to_have_text("1")
    assert await faults_of(page) == []
    await button(page, "Play unranked").click()
    await expect(stat(page, "deal")).to_have_text(str(deal))
    await expect(page.get_by_text("Unranked", exact=True)).to_be_visible()


async def test_the_leaderboard_is_live_and_looking_at_it_costs_no_attempt(visit, server):
    looker = await visit_as(visit, server, "Looker", "/")
    await looker.get_by_role("link", name="Daily", exact=True).click()
    await expect(looker.get_by_role("heading", name="Leaderboard")).to_be_visible()
    await expect(looker.get_by_role("timer")).to_contain_text(":")
    await expect(looker.locator(".runners")).to_be_visible()

    fetched = []
    looker.on("request", lambda request: fetched.append(request.url))
    runner = await dealt(await visit_as(visit, server, "Live runner", "/daily"))
    await runner.keyboard.type("1a")
    await stored(runner)
    await expect(looker.locator(".runners")).to_contain_text("Live runner")
    await resign(runner)
    await expect(looker.locator(".runners")).not_to_contain_text("Live runner")
    await expect(looker.locator(".leaderboard tbody tr").first).to_contain_text(
        re.compile(r"\d:\d\d")
    )
    assert [url for url in fetched if "/api/" in url] == []

    await expect(looker.locator("[data-card]")).to_have_count(0)
    await looker.reload()
    await looker.get_by_role("link", name="Play today’s deal").click()
    await expect(looker.get_by_text("Ranked", exact=True)).to_be_visible()


async def test_the_days_rank_falls_when_someone_does_better(visit, server):
    page = await dealt(await visit("/daily"))
    await resign(page)
    badge = page.locator(".result .badge")
    await expect(badge).to_contain_text("rank")
    rank = int(re.search(r"\d+", await badge.text_content())[0])
    async with Client(server.url) as friend:
        await games.win(await friend.create(deal="daily"))
    await expect(badge).to_contain_text(f"Day’s rank {rank + 1} of ")
    day = (await call(server.url, "GET", "/api/daily")).json()["day"]
    total = (await call(server.url, "GET", f"/api/daily/{day}/leaderboard")).json()["total"]
    await expect(badge).to_have_text(f"Day’s rank {rank + 1} of {total}")


async def test_midnight_and_the_days_close_come_by_the_servers_clock(visit, tmp_path):
    port, day = free_port(), "2031-03-14"

    def server_at(minutes_after_midnight):
        moment = day_end(day) / 1000 + 60 * minutes_after_midnight
        return serve(tmp_path, port=port, clock_offset=moment - time.time())

    with server_at(-30) as server:
        async with Client(server.url) as early:
            await early.create(deal="daily")
        page = await visit("/daily?results", base_url=server.url, timezone_id="UTC")
        await expect(page.locator(".eyebrow")).to_contain_text("14 March")
        await expect(page.get_by_role("timer")).to_have_text(re.compile(r"^2\d:\d\d$"))

    with server_at(30):
        await expect(page.locator(".eyebrow")).to_contain_text("15 March")
        await page.goto(f"/daily?day={day}")
        await expect(page.locator(".closing")).to_contain_text("may be finished until 01:00")
        await expect(page.get_by_role("link", name="Play unranked")).to_have_count(0)

    with server_at(61):
        await expect(page.get_by_role("link", name="Play unranked")).to_be_visible()
        await expect(page.locator(".closing")).to_have_count(0)
