import re

from playwright.async_api import expect

from cellrace_client import Client
from tests.browser.games import Race, get_ready, page_of, race_of, step
from tests.browser.pages import CLIPBOARD, PHONE, faults_of
from tests.browser.table import button, dealt, room_of
from tests.support.lines import winning_line
from tests.support.sockets import greeted_socket


async def test_a_groups_series_keeps_seats_counts_every_round_and_links_to_each(visit, server):
    async with race_of(server, ["Ann", "Bob", "Cat"], deal=1, seats=3) as race:
        await race.start()
        for racer, commands in enumerate([[], ["6a", "6b"], []]):
            await race.play(racer, [*commands, "resign"])
        first = f"/room/{race.room}"
        ann = await page_of(visit, race.clients[0], first, viewport=PHONE, permissions=CLIPBOARD)
        await expect(ann.locator(".result h2")).to_have_text("Place 2")
        await expect(ann.locator(".result")).to_contain_text(re.compile("Bob. wins on cards home"))

        others = [await view.rematch() for view in race.views[1:]]
        for view in others:
            await view.ready()
        await expect(ann.locator(".rematch-askers")).to_contain_text(re.compile("Bob.*Cat"))
        await expect(button(ann, "Rematch")).to_be_in_viewport(ratio=1)
        assert await faults_of(ann) == []
        await button(ann, "More").click()
        await ann.get_by_role("link", name="Replay").click()
        stranger = await visit(f"/room/{others[0].id}")
        await expect(stranger.locator(".awaited")).to_contain_text("Ann")
        await expect(stranger.get_by_text("The free seats are kept")).to_be_visible()
        await expect(button(stranger, "Take a seat")).to_have_count(0)
        await stranger.close()

        await ann.go_back()
        await button(ann, "Rematch").click()
        await get_ready(ann)
        await dealt(ann)
        second = room_of(ann)
        for view in others:
            await view.started()
            for command in winning_line(view.state.deal):
                await view.play(command)
        async with Client(server.url, token=race.clients[0].token) as own:
            await (await own.join(second)).play("resign")

    table = ann.locator(".series-table tbody tr")
    await expect(table).to_have_text(["Bob112", "Cat220", "Ann230"])
    await button(ann, "More").click()
    await button(ann, "Copy standings").click()
    await expect(ann.locator(".toasts")).to_contain_text("Copied")
    text = await ann.evaluate("navigator.clipboard.readText()")
    copied = re.sub("[\u2068\u2069]", "", text).splitlines()
    assert [line.split(" — ")[0] for line in copied[1:4]] == ["1. Bob", "2. Cat", "3. Ann"]
    assert copied[4:] == ["Series: Bob 2, Cat 0, Ann 0", f"{server.url}/room/{second}?result"]

    await ann.get_by_role("link", name="Round 1").click()
    await expect(step(ann, 2)).to_contain_text(["Ann", "Cat"])
    await ann.reload()
    await expect(step(ann, 2)).to_contain_text(["Ann", "Cat"])
    await ann.goto(first)
    await expect(step(ann, 3)).to_contain_text("Ann")


async def test_a_round_that_runs_out_says_so_and_its_rematch_takes_a_chosen_deal(visit, server):
    async with race_of(server, ["Ann", "Bob"], deal=1, time_limit=5) as race:
        await race.start()
        await race.play(0, ["6a", "6b"])
        ann = await page_of(visit, race.clients[0], f"/room/{race.room}")
        await expect(ann.locator(".result h2")).to_have_text("Place 1")
        await expect(ann.locator(".result")).to_contain_text("The time ran out")
        await button(ann, "More").click()
        await button(ann, "Rematch on a chosen deal").click()
        await ann.get_by_label("Deal number").fill("617")
        await ann.get_by_role("dialog").get_by_role("button", name="Rematch").click()
        await expect(ann.locator(".lobby")).to_contain_text("Deal #617")
        await expect(ann.locator(".lobby .series")).to_contain_text("Ann 1")
        await expect(ann.locator(".awaited")).to_contain_text("Bob")


async def test_a_loser_who_plays_on_is_called_and_a_winner_who_sits_out_stays_listed(visit, server):
    async with race_of(server, ["Ann", "Bob", "Cat"], deal=1, seats=3) as race:
        await race.start()
        cat = await dealt(await page_of(visit, race.clients[2], f"/room/{race.room}"))
        await race.play(0, winning_line(1))
        await race.play(1, ["resign"])
        await race.views[1].rematch()
        await expect(cat.locator(".rematch-call")).to_contain_text("A rematch is waiting for you")
        await button(cat, "Rematch").click()
        await cat.get_by_role("dialog").get_by_role("button", name="Rematch").click()
        await get_ready(cat)
        await expect(cat.locator(".series-table tbody tr").first).to_have_text("Ann11")
        await expect(cat.locator(".awaited")).to_contain_text(re.compile(r"Ann.*\d:\d\d"))


async def test_a_finisher_sees_whose_time_runs_and_is_then_offered_a_new_rival(visit, server):
    async with Client(server.url, name="Ann") as ann:
        own = await ann.create("race", deal=1)
        async with Client(server.url, name="Bob") as bob:
            theirs = await bob.join(own.id)
            await Race([ann, bob], [own, theirs]).start()
        await own.play("resign")
        page = await page_of(visit, ann, f"/room/{own.id}")
        waiting = re.compile(r"Waiting for .Bob. to reconnect: [01]:\d\d")
        await expect(page.locator(".summary .waiting")).to_have_text(waiting)

        # Bob does not follow the room, so the last word on his presence stays that he has gone.
        async with greeted_socket(server.url, token=bob.token) as back:
            await back.play(own.id, ["resign"])
        await expect(page.locator(".result .primary")).to_have_text("Find a new rival")
