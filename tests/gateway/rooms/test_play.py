"""A solo game through the socket, to the letter of docs/protocol.md."""

import pytest

from cellrace_engine import VARIANTS, Game, replay
from cellrace_store import keys
from cellrace_store.schema.room_log import decode_log
from tests.support.lines import winning_line
from tests.support.services import eventually
from tests.support.sockets import bare_socket


async def solo(connect, **options):
    socket = await connect()
    room = await socket.ask("create", mode="solo", **{"deal": 1} | options)
    return socket, room["room"]


async def test_a_solo_game_starts_at_once_with_its_board(connect):
    room = await (await connect()).ask("create", mode="solo", deal=1)
    (seat,) = room["seats"]
    assert (room["phase"], room["deal"], room["you"], room["day"]) == ("playing", 1, 0, None)
    assert seat["board"]["columns"][0] == ["JD", "KD", "2S", "4C", "3S", "6D", "6S"]
    assert (seat["seq"], seat["ranked"], seat["place"]) == (0, False, None)


@pytest.mark.parametrize("variant", VARIANTS)
async def test_a_drawn_deal_can_be_won(connect, variant):
    socket = await connect()
    room = await socket.ask("create", mode="solo", variant=variant)
    played = await socket.play(room["room"], winning_line(room["deal"], variant))
    assert played["tally"]["status"] == "won"
    ended = await socket.next("room", phase="ended")
    assert (ended["v"], ended["seats"][0]["place"]) == (played["v"] + 1, 1)


async def test_a_move_is_in_the_log_when_it_is_acknowledged(connect, site):
    socket, room = await solo(connect)
    game = Game(1)
    for seq, move in enumerate(["6a", "6b", "undo"], 1):
        played = await socket.ask("play", room=room, seq=seq, move=move)
        record = decode_log(site.redis.get(keys.log(room)))
        assert (record.seats[0].commands[-1], record.v) == (move, played["v"])
        assert played["steps"] == [list(step) for step in game.play(move)]
    assert socket.id.encode() in site.redis.get(keys.log(room))


@pytest.mark.parametrize(
    ("seq", "move", "code"),
    [
        (1, "6a", "duplicate"),
        (1, "6b", "out_of_order"),
        (3, "nonsense", "out_of_order"),
        (2, "6a", "cell_taken"),
        (2, "x" * 3000, "bad_notation"),
        (2, "finish", "cannot_finish"),
    ],
    ids=lambda value: str(value)[:12],
)
async def test_a_refusal_names_its_cause_and_changes_nothing(connect, seq, move, code):
    socket, room = await solo(connect)
    played = await socket.play(room, ["6a"])
    refused = await socket.ask("play", room=room, seq=seq, move=move)
    assert (refused["t"], refused["code"], refused["seq"]) == ("refused", code, seq)
    assert (await socket.ask("ping"))["rooms"] == {room: played["v"]}


async def test_commands_sent_ahead_and_twice_are_each_applied_once(connect, http):
    socket, room = await solo(connect)
    line = winning_line(1)
    for seq, move in enumerate(line, 1):
        await socket.send("play", room=room, seq=seq, move=move)
        await socket.send("play", room=room, seq=seq, move=move)
    await socket.ask("join", room=room)
    assert [each["move"] for each in socket.seen if each["t"] == "played"] == line
    assert [each["code"] for each in socket.seen if "code" in each] == ["duplicate"] * len(line)
    stored = (await http(f"GET /api/rooms/{room}")).json()["seats"][0]
    assert stored["commands"] == line
    assert stored["times"] == sorted(stored["times"])
    assert stored["tally"]["score"] == replay(1, "freecell", line).score


async def test_a_second_tab_follows_and_can_play(connect):
    first, room = await solo(connect)
    second = await connect(token=first.token)
    await second.send("join", room=room)
    await second.send("play", room=room, seq=1, move="6a")
    assert (await second.next())["t"] == "room"
    assert await second.next("played") == await first.next("played")


async def test_a_player_who_does_not_follow_the_room_still_gets_played(connect):
    first, room = await solo(connect)
    second = await connect(token=first.token)
    assert (await second.play(room, ["6a"]))["seq"] == 1


async def test_a_stranger_cannot_play(connect):
    _, room = await solo(connect)
    stranger = await connect()
    for name in (room, "0-aaaaaaaaaaaa", "999-aaaaaaaaaaaa", "{}*"):
        assert (await stranger.ask("play", room=name, seq=1, move="6a"))["code"] == "not_seated"
    for name in ("0-aaaaaaaaaaaa", "999-aaaaaaaaaaaa", "0-queue", ""):
        for request in ("join", "watch", "ready", "hint", "rematch"):
            assert (await stranger.ask(request, room=name))["code"] == "no_such_room"


async def test_the_same_key_gives_the_same_room_on_any_gateway(connect):
    first = await connect()
    second, other = await connect(token=first.token), await connect()
    rooms = [await each.ask("create", mode="solo", key="ключ") for each in (first, second, other)]
    assert rooms[0]["room"] == rooms[1]["room"] != rooms[2]["room"]
    assert rooms[0]["deal"] == rooms[1]["deal"]


async def test_hello_comes_first_and_may_follow_an_error(site, connect):
    token = (await connect()).token
    async with bare_socket(site.urls[0]) as socket:
        assert (await socket.ask("ping"))["code"] == "unauthorized"
        assert (await socket.ask("hello", token=token + "x"))["code"] == "unauthorized"
        assert (await socket.ask("hello"))["player"] is None
        assert (await socket.ask("create", mode="solo"))["code"] == "unauthorized"
        await socket.send("hello", token=token)
        assert (await socket.ask("create", mode="solo", unknown=1))["t"] == "room"


@pytest.mark.parametrize(
    "fields",
    [{"deal": 0}, {"deal": 1_000_001}, {"deal": "1"}, {"deal": True}, {"variant": "spider"}],
)
async def test_a_value_out_of_range_is_a_bad_message(connect, fields):
    error = await (await connect()).ask("create", mode="solo", **fields)
    assert error["code"] == "bad_message"
    assert next(iter(fields)) in error["message"]


async def test_a_lost_last_event_is_made_good_with_a_room(connect, site):
    player, room = await solo(connect)
    spectator = await connect(anonymous=True)
    await spectator.ask("watch", room=room)
    site.redis.client_kill_filter(_type="pubsub")

    async def resign():
        answer = await player.ask("play", room=room, seq=1, move="resign")
        return answer.get("code") != "unavailable"

    await eventually(resign)
    assert (await spectator.next("room", phase="ended"))["seats"][0]["seq"] == 1
