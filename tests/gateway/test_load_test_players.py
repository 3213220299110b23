"""The players that a load test makes live apart from people, until the host removes them."""

import asyncio

import pytest

from tests.hosting.tools import output_of
from tests.support.lines import winning_line
from tests.support.sockets import call, greeted_socket

MARK = {"load_test": True}
EVENT = {"title": "Apart", "pace": "live", "deals": [1], "listed": True, "bots": True}


@pytest.fixture
async def marked(server):
    async with greeted_socket(server.url, player=MARK) as player:
        yield player


@pytest.fixture
async def other_marked(server):
    async with greeted_socket(server.url, player=MARK) as player:
        yield player


@pytest.fixture
async def person(server):
    async with greeted_socket(server.url) as player:
        yield player


async def test_their_daily_is_not_ranked(marked):
    room = await marked.ask("create", mode="solo", deal="daily")
    assert (room["seats"][0]["ranked"], room["seats"][0]["kind"]) == (False, "bot")


async def test_they_race_only_each_other_and_never_in_a_listed_room(marked, other_marked, person):
    theirs = await marked.ask("create", mode="race", listed=True, seats=3)
    ours = await person.ask("create", mode="race")
    assert theirs["options"]["listed"] is False
    assert (await person.ask("join", room=theirs["room"]))["code"] == "forbidden"
    assert (await marked.ask("join", room=ours["room"]))["code"] == "forbidden"
    assert (await other_marked.ask("join", room=theirs["room"]))["you"] == 1


async def test_they_enter_only_each_others_events_which_are_not_listed(
    server, marked, other_marked, person
):
    async def entry(event, player):
        path = f"/api/events/{event['event']}/entry"
        return (await call(server.url, "POST", path, player.token)).status_code

    theirs, ours = [
        (await call(server.url, "POST", "/api/events", host.token, json=EVENT | more)).json()
        for host, more in ((marked, {}), (person, {"listed": False}))
    ]
    assert theirs["listed"] is False
    assert [await entry(theirs, person), await entry(ours, marked)] == [403, 403]
    assert await entry(theirs, other_marked) == 200


async def test_their_quick_match_is_unseen_and_finds_only_one_of_their_own(
    server, marked, other_marked, person
):
    await marked.ask("match")
    await person.ask("match")
    await person.ask("track", path="/api/seeks")
    while person.id not in (shown := str(await person.next("tracked"))):
        pass
    assert marked.id not in shown
    await other_marked.ask("match")
    room = await marked.next("room")
    assert {seat["player"]["id"] for seat in room["seats"]} == {marked.id, other_marked.id}
    assert (room["rated"], room["options"]["listed"]) == (False, False)


async def test_they_duel_only_each_other(server, marked, other_marked, person):
    async def challenge(player, rival):
        body = {"rival": rival.id}
        return await call(server.url, "POST", "/api/duels", player.token, json=body)

    async with greeted_socket(server.url, player={"bot": True}) as bot:
        for pair in (marked, person), (person, marked), (marked, bot):
            assert (await challenge(*pair)).status_code == 404
    assert (await challenge(marked, other_marked)).json()["rated"] is False


async def test_one_command_removes_them_and_nobody_else(server, marked, person):
    room = await marked.ask("create", mode="solo", deal=1)
    await marked.play(room["room"], winning_line(1))
    said = await asyncio.to_thread(output_of, "admin", "remove-load-test", data=server.data)
    assert int(said.split()[-1]) >= 1
    answers = [await call(server.url, "GET", "/api/me", each.token) for each in (marked, person)]
    assert [answer.status_code for answer in answers] == [401, 200]
    assert (await call(server.url, "GET", f"/api/players/{marked.id}")).status_code == 404
