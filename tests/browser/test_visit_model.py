"""The load tests' model of a first visit sends what a real browser does.

Where one of these fails, a page has changed what it asks for: change loadtests/visits/pages.py too.
"""

import asyncio
import json
import re
from collections import Counter
from contextlib import suppress
from functools import partial

import pytest
from playwright.async_api import expect

from loadtests.support.recording import recording
from loadtests.visits import pages, roles, tab
from loadtests.visits.site import Site, files_of
from loadtests.visits.waits import Waits
from tests.browser.events import Party, status
from tests.browser.pages import PHONE
from tests.browser.table import button, dealt, keys_for, stat
from tests.hosting.tools import ROOT
from tests.support.lines import winning_line
from tests.support.services import eventually
from tests.support.stack import serve

# Moves and pings depend on how long a visit takes, and only a page on loopback asks for the site.
UNCOUNTED = ("play", "ping", "GET /api/site")
# A page may ask for something once more or less, as its answers come in another order.
LEEWAY = 0.25


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """What a page asks for depends on who else is there, so no other test shares this server."""
    with serve(tmp_path_factory.mktemp("visits")) as running:
        yield running


def kinds(relay):
    """How often each route was asked for, and each type of message was sent."""
    found = Counter()
    for _, head in relay.requests:
        method, path = head.decode().split()[:2]
        found[f"{method} {tab.route_of(path)}"] += 1
    for message in map(json.loads, relay.messages):
        analysis = "with analysis" if message.get("analysis") else ""
        found[f"{message['t']} {tab.route_of(message.get('path', analysis))}".strip()] += 1
    # A page also fetches a route that it tracks, but only if its socket is not open yet.
    for kind in list(found):
        if kind.startswith("track "):
            del found[kind.replace("track", "GET", 1)]
    return Counter({kind: count for kind, count in found.items() if kind not in UNCOUNTED})


@pytest.fixture
def compare(server, visit, monkeypatch):
    """Make one visit in the model and one in Chromium, side by side."""
    monkeypatch.setattr(pages, "RESIGN_CHANCE", 0)
    monkeypatch.setattr(tab, "OFFLINE_COPY_SECONDS", 0.1)

    async def run(role, path, act, as_people=False):
        waits = Waits()
        async with recording(server.url) as modelled, recording(server.url) as real:
            site = Site(modelled.url, await files_of(server.url), waits.record, 0.02, as_people)
            page = await visit(base_url=real.url, viewport=PHONE, service_workers="allow")

            async def browse():
                await page.goto(path)
                await act(page)
                await page.wait_for_function("() => navigator.serviceWorker.controller")

            async def has_caught_up():
                return kinds(modelled).keys() <= kinds(real).keys()

            await asyncio.gather(roles.visit(site, role), browse())
            with suppress(TimeoutError):
                await eventually(has_caught_up)
            # A page that is being closed may or may not get to untrack its routes.
            model, browser = kinds(modelled), kinds(real)
            await page.context.close()
        assert not waits.faults
        missing, extra = sorted(browser.keys() - model), sorted(model.keys() - browser)
        assert missing + extra == [], f"only the page sends {missing}, and only the model {extra}"
        assert model.total() == pytest.approx(browser.total(), rel=LEEWAY)

    return run


async def win(page):
    await dealt(page)
    deal = int(re.sub(r"\D", "", await stat(page, "deal").inner_text()))
    await page.keyboard.type(keys_for(deal, winning_line(deal)))


async def test_the_home_page(compare):
    await compare(pages.home, "/", lambda page: page.wait_for_load_state())


async def test_the_daily(compare):
    await compare(pages.daily, "/daily", win)


async def test_a_duel(compare):
    async def act(page):
        await button(page, "Start a duel").click()
        await win(page)

    await compare(pages.duel, "/race?quick", act)


async def test_watching_a_race(compare, server):
    async with Party(server) as party:
        racers = [await party.player(name) for name in ("Ann", "Bob")]
        room = (await racers[0].ask("create", mode="race", deal=617))["room"]
        await racers[1].ask("join", room=room)
        for racer in racers:
            await racer.ask("ready", room=room)
        await racers[0].next("room", phase="playing")
        await racers[0].play(room, winning_line(617)[:3])
        await compare(
            partial(pages.watch, room=room),
            f"/room/{room}",
            lambda page: page.wait_for_load_state(),
        )


async def test_entering_an_event_and_playing_it(compare, server):
    async with Party(server) as party:
        await party.make(deals=[1])
        slowest = await party.guest("Rita")

        async def have(count, field, path=""):
            return (await party.ask("GET", path))[field] == count

        async def have_two_won():
            entries = (await party.ask("GET", "/standings"))["entries"]
            return sum(entry["wins"] for entry in entries) == 2

        async def act(page):
            await page.get_by_label("What should the others call you?").fill("Gus")
            await page.keyboard.press("Enter")
            await eventually(lambda: have(3, "entrants"))
            await party.start()
            room = await party.deal(slowest)
            await slowest.play(room["room"], winning_line(1)[:1])
            await win(page)
            await expect(page.locator(".event-watching")).to_be_visible()
            await eventually(have_two_won)
            await party.ask("POST", "/end", party.host)
            await expect(status(page)).to_contain_text("You are number")

        await compare(partial(pages.enter_event, event=party.id), party.path, act, as_people=True)


def test_the_timeouts_and_the_size_of_a_crowd_are_the_pages():
    def seconds(file, name):
        text = (ROOT / "clients/web/src/net" / file).read_text()
        return int(re.search(rf"const {name}_MILLISECONDS = ([\d_]+);", text)[1]) / 1000

    of_socket = [seconds("socket.ts", name) for name in ("ANSWER", "PING", "SILENCE")]
    assert of_socket == [tab.ANSWER_SECONDS, tab.PING_SECONDS, tab.SILENCE_SECONDS]
    assert seconds("api.ts", "ANSWER") == tab.HTTP_SECONDS
    results = (ROOT / "clients/web/src/events/results.tsx").read_text()
    assert f"const CROWD = {pages.CROWD};" in results
