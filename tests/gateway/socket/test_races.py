"""Races by link, across two gateways and two workers."""

import asyncio
import itertools

from tests.support.lines import winning_line
from tests.support.services import eventually


def versions(socket, room):
    return [each["v"] for each in socket.seen if each.get("room") == room and "v" in each]


def assert_no_version_is_missed(socket, room):
    messages = [each for each in socket.seen if each.get("room") == room and "v" in each]
    for last, message in itertools.pairwise(messages):
        assert message["v"] - last["v"] in ((0, 1) if message["t"] == "room" else (1,))


async def test_two_race_to_the_end_while_a_third_watches(race, connect):
    dealt, winner, loser = await race()
    room, line = dealt["room"], winning_line(dealt["deal"])
    assert dealt["ends_at"] - dealt["starts_at"] == 900_000
    spectator = await connect(anonymous=True)
    assert all(seat["board"] for seat in (await spectator.ask("watch", room=room))["seats"])

    await loser.play(room, line[:3])
    await winner.play(room, line)
    won = await winner.next("room")
    assert [seat["place"] for seat in won["seats"]] == [1, 2]
    assert won["seats"][1]["board"] is not None
    assert (await loser.next("room"))["seats"][0]["board"] is None
    await loser.play(room, ["resign"], first=4)

    for socket in (winner, loser, spectator):
        ended = await socket.next("room", phase="ended")
        assert [seat["place"] for seat in ended["seats"]] == [1, 2]
        assert_no_version_is_missed(socket, room)
    assert sum(each["t"] == "progress" for each in loser.seen) == len(line)
    assert sum(each["t"] == "played" for each in spectator.seen) == len(line) + 4


async def test_of_eight_who_join_at_once_one_gets_the_last_seat(connect):
    room = (await (await connect()).ask("create", mode="race"))["room"]
    sockets = [await connect() for _ in range(8)]
    answers = await asyncio.gather(*(each.ask("join", room=room) for each in sockets))
    assert sorted(each.get("code", "seated") for each in answers) == ["room_full"] * 7 + ["seated"]


async def test_three_who_ask_for_a_rematch_at_once_get_one_new_room(race, connect):
    dealt, *racers = await race(3, hints=True, time_limit=60)
    room = dealt["room"]
    spectator = await connect(anonymous=True)
    await spectator.ask("watch", room=room)
    assert (await racers[0].ask("rematch", room=room))["code"] == "not_ended"
    await racers[1].play(room, winning_line(dealt["deal"]))
    for racer in racers[::2]:
        await racer.play(room, ["resign"])

    answers = await asyncio.gather(*(each.ask("rematch", room=room) for each in racers))
    (new,) = {each["room"] for each in answers}
    assert await spectator.next("room", rematch=new)
    lobby = await spectator.ask("watch", room=new)
    assert (lobby["options"], lobby["deal"], lobby["round"]) == (dealt["options"], None, 2)
    wins = {seat["player"]["id"]: (seat["wins"], seat["ready"]) for seat in lobby["seats"]}
    assert wins == {racer.id: (int(racer is racers[1]), False) for racer in racers}


async def test_a_win_after_the_rematch_was_made_still_counts_in_the_series(race):
    dealt, quitter, winner = await race()
    room = dealt["room"]
    await quitter.play(room, ["resign"])
    await quitter.ask("rematch", room=room)
    await winner.play(room, winning_line(dealt["deal"]))

    async def is_credited():
        return (await winner.ask("rematch", room=room))["seats"][1]["wins"] == 1

    await eventually(is_credited)


async def test_the_time_limit_ends_a_race_that_a_racer_has_vanished_from(race, http):
    dealt, stays, vanishes = await race(time_limit=5)
    vanishes.socket.transport.abort()
    resigned = await stays.next("played", move="resign")
    assert (resigned["seat"], resigned["seq"]) == (0, 1)
    ended = await stays.next("room", phase="ended")
    assert [seat["place"] for seat in ended["seats"]] == [1, 1]
    stored = (await http(f"GET /api/rooms/{dealt['room']}")).json()
    assert stored["seats"][1]["times"] == [dealt["ends_at"]]


