"""A deletion, a ban or a rename takes effect everywhere."""

import asyncio

import pytest
from websockets.exceptions import ConnectionClosed

from cellrace_store import keys
from tests.support.lines import winning_line
from tests.support.services import eventually


@pytest.fixture
async def act(http, connect, site):
    moderator = await connect()
    site.redis.hset(keys.player(moderator.id).account, "moderator", 1)

    async def act(action, player, **details):
        if action == "delete":
            return (await http("DELETE /api/me", player)).raise_for_status()
        body = {"action": action, "player": player.id, **details}
        return (await http("POST /api/moderation/actions", moderator, json=body)).raise_for_status()

    return act


async def room_where(socket, condition):
    while not condition(room := await socket.next("room")):
        pass
    return room


def names(room):
    return [seat["player"]["name"] for seat in room["seats"]]


@pytest.mark.parametrize(("action", "reason"), [("delete", "unknown_token"), ("ban", "banned")])
async def test_a_player_who_is_gone_loses_their_sockets_and_their_seat(
    http, connect, act, action, reason
):
    host, gone = await connect(player={"name": "Host"}), await connect(player={"name": "Vanished"})
    second_device = await connect(token=gone.token)
    room = (await host.ask("create", mode="race", listed=True))["room"]
    await gone.ask("join", room=room)
    await gone.ask("ready", room=room)
    await room_where(host, lambda lobby: names(lobby) == ["Host", "Vanished"])

    await act(action, gone)
    for socket in (gone, second_device):
        assert (await socket.next("error", code="unauthorized"))["reason"] == reason
        with pytest.raises(ConnectionClosed):
            await socket.next("pong")
    await room_where(host, lambda lobby: names(lobby) == ["Host"])
    await host.ask("ready", room=room)
    assert (await http(f"GET /api/rooms/{room}")).json()["phase"] == "lobby"
    assert (await http(f"GET /api/players/{gone.id}")).status_code == 404


@pytest.mark.parametrize("action", ["delete", "ban"])
async def test_the_rival_of_a_player_who_is_gone_wins_and_is_rated(http, connect, act, action):
    rival, gone = (
        await connect(player={"name": "Rival"}),
        await connect(player={"name": "Vanished"}),
    )
    for socket in (rival, gone):
        await socket.ask("match")
    for socket in (rival, gone):
        await socket.ask("ready", room=(await socket.next("room"))["room"])
    dealt, _ = await asyncio.gather(*(each.next("room", phase="playing") for each in (rival, gone)))
    room = dealt["room"]

    await act(action, gone)
    after = await room_where(rival, lambda race: "deleted player" in names(race))
    seat = after["seats"][1 - after["you"]]
    assert seat["player"] == {"id": gone.id, "name": "deleted player", "deleted": True}
    await rival.play(room, winning_line(dealt["deal"]))

    async def rating():
        return (await http("GET /api/me", rival)).json()["profile"]["rating"]

    assert await eventually(rating) > 1500
    assert gone.id not in (await http("GET /api/ladder?limit=200")).text
    for route in (f"rooms/{room}", "rooms", "me/games", f"players/{rival.id}/recent"):
        assert "Vanished" not in (await http(f"GET /api/{route}", rival)).text, route


async def test_a_new_name_reaches_the_room_and_the_players_other_device(http, connect, act):
    host, guest = await connect(player={"name": "Host"}), await connect(player={"name": "Rude"})
    other_device = await connect(token=guest.token)
    await guest.ask("join", room=(await host.ask("create", mode="race"))["room"])
    for name, rename in [
        ("Ruder", lambda name: http("PATCH /api/me", guest, json={"name": name})),
        ("Polite", lambda name: act("rename", guest, name=name)),
    ]:
        await rename(name)
        assert (await other_device.next("renamed"))["player"]["name"] == name
        await room_where(host, lambda lobby, name=name: names(lobby) == ["Host", name])


async def test_export_and_deletion_cover_events(http, connect, act):
    host, gone = await connect(), await connect(player={"name": "Vanished"})
    terms = {"title": "Friday", "pace": "live", "deals": 1}
    event = (await http("POST /api/events", host, json=terms)).json()["event"]
    await http(f"POST /api/events/{event}/entry", gone)

    async def exported():
        return (await http("GET /api/me/export", gone)).json()["events"]

    assert [each["title"] for each in await eventually(exported)] == ["Friday"]
    await act("delete", gone)

    async def is_empty():
        return (await http(f"GET /api/events/{event}")).json()["entrants"] == 0

    await eventually(is_empty)
