"""Quick match and ratings."""

import asyncio

from loadtests.support.processes import CELLRACE
from tests.support.lines import winning_line
from tests.support.services import eventually


async def pair(*sockets, **options):
    for socket in sockets:
        assert (await socket.ask("match", **options))["t"] == "waiting"
    return await asyncio.gather(*(socket.next("room") for socket in sockets))


async def test_a_quick_match_is_rated_once_and_so_is_its_rematch(connect, http):
    winner, loser = await connect(), await connect()
    lobby, _ = await pair(winner, loser)
    room = lobby["room"]
    assert (lobby["phase"], len(lobby["seats"]), lobby["rated"]) == ("lobby", 2, True)
    for socket in (winner, loser):
        await socket.ask("ready", room=room)
    dealt = await winner.next("room", phase="playing")
    await winner.play(room, winning_line(dealt["deal"]))
    await loser.play(room, ["resign"])

    async def changes():
        return (await http(f"GET /api/rooms/{room}/ratings")).json()["changes"]

    after = {change["player"]: change["after"] for change in await eventually(changes)}
    assert after[winner.id] > 1500 > after[loser.id]

    async def with_history():
        found = (await http(f"GET /api/players/{winner.id}")).json()
        return found["history"] and found

    profile = await eventually(with_history)
    assert (profile["rating"], len(profile["history"])) == (after[winner.id], 1)
    assert (await http("GET /api/ladder", loser)).json()["you"]["rating"] == after[loser.id]
    assert (await winner.ask("rematch", room=room))["rated"] is True


async def test_six_seekers_make_three_pairs(connect):
    sockets = [await connect() for _ in range(6)]
    rooms = {lobby["room"]: lobby["seats"] for lobby in await pair(*sockets)}
    seated = [seat["player"]["id"] for seats in rooms.values() for seat in seats]
    assert sorted(seated) == sorted(socket.id for socket in sockets)


async def test_two_tabs_of_one_player_are_not_paired_with_each_other(connect):
    first = await connect()
    second, other = await connect(token=first.token), await connect()
    lobbies = await pair(first, second, other)
    assert len({lobby["room"] for lobby in lobbies}) == 1
    assert [seat["player"]["id"] for seat in lobbies[0]["seats"]] == [first.id, other.id]


async def test_nobody_is_paired_with_someone_who_has_gone(connect):
    withdraws, closes, *stay = [await connect() for _ in range(4)]
    await withdraws.ask("match")
    assert (await withdraws.ask("unmatch"))["t"] == "unmatched"
    await closes.ask("match")
    await closes.socket.close()
    lobby, _ = await pair(*stay)
    assert {seat["player"]["id"] for seat in lobby["seats"]} == {each.id for each in stay}


async def test_a_daily_match_needs_an_unused_attempt_and_its_lobby_costs_none(connect, http):
    used = await connect()
    attempt = (await used.ask("create", mode="solo", deal="daily"))["room"]
    assert (await used.ask("match", deal="daily"))["code"] == "attempt_running"
    await used.play(attempt, ["resign"])
    assert (await used.ask("match", deal="daily"))["code"] == "daily_deal"

    ready, absent = await connect(), await connect()
    lobby, _ = await pair(ready, absent, deal="daily")
    assert (await ready.ask("ready", room=lobby["room"]))["day"] is not None
    assert (await http("GET /api/me", ready)).json()["today"]["state"] == "unused"


async def test_cellrace_bot_wins_a_quick_match_that_is_not_rated(connect, site):
    bot = await asyncio.create_subprocess_exec(
        *CELLRACE,
        *("bot", site.urls[1], "--pace", "instant", "--games", "1"),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        assert b"Waiting" in await bot.stdout.readline()
        person = await connect()
        (lobby,) = await pair(person)
        assert sorted(seat["kind"] for seat in lobby["seats"]) == ["bot", "human"]
        assert lobby["rated"] is False
        await person.ask("ready", room=lobby["room"])
        assert b"Won in" in await bot.stdout.read()
        assert await bot.wait() == 0
    finally:
        if bot.returncode is None:
            bot.kill()
            await bot.wait()