async def test_a_spectator_who_joins_during_a_burst_of_moves_misses_none(connect):
    player = await connect()
    room = (await player.ask("create", mode="solo", deal=1))["room"]
    spectators = [await connect(anonymous=True) for _ in range(6)]
    for seq in range(1, 601):
        await player.send("play", room=room, seq=seq, move="6a" if seq % 2 else "undo")
        if seq % 100 == 50:
            await spectators[seq // 100].send("watch", room=room)
            await spectators[seq // 100].next("room")
    await player.play(room, ["resign"], first=601)
    for spectator in spectators:
        ended = await spectator.next("room", phase="ended")
        seen = versions(spectator, room)
        assert seen == list(range(seen[0], ended["v"] + 1))


async def test_the_lobby_keeps_order(connect):
    host, guest, other = [await connect() for _ in range(3)]
    room = (await host.ask("create", mode="race", seats=3))["room"]
    assert (await host.ask("ready", room=room))["phase"] == "lobby"
    assert (await guest.ask("ready", room=room))["code"] == "not_seated"
    assert (await guest.ask("join", room=room))["you"] == 1
    assert (await guest.ask("play", room=room, seq=1, move="1a"))["code"] == "not_started"
    assert (await guest.ask("remove", room=room, player=host.id))["code"] == "not_host"
    assert len((await host.ask("remove", room=room, player=guest.id))["seats"]) == 1
    assert (await guest.ask("join", room=room))["code"] == "removed"

    await other.ask("join", room=room)
    await other.send("leave", room=room)
    assert (await other.ask("join", room=room))["you"] == 1
    counting = await other.ask("ready", room=room)
    assert (counting["phase"], counting["deal"]) == ("countdown", None)
    assert (await (await connect()).ask("join", room=room))["code"] == "already_started"


async def test_presence_and_reactions_reach_those_who_asked(connect):
    host, guest = await connect(presence=True), await connect()
    room = (await host.ask("create", mode="race"))["room"]
    await guest.ask("join", room=room)
    await (await connect(anonymous=True)).ask("watch", room=room)
    await host.next("presence", connected=sorted([host.id, guest.id]), watchers=1)
    assert (await guest.ask("react", room=room, reaction="luck"))["t"] == "reaction"
    await host.next("reaction", seat=1, reaction="luck")
    await guest.socket.close()
    await host.next("presence", connected=[host.id])
    assert "presence" not in [each["t"] for each in guest.seen]


async def test_only_a_listed_room_is_listed_and_only_while_someone_is_in_it(connect, http):
    host = await connect()
    unlisted = (await host.ask("create", mode="race"))["room"]
    listed = (await host.ask("create", mode="race", listed=True))["room"]

    async def rooms():
        return {each["room"] for each in (await http("GET /api/rooms")).json()["rooms"]}

    async def is_listed():
        return listed in await rooms()

    async def is_gone():
        return listed not in await rooms()

    await eventually(is_listed)
    assert unlisted not in await rooms()
    await host.send("leave", room=listed)
    await eventually(is_gone)


async def test_a_ghost_replays_its_game_at_the_recorded_pace(connect, http):
    friend, player = await connect(), await connect()
    source = (await friend.ask("create", mode="solo", deal=1))["room"]
    ghost = {"room": source}
    assert (await player.ask("create", mode="race", ghost=ghost))["code"] == "not_ended"
    await friend.play(source, winning_line(1))

    room = (await player.ask("create", mode="race", ghost=ghost))["room"]
    await player.ask("ready", room=room)
    await player.next("room", phase="playing", deal=1)
    assert (await player.next("room"))["seats"][1]["place"] == 1
    await player.play(room, ["resign"])

    old, new = [(await http(f"GET /api/rooms/{each}")).json() for each in (source, room)]
    assert (new["seats"][1]["kind"], new["seats"][1]["player"]["id"]) == ("ghost", friend.id)
    paces = [[at - game["starts_at"] for at in game["seats"][-1]["times"]] for game in (old, new)]
    assert paces[0] == paces[1]

    async def played():
        return (await http("GET /api/me", friend)).json()["profile"]["played"]

    assert await eventually(played) == 1
