"""One ranked attempt a day, and the leaderboard."""

import asyncio

from tests.support.lines import winning_line
from tests.support.services import eventually, hint_for


async def entry_of(http, socket, day):
    async def own_entry():
        return (await http(f"GET /api/daily/{day}/leaderboard", socket)).json()["you"]

    return await eventually(own_entry)


async def test_two_tabs_that_ask_at_once_get_one_attempt(connect, http):
    first = await connect()
    tabs = [first, *[await connect(token=first.token) for _ in range(3)]]
    before = (await http("GET /api/daily")).json()["players"]
    rooms = await asyncio.gather(*(tab.ask("create", mode="solo", deal="daily") for tab in tabs))
    assert len({room["room"] for room in rooms}) == 1
    assert all(room["seats"][0]["ranked"] for room in rooms)
    assert (await http("GET /api/daily")).json()["players"] == before + 1


async def test_only_the_first_attempt_ranks(connect, http):
    player = await connect()
    first = await player.ask("create", mode="solo", deal="daily")
    await player.play(first["room"], ["resign"])
    again = await player.ask("create", mode="solo", deal="daily")
    assert (again["deal"], again["seats"][0]["ranked"]) == (first["deal"], False)
    await player.play(again["room"], winning_line(again["deal"]))
    entry = await entry_of(http, player, first["day"])
    assert (entry["room"], entry["tally"]["status"]) == (first["room"], "resigned")


async def test_wins_without_hints_rank_first_and_equal_results_share_a_rank(connect, http, site):
    line = winning_line(site.todays_deal)
    detour = [line[0], "undo", *line]
    players = []
    for commands, hints in [(line, 0), (line, 0), (detour, 0), (line, 1), (["resign"], 0)]:
        player = await connect()
        room = await player.ask("create", mode="solo", deal="daily")
        if hints:
            await hint_for(player, room["room"])
        await player.play(room["room"], commands)
        await entry_of(http, player, room["day"])
        players.append(player)
    ranks = [(await entry_of(http, player, room["day"]))["rank"] for player in players]
    assert ranks[0] == ranks[1] < ranks[1] + 1 < ranks[2] < ranks[3] < ranks[4]

    path = f"GET /api/daily/{room['day']}/leaderboard"
    whole = (await http(path)).json()["entries"]
    assert [entry["rank"] for entry in whole] == sorted(entry["rank"] for entry in whole)
    assert (await http(f"{path}?offset=1&limit=2")).json()["entries"] == whole[1:3]


async def test_a_seat_whose_player_began_elsewhere_is_resigned_unranked(connect):
    host, guest = await connect(), await connect()
    room = (await host.ask("create", mode="race", deal="daily", seats=3))["room"]
    await guest.ask("join", room=room)
    await guest.ask("ready", room=room)
    await guest.ask("create", mode="solo", deal="daily")
    other = (await host.ask("create", mode="race", deal="daily"))["room"]
    assert (await guest.ask("join", room=other))["code"] == "attempt_running"
    assert (await guest.ask("create", mode="race", deal="daily"))["code"] == "attempt_running"

    await host.ask("ready", room=room)
    dealt = await guest.next("room", room=room, phase="playing")
    states = [(seat["ranked"], seat["tally"]["status"], seat["board"]) for seat in dealt["seats"]]
    assert states == [(True, "playing", None), (False, "resigned", None)]
    assert (await host.ask("create", mode="solo", deal="daily"))["room"] == room


async def test_a_first_attempt_can_race_a_friends_ghost_which_stays_off_the_board(connect, http):
    friend, player = await connect(), await connect()
    source = await friend.ask("create", mode="solo", deal="daily")
    await friend.play(source["room"], winning_line(source["deal"]))
    lobby = await player.ask("create", mode="race", ghost={"room": source["room"]})
    assert (lobby["day"], lobby["deal"]) == (source["day"], None)
    await player.ask("ready", room=lobby["room"])
    dealt = await player.next("room", phase="playing")
    assert [(seat["ranked"], bool(seat["board"])) for seat in dealt["seats"]] == [
        (True, True),
        (False, False),
    ]
    await player.next("progress", seat=1)
    await player.play(lobby["room"], ["resign"])
    assert (await entry_of(http, player, source["day"]))["room"] == lobby["room"]
    assert (await entry_of(http, friend, source["day"]))["room"] == source["room"]


async def test_a_bot_account_is_never_ranked(connect):
    bot = await connect(player={"bot": True})
    (seat,) = (await bot.ask("create", mode="solo", deal="daily"))["seats"]
    assert (seat["kind"], seat["ranked"]) == ("bot", False)


async def test_deleting_a_player_takes_their_result_and_token(connect, http):
    player = await connect()
    room = await player.ask("create", mode="solo", deal="daily")
    await player.play(room["room"], ["resign"])
    await entry_of(http, player, room["day"])
    assert (await http("DELETE /api/me", player)).status_code == 204
    assert player.id not in (await http(f"GET /api/daily/{room['day']}/leaderboard?limit=200")).text
    assert (await http("GET /api/me", player)).status_code == 401
    assert (await player.next("error"))["code"] == "unauthorized"
