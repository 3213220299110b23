"""Events in the Python client."""

import asyncio
import time

import pytest

from cellrace_client import Client, RequestError
from cellrace_protocol.limits import MAX_ROUNDS


def open_event(deals):
    return {"pace": "open", "deals": deals, "ends_at": 1000 * (int(time.time()) + 3600)}


async def resign_all(event):
    deals = []
    async for room in event.games():
        deals.append(room.state.deal)
        await room.play("resign")
    return deals


async def test_an_entrant_is_carried_through_rounds_and_lost_connections(server):
    async with Client(server.url) as host, Client(server.url) as guest:
        event = await host.create_event("Friday", pace="live", deals=[1, 2], pause=3)
        own = await guest.follow(event.id)
        await own.enter()
        assert (own.state.entered, event.state.entered) == (True, False)
        playing = asyncio.create_task(resign_all(own))
        guest._channel._socket.transport.abort()
        await event.start()
        await own.until(lambda state: state.round == 2)
        guest._channel._socket.transport.abort()
        assert await playing == [1, 2]
        await own.ended()
        assert [(each.player, each.points) for each in await event.standings()] == [
            (guest.player, 2)
        ]


async def test_an_event_may_have_more_rounds_than_a_connection_has_rooms(server):
    deals = list(range(1, MAX_ROUNDS + 1))
    async with Client(server.url) as client:
        event = await client.create_event("Long", **open_event(deals))
        await event.enter()
        assert await resign_all(event) == deals
        assert await resign_all(event) == []


async def test_a_game_that_is_left_is_not_given_again_and_the_next_waits_for_its_end(server):
    async with Client(server.url) as client, Client(server.url, token=client.token) as tab:
        event = await client.create_event("Two", **open_event([1, 2]))
        await event.enter()
        games = event.games()
        first = await anext(games)
        await first.leave()
        second = asyncio.create_task(anext(games))
        resumed = await anext((await tab.follow(event.id)).games())
        assert (resumed.id, second.done()) == (first.id, False)
        await resumed.play("resign")
        assert (await second).state.deal == 2


async def test_a_wait_for_the_start_ends_with_a_cancellation_or_a_removal(server):
    async with Client(server.url) as host, Client(server.url) as guest:
        event = await host.create_event("Off", pace="live", deals=1)
        own = await guest.follow(event.id)
        for each in event, own:
            await each.enter()
        cancelled, removed = (asyncio.create_task(resign_all(each)) for each in (event, own))
        await host.http("DELETE", f"/api/events/{event.id}/entrants/{guest.player.id}")
        with pytest.raises(RequestError, match="not_entered"):
            await removed
        await host.http("DELETE", f"/api/events/{event.id}")
        assert await cancelled == []


async def test_wrong_calls_name_their_cause(server):
    async with Client(server.url) as client:
        with pytest.raises(RequestError, match="no option 'rounds'"):
            await client.create_event("Typo", pace="live", rounds=3)
        with pytest.raises(RequestError) as caught:
            await client.create_event("Endless", pace="open", deals=1)
        assert caught.value.reason == "end_needed"
        with pytest.raises(RequestError, match="no such event"):
            await client.follow("0-e-aaaaaaaaaaaa")
