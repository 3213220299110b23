"""What a profile shows of a player's games and events, and what it keeps back."""

import time

import pytest

from tests.support.lines import winning_line
from tests.support.services import eventually


@pytest.fixture
def recent(http):
    async def recent(player, viewer=None, ended=0):
        """Once that many of the player's games have reached their own list."""

        async def is_listed():
            return (await http("GET /api/me/games", player)).json()["total"] >= ended

        await eventually(is_listed)
        return (await http(f"GET /api/players/{player.id}/recent", viewer)).json()

    return recent


async def resigned(socket, **options):
    room = await socket.ask("create", mode="solo", **options)
    await socket.play(room["room"], ["1a", "resign"])
    return room


async def event_game(http, host, terms):
    """The host of a new open event plays its first game to an end."""
    terms = terms | {"ends_at": round(1000 * time.time()) + 3_600_000}
    event = (await http("POST /api/events", host, json=terms)).json()["event"]
    await http(f"POST /api/events/{event}/entry", host)
    room = await host.ask("next", event=event)
    if room["phase"] != "playing":
        room = await host.next("room", room=room["room"], phase="playing")
    await host.play(room["room"], ["1a", "resign"])
    return room


async def test_todays_number_shows_only_to_those_who_have_had_their_attempt(connect, recent):
    player, other = await connect(), await connect()
    deal = (await resigned(player, deal="daily"))["deal"]
    await resigned(player, deal=deal)
    await resigned(player, deal=1)

    async def deals(viewer):
        return [game["deal"] for game in (await recent(player, viewer, ended=3))["games"]]

    assert await deals(None) == await deals(other) == [1, None, None]
    await resigned(other, deal="daily")
    assert await deals(other) == [1, deal, deal]


async def test_a_running_event_shows_but_not_its_deal_even_when_played_again(http, connect, recent):
    player = await connect()
    await event_game(http, player, {"title": "Private", "pace": "open", "deals": [2]})
    terms = {"title": "Public", "pace": "open", "deals": 1, "listed": True}
    room = await event_game(http, player, terms)
    await resigned(player, deal=room["deal"])
    await resigned(player, deal=1)

    shown = await recent(player, ended=4)
    assert [game["deal"] for game in shown["games"]] == [1]
    assert [each["title"] for each in shown["events"]] == ["Public"]


async def test_a_profile_has_the_viewers_record_against_that_player(race, connect, recent):
    dealt, first, second = await race(deal=1)
    await first.play(dealt["room"], winning_line(1))
    await second.play(dealt["room"], ["resign"])

    async def record():
        against = (await recent(second, first))["against"]
        return against["ahead"] and against

    none = {"played": 0, "ahead": 0, "behind": 0}
    expected = {"races": 1, "ahead": 1, "behind": 0, "dailies": none, "rounds": none}
    assert await eventually(record) == expected
    assert (await recent(second, await connect()))["against"]["races"] == 0
    assert (await recent(second, second))["against"] is None


async def test_a_clubs_event_and_its_games_are_not_there_for_an_outsider(http, connect, recent):
    player, mate, outsider = [await connect() for _ in range(3)]
    club = (await http("POST /api/clubs", player, json={"name": "Ours"})).json()
    await http("POST /api/clubs/join", mate, json={"invite": club["invite"]})
    terms = {"title": "Ours", "pace": "open", "deals": 1, "club": club["club"]}
    room = await event_game(http, player, terms)

    assert [each["title"] for each in (await recent(player, mate, ended=1))["events"]] == ["Ours"]
    shown = await recent(player, outsider)
    assert shown["events"] == shown["games"] == []
    body = {"player": player.id, "room": room["room"]}
    answers = [await http("POST /api/reports", each, json=body) for each in (mate, outsider)]
    assert [each.status_code for each in answers] == [204, 404]
