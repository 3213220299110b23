"""What is pushed equals a fresh GET, whatever has been done. Only announcements can make it so."""

import math
from contextlib import AsyncExitStack
from random import Random

import pytest

from cellrace_gateway.api.operations import OPERATIONS
from cellrace_gateway.recent import Recent
from cellrace_store.clock import day_start
from tests.gateway.tracked.stories import HARMLESS, STORIES, ending
from tests.gateway.tracked.watched_site import TRACKED, WatchedSite
from tests.support.services import services

SUNDAY_MORNING = day_start("2031-03-02") + 2 * 3_600_000


@pytest.fixture
async def site(redis_url, monkeypatch):
    """It has no sweep to cover for a writer that says nothing, and its waits are short."""
    monkeypatch.setattr("cellrace_gateway.tracked.trackers.SWEPT_AGE_SECONDS", math.inf)
    monkeypatch.setattr("cellrace_gateway.tracked.trackers.GAP_SECONDS", 0.05)
    monkeypatch.setattr("cellrace_gateway.socket.tracking.TRACKED_PATHS", 1000)
    monkeypatch.setattr("cellrace_store.data.notices.POLL_SECONDS", 0.03)
    get = Recent.get
    monkeypatch.setattr(Recent, "get", lambda own, key, s, work: get(own, key, min(s, 0.03), work))
    async with (
        services(redis_url, start_at=SUNDAY_MORNING, countdown_ms=100) as running,
        AsyncExitStack() as stack,
    ):
        site = WatchedSite(running, stack)
        await site.open()
        yield site


async def test_after_every_action_each_tracked_route_has_pushed_what_a_get_answers(site):
    chance, stories = Random(1), [story(site) for story in STORIES]
    await site.check("the start")
    while stories:
        story = chance.choice(stories)
        if step := await anext(story, None):
            await site.check(step)
        else:
            stories.remove(story)
    async for step in ending(site):
        await site.check(step)

    writes = {each.handler.__name__ for each in OPERATIONS if each.method != "GET"}
    assert writes - HARMLESS - site.called == set(), "no story calls these routes"
    unchanged = {each.path for each in TRACKED} - site.routes_that_changed()
    assert unchanged == set(), "no story changes the answers of these routes"
