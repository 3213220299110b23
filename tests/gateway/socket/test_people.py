"""Races with people who leave, come late, use two tabs, or ask again."""

from cellrace_store import keys
from tests.support.lines import winning_line
from tests.support.services import eventually


def seated(room):
    return [seat["player"]["id"] for seat in room["seats"]]


async def test_a_daily_race_waits_for_a_ready_host_who_has_left_the_browser(connect, http):
    host, guest = await connect(), await connect(presence=True)
    room = (await host.ask("create", mode="race", deal="daily"))["room"]
    await host.ask("ready", room=room)
    await guest.ask("join", room=room)
    await guest.next("presence", connected=sorted([host.id, guest.id]))
    await host.socket.close()
    await guest.next("presence", connected=[guest.id])
    assert (await guest.ask("ready", room=room))["phase"] == "lobby"
    assert (await http("GET /api/me", host)).json()["today"]["state"] == "unused"
    back = await connect(token=host.token)
    assert (await back.ask("join", room=room))["phase"] == "countdown"
    assert (await back.next("room", phase="playing"))["seats"][0]["ranked"]


async def test_revealing_a_progress_only_race_is_not_offered_and_costs_nothing(race, connect, http):
    for spectators, state in [("progress", "unused"), ("boards", "forfeited")]:
        dealt, *_ = await race(deal="daily", spectators=spectators)
        viewer = await connect()
        assert (await viewer.ask("watch", room=dealt["room"]))["revealable"] == (state != "unused")
        await viewer.ask("watch", room=dealt["room"], reveal=True)
        assert (await http("GET /api/me", viewer)).json()["today"]["state"] == state


async def test_the_host_starts_a_titled_race_and_those_left_out_are_told_why(connect):
    host, ready, unready, removed = [await connect() for _ in range(4)]
    made = await host.ask("create", mode="race", seats=5, start="host", title=" Пятница ")
    room = made["room"]
    assert made["options"]["title"] == "Пятница"
    for guest in (ready, unready, removed):
        await guest.ask("join", room=room)
    await host.ask("remove", room=room, player=removed.id)
    assert (await removed.next("room", you=None))["seat_refusal"] == "removed"
    await ready.ask("ready", room=room)
    assert seated(await host.ask("start", room=room)) == [host.id, ready.id]
    assert (await unready.ask("join", room=room))["code"] == "already_started"


async def test_someone_whose_attempt_runs_elsewhere_is_offered_no_seat(connect):
    host, busy = await connect(), await connect()
    room = (await host.ask("create", mode="race", deal="daily"))["room"]
    own = (await busy.ask("create", mode="solo", deal="daily"))["room"]
    assert (await busy.ask("watch", room=room))["seat_refusal"] == "attempt_running"
    assert (await busy.ask("join", room=room))["values"] == {"room": own}


async def test_leaving_in_a_second_tab_keeps_the_seat_on_either_gateway(connect):
    host = await connect()
    room = (await host.ask("create", mode="race"))["room"]
    for _ in range(2):
        tab = await connect(token=host.token)
        await tab.ask("join", room=room)
        await tab.send("leave", room=room)
        assert (await tab.ask("watch", room=room))["you"] == 0
        await tab.send("leave", room=room)
        await tab.ask("ping")


async def test_a_rematch_leads_to_the_newest_room_and_outlives_its_lobby(race, site):
    dealt, first, second = await race()
    for racer in (first, second):
        await racer.play(dealt["room"], ["resign"])
    lobby = await first.ask("rematch", room=dealt["room"], deal=617)
    assert (lobby["deal"], [each["id"] for each in lobby["awaited"]]) == (617, [second.id])
    await second.ask("rematch", room=dealt["room"])
    for racer in (first, second):
        await racer.ask("ready", room=lobby["room"])
    for racer in (first, second):
        await racer.next("room", room=lobby["room"], phase="playing")
        await racer.play(lobby["room"], ["resign"])
    third = await first.ask("rematch", room=lobby["room"])
    assert (await second.ask("rematch", room=dealt["room"]))["room"] == third["room"]

    for racer in (first, second):
        await racer.send("leave", room=third["room"])

    async def is_empty():
        return not (await first.ask("watch", room=third["room"]))["seats"]

    await eventually(is_empty)
    site.redis.delete(keys.log(third["room"]))
    fresh = await second.ask("rematch", room=dealt["room"])
    assert (fresh["round"], fresh["room"] != third["room"]) == (3, True)
    assert (await first.ask("rematch", room=lobby["room"]))["room"] == fresh["room"]


async def test_a_ghost_can_be_raced_while_its_rival_plays_but_not_by_that_rival(race, connect):
    dealt, winner, rival = await race(deal=1)
    await winner.play(dealt["room"], winning_line(1))
    ghost = {"room": dealt["room"], "seat": 0}
    assert (await rival.ask("create", mode="race", ghost=ghost))["code"] == "not_ended"
    made = await (await connect()).ask("create", mode="race", ghost=ghost)
    assert [seat["kind"] for seat in made["seats"]] == ["human", "ghost"]


async def test_a_tracked_route_is_sent_again_when_its_answer_changes(connect):
    player, anonymous = await connect(), await connect(anonymous=True)
    assert (await player.ask("track", path="/api/me/games?limit=1"))["body"]["total"] == 0
    room = (await player.ask("create", mode="solo", deal=1))["room"]
    await player.play(room, ["6a", "resign"])
    await player.next("tracked")
    assert (await player.next("tracked"))["body"]["games"][0]["room"] == room
    assert (await anonymous.ask("track", path="/api/me"))["status"] == 401
    assert (await anonymous.ask("track", path="/api/nothing"))["code"] == "not_found"
    answers = [await anonymous.ask("track", path=f"/api/ladder?limit={n}") for n in range(1, 13)]
    assert [answer.get("code") for answer in answers] == [None] * 11 + ["rate_limited"]
