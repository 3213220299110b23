"""What the pages show once an absent player's minute has run out, on a clock that tests move."""

import re

import pytest_asyncio
from playwright.async_api import expect

from loadtests.support.processes import RedisServer
from tests.browser.games import get_ready, page_of, race_of, room_on, step
from tests.browser.table import button, dealt, keys_for
from tests.support.lines import winning_line
from tests.support.services import eventually, services


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("absence")) as redis:
        async with services(redis.url, countdown_ms=200) as site:
            yield site


async def test_a_win_made_offline_is_kept_and_is_said_to_be_too_late(visit, server, network):
    async with race_of(server, ["Ann", "Bob"], deal=1) as race:
        await race.start()
        path = f"/room/{race.room}"
        ann = await dealt(await page_of(visit, race.clients[0], path))
        bob = await dealt(await page_of(visit, race.clients[1], path, base_url=network.url))
        await race.views[1].leave()
        network.cut()
        await bob.keyboard.type(keys_for(1, winning_line(1)))
        await race.play(0, [*winning_line(1)[:-1], "resign"])

        async def end_of_the_wait():
            return (await room_on(server, race.room))["seats"][1]["away_until"]

        server.set_time(await eventually(end_of_the_wait))
        await expect(step(ann, 1)).to_contain_text("Ann")

        network.mend()
        await expect(bob.locator(".result")).to_contain_text("too late for the race")
        seats = (await room_on(server, race.room))["seats"]
        assert [(seat["tally"]["status"], seat["place"]) for seat in seats] == [
            ("resigned", 1),
            ("won", 2),
        ]


async def test_a_series_waits_a_minute_for_its_host_and_then_anyone_starts(visit, server):
    async with race_of(server, ["Ann", "Bob", "Cat"], deal=1, seats=3, start="host") as race:
        await race.start()
        for racer in range(3):
            await race.play(racer, ["resign"])
        await race.views[0].leave()
        rematch, _ = [await view.rematch() for view in race.views[1:]]
        await rematch.ready()
        cat = await page_of(visit, race.clients[2], f"/room/{rematch.id}")
        await get_ready(cat)
        await expect(cat.locator("main")).to_contain_text(
            re.compile(r"Waiting for the host, .Ann.…\s*[01]:\d\d")
        )
        await expect(cat.get_by_role("button", name="Start with")).to_have_count(0)

        host_until = (await room_on(server, rematch.id))["host_until"]
        # In steps, so that those who are here are heard from throughout.
        while server.clock.now() < host_until:
            server.set_time(server.clock.now() + 5000)
            await rematch.ready()
            await cat.reload()
            await expect(cat.locator(".lobby")).to_be_visible()
        await button(cat, "Start with 2 players").click()
        await dealt(cat)
