"""The solver's view for spectators, across two gateways and two workers."""

from cellrace_client import Client
from tests.support.lines import winning_line
from tests.support.services import eventually


def analyses(socket):
    return [message for message in socket.seen if message["t"] == "analysis"]


async def settled(socket):
    """All that the server had for this socket by now has come."""
    await socket.ask("ping")
    return analyses(socket)


async def test_a_watcher_is_told_of_the_present_position_and_each_later_one(race, connect):
    room, ann, bob = await race(deal=617)
    room = room["room"]
    await ann.play(room, ["83", "undo"])
    watchers = [await connect(anonymous=True), await connect()]
    plain = await connect(anonymous=True)
    await plain.ask("watch", room=room)
    for watcher in watchers:
        await watcher.ask("watch", room=room, analysis=True)
        await eventually(lambda watcher=watcher: _count_is(watcher, 2), 20)
        first = sorted(analyses(watcher), key=lambda message: message["seat"])
        to_go = first[0]["to_go"]
        common = {"t": "analysis", "room": room, "verdict": "winnable", "undos": None}
        assert first == [
            common | {"seat": 0, "seq": 2, "to_go": to_go},
            common | {"seat": 1, "seq": 0, "to_go": to_go},
        ]
        assert 30 < to_go < 60

    # On this deal the king to a cell loses the game.
    expected = [
        ("3c", "lost", 1),
        ("8a", "lost", 2),
        ("undo", "lost", 1),
        ("undo", "winnable", None),
    ]
    for seq, (move, verdict, undos) in enumerate(expected, 1):
        await bob.play(room, [move], first=seq)
        for watcher in watchers:
            told = await watcher.next("analysis", seat=1, seq=seq)
            assert (told["verdict"], told["undos"]) == (verdict, undos)
            assert told["to_go"] == (to_go if verdict == "winnable" else None)
    assert len(await settled(watchers[0])) == 6
    assert await settled(plain) == await settled(ann) == []


async def _count_is(socket, count):
    return len(await settled(socket)) == count


async def test_nobody_is_told_who_plays_the_deal_or_is_not_shown_the_board(race, connect, http):
    room, ann, bob = await race(deal=618)
    room = room["room"]
    hidden = (await race(deal=618, spectators="progress"))[0]["room"]
    daily = (await (await connect()).ask("create", mode="solo", deal="daily"))["room"]
    cheat, late, honest = await connect(), await connect(), await connect(anonymous=True)
    solo = (await cheat.ask("create", mode="solo", deal=618))["room"]
    await eventually(lambda: _is_refused(http, room, cheat), 20)
    for socket in ann, cheat, late, honest:
        await socket.ask("watch", room=room, analysis=True)
    for other in hidden, daily:
        await honest.ask("watch", room=other, analysis=True)
        assert not any((await http(f"GET /api/rooms/{other}/analysis")).json()["seats"])
    await eventually(lambda: _count_is(late, 2), 20)
    await eventually(lambda: _count_is(honest, 2), 20)

    # This game begins on the other gateway, after its player has asked for analysis.
    await connect()
    await (await connect(token=late.token)).ask("create", mode="solo", deal=618)
    await eventually(lambda: _is_refused(http, room, late), 20)
    await bob.play(room, ["1a"])
    await honest.next("analysis", seat=1, seq=1)
    assert {message["room"] for message in await settled(honest)} == {room}
    assert await settled(ann) == await settled(cheat) == []
    assert len(await settled(late)) == 2
    assert await _is_refused(http, room, ann)

    await ann.play(room, ["resign"])
    await cheat.play(solo, ["resign"])
    for socket in ann, cheat:
        await socket.next("analysis", seat=1, seq=1)


async def _is_refused(http, room, socket):
    return (await http(f"GET /api/rooms/{room}/analysis", socket)).json().get("code") == "hints_off"


async def test_the_route_gives_every_position_so_far_and_a_win_has_none_to_go(connect, http):
    player, line = await connect(), winning_line(619)
    room = (await player.ask("create", mode="solo", deal=619))["room"]
    await player.play(room, [line[0], "undo", *line])

    async def done():
        answer = (await http(f"GET /api/rooms/{room}/analysis")).json()
        return answer["state"] == "done" and answer["seats"][0]

    found = await eventually(done, 20)
    assert len(found) == len(line) + 3
    assert found[:2] == found[2:4]
    assert found[-1] == {"verdict": "winnable", "to_go": 0, "undos": None}


async def test_the_python_client_keeps_each_seats_present_analysis(site, connect):
    player = await connect()
    room = (await player.ask("create", mode="solo", deal=617))["room"]
    async with Client(site.urls[1], anonymous=True) as client:
        watched = await client.watch(room, analysis=True)
        await eventually(lambda: _verdict_is(watched, "winnable"), 20)
        await player.play(room, ["3c"])
        await eventually(lambda: _verdict_is(watched, "lost"), 20)
        assert (watched.analysis(0).seq, watched.analysis(0).undos) == (1, 1)


async def _verdict_is(room, verdict):
    return room.analysis(0) and room.analysis(0).verdict == verdict
