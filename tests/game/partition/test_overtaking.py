"""An event's orders and a gateway's reach a game's partition in either order."""

import pytest

from cellrace_client import Client
from cellrace_store import keys
from cellrace_store.partition.sender import deliver
from cellrace_store.schema.event_commands import NextGame, SetGame
from tests.support.services import eventually, services

LIMIT = 60


@pytest.mark.parametrize(
    ("ended_by", "is_overtaken", "status"),
    [
        ("host", False, "resigned"),
        ("host", True, "resigned"),
        ("time", False, None),
        ("time", True, None),
    ],
)
async def test_a_game_that_is_asked_for_at_the_end_is_the_same_in_its_room_and_its_event(
    redis_url, ended_by, is_overtaken, status
):
    async with services(redis_url) as site, Client(site.url) as client:
        store, player, room = site.store, client.player.id, keys.new_room_id(0)
        ends_at = store.clock.now() + 1000 * LIMIT
        event = await client.create_event("t", pace="open", deals=[1], ends_at=ends_at)
        await event.enter()
        asked_at = store.clock.now()
        await deliver(store.connection, [NextGame(event.id, None, player, room)])

        async def is_dealt():
            return room.encode() in await store.logs.get(event.id)

        await eventually(is_dealt)

        async def start_as_a_gateway():
            order = SetGame(
                *(room, ("a gateway", 1), "start", event.id, 1, None, player, False),
                *("freecell", "chosen", 600, asked_at, ends_at, 1, None),
            )
            await deliver(store.connection, [order])
            await eventually(lambda: store.logs.get(room))

        async def end():
            if ended_by == "host":
                await client.http("POST", f"/api/events/{event.id}/end")
            await event.ended()

        if ended_by == "time":
            site.set_time(ends_at)
        for step in (end, start_as_a_gateway) if is_overtaken else (start_as_a_gateway, end):
            await step()

        (entry,) = await event.standings()
        shown = await client.watch(room)
        in_event = entry.games[0] and entry.games[0].tally.status
        in_room = shown.state.deal and shown.state.seats[0].tally.status
        assert (shown.state.phase, in_room, in_event) == ("ended", status, status)
