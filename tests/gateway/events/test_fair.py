"""The site hands no line to someone who could race with it, and spectators are kept behind."""

import asyncio

import pytest

from tests.support.lines import winning_line
from tests.support.services import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def started(venue, *racers, room):
    for racer in racers:
        await racer.ask("ready", room=room)
    counting = await racers[0].next("room", room=room, phase="countdown")
    venue.site.set_time(counting["starts_at"])
    dealt = await asyncio.gather(*(r.next("room", room=room, phase="playing") for r in racers))
    return dealt[0]


async def lobby(venue, **options):
    ann, ben = await venue.connect(), await venue.connect()
    room = (await ann.ask("create", mode="race", **options))["room"]
    await ben.ask("join", room=room)
    return room, ann, ben


async def rated_race(venue):
    ann, ben = await venue.connect(), await venue.connect()
    await asyncio.gather(ann.ask("match"), ben.ask("match"))
    room = (await ann.next("room"))["room"]
    await ben.next("room")
    return await started(venue, ann, ben, room=room), ann, ben


async def recorded_win(venue, deal):
    holder = await venue.connect()
    room = await holder.ask("create", mode="solo", deal=deal)
    await venue.win(holder, room)
    return room["room"]


async def refusals(venue, who, deal, won):
    """The codes that every way to a line of the deal gives. `won` is a room that has won it."""
    solo = (await who.ask("create", mode="solo", deal=deal))["room"]
    answers = [await who.ask("hint", room=solo)]
    await who.play(solo, ["resign"])
    paths = [f"rooms/{solo}/par", f"rooms/{solo}/seats/0/review", f"deals/{deal}/records"]
    paths += [f"rooms/{won}", f"rooms/{won}/par", f"rooms/{won}/analysis"]
    codes = {await venue.code(f"GET /api/{path}", who) for path in paths}
    for options in ({"bot": "swift", "deal": deal}, {"ghost": {"room": won}}):
        answers.append(await who.ask("create", mode="race", **options))
    answers.append(await who.ask("create", mode="solo", position={"room": won, "seq": 9}))
    for answer in answers[1:]:
        await who.send("leave", room=answer.get("room", solo))
    return codes | {answer.get("code") for answer in answers}


async def guarded(venue, who, deal):
    async def is_refused():
        return await venue.code(f"GET /api/deals/{deal}/records", who) == "hints_off"

    await eventually(is_refused)


def move_clock(venue, seconds):
    venue.site.set_time(venue.site.clock.now() + 1000 * seconds)


def moves_seen(socket):
    return [each["seq"] for each in socket.seen if each["t"] == "played"]


async def test_a_game_without_hints_closes_its_deal_to_its_player_alone(venue):
    won = await recorded_win(venue, 617)
    room, ann, ben = await lobby(venue, deal=617)
    await started(venue, ann, ben, room=room)
    await guarded(venue, ann, 617)
    second_tab = await venue.connect(token=ann.token)
    assert await refusals(venue, second_tab, 617, won) == {"hints_off"}
    assert "hints_off" not in await refusals(venue, await venue.connect(), 617, won)

    friends = (await (await venue.connect()).ask("create", mode="solo", deal=617))["room"]
    watched = await second_tab.ask("watch", room=friends)
    assert (watched["hints_off"], watched["seats"][0]["board"]) == (True, None)

    await ann.play(room, ["resign"])
    assert "hints_off" not in await refusals(venue, second_tab, 617, won)


async def test_a_rated_race_closes_its_deal_to_all_who_have_not_finished_it(venue):
    room, ann, ben = await rated_race(venue)
    assert room["options"]["delay"] == 20
    deal, private = room["deal"], await venue.connect()
    won = await recorded_win(venue, deal)
    await guarded(venue, None, deal)
    await ann.play(room["room"], ["resign"])
    assert await refusals(venue, private, deal, won) == {"hints_off"}
    assert await refusals(venue, ben, deal, won) == {"hints_off"}
    assert "hints_off" not in await refusals(venue, ann, deal, won)

    await ben.play(room["room"], ["resign"])
    assert "hints_off" not in await refusals(venue, private, deal, won)


async def test_spectators_are_behind_by_every_route_and_see_the_end_in_order(venue):
    room, ann, ben = await lobby(venue, deal=1, delay=60, listed=True)
    early, late = await venue.connect(anonymous=True), await venue.connect()
    await early.ask("watch", room=room, analysis=True)
    await started(venue, ann, ben, room=room)
    assert (await early.next("room", phase="playing"))["behind"] == 60
    line = winning_line(1)
    await ann.play(room, line[:3])
    move_clock(venue, 30)
    await ann.play(room, line[3:5], first=4)

    joined = await late.ask("watch", room=room)
    fetched = await venue.json(f"GET /api/rooms/{room}")
    for seen in (joined, fetched):
        assert [seen["seats"][0]["seq"], seen["seats"][0]["tally"]["moves"]] == [0, 0]
    assert fetched["seats"][0]["commands"] == []
    assert (await late.ask("ping"))["rooms"] == {room: joined["v"]}
    await early.next("analysis", seat=0, seq=0)

    move_clock(venue, 31)
    for watcher in (early, late):
        await watcher.next("played", seq=3)
        await watcher.ask("ping")
        assert moves_seen(watcher) == [1, 2, 3]
    await early.next("analysis", seat=0, seq=3)
    assert max(each["seq"] for each in early.seen if each["t"] == "analysis") == 3
    again = await (await venue.connect(token=late.token)).ask("watch", room=room)
    fetched = await venue.json(f"GET /api/rooms/{room}")
    assert fetched["seats"][0]["commands"] == line[:3]
    assert len((await venue.json(f"GET /api/rooms/{room}/analysis"))["seats"][0]) == 4
    assert again["seats"][0]["board"] == fetched["seats"][0]["board"]

    await ben.play(room, ["resign"])
    finished = await venue.json(f"GET /api/rooms/{room}", ben)
    assert (finished["behind"], finished["seats"][0]["seq"]) == (0, 5)
    assert (await venue.json(f"GET /api/rooms/{room}"))["seats"][1]["tally"]["status"] == "playing"

    await ann.play(room, line[5:], first=6)
    assert (await venue.json(f"GET /api/rooms/{room}"))["decided"]
    await late.ask("ping")
    assert not any(each.get("decided") for each in late.seen)
    move_clock(venue, 61)
    end = await late.next("room", decided=True, behind=0)
    assert [seat["place"] for seat in end["seats"]] == [1, 2]
    assert len(moves_seen(late)) == len(line) + 1
    versions = [each["v"] for each in late.seen if "v" in each]
    assert versions == sorted(versions)
    assert end["v"] == (await venue.json(f"GET /api/rooms/{room}"))["v"]


async def test_the_list_of_rooms_is_as_far_behind_as_the_boards(venue):
    room, ann, ben = await lobby(venue, deal=1, delay=60, listed=True)
    await started(venue, ann, ben, room=room)
    await ann.play(room, winning_line(1)[:-1])

    def listed(rooms):
        return [
            each for each in rooms["rooms"] if (each["room"], each["phase"]) == (room, "playing")
        ]

    [shown] = listed(await venue.until("GET /api/rooms", listed))
    assert shown["homes"][0] == shown["homes"][1]
    assert shown["progress"][0] == shown["progress"][1]


async def test_a_live_round_is_delayed_and_closed_until_it_is_decided(venue):
    ann, ben, cat, private = [await venue.connect() for _ in range(4)]
    event = await venue.event(ann, [ann, ben, cat], deals=1, delay=30)
    assert (await venue.json(f"POST /api/events/{event}/start", ann))["delay"] == 30
    first, second, third = await venue.deal(event, ann, ben, cat)
    deal, path = first["deal"], f"GET /api/rooms/{first['room']}"
    await venue.win(ann, first)
    won = await recorded_win(venue, deal)

    for seen in (await private.ask("watch", room=first["room"]), await venue.json(path)):
        assert (seen["phase"], seen["behind"], seen["seats"][0]["seq"]) == ("playing", 30, 0)
    assert (await venue.json(path, ben))["seats"][0]["board"] is None
    assert await refusals(venue, private, deal, won) == {"hints_off"}
    assert await refusals(venue, ben, deal, won) == {"hints_off"}
    assert "hints_off" not in await refusals(venue, ann, deal, won)
    await ben.play(second["room"], winning_line(deal)[:1])
    assert (await ann.ask("watch", room=second["room"]))["seats"][0]["seq"] == 1

    standings, games = f"GET /api/events/{event}/standings", f"GET /api/events/{event}/rounds/1"
    # The event must hear of Ben's move, since it does not wait for a player who has none.
    await venue.until(
        games, lambda page: sum(g["tally"]["moves"] > 0 for g in page["entries"]) == 2, ben
    )
    await venue.until(standings, lambda page: page["entries"][0]["wins"], ben)
    await private.ask("follow", event=event)
    assert (await private.next("standings"))["finishers"] == []
    assert (await venue.json(standings))["entries"][0]["wins"] == 0
    assert {game["tally"]["moves"] for game in (await venue.json(games))["entries"]} == {0}

    move_clock(venue, 31)
    await private.next("room", room=first["room"], phase="ended")
    await venue.until(standings, lambda page: page["entries"][0]["wins"])
    assert await venue.code(f"{path}/par") == "hints_off"
    await ben.play(second["room"], ["resign"], first=2)
    await cat.play(third["room"], ["resign"])
    await venue.until(f"GET /api/events/{event}", lambda found: found["phase"] == "ended")
    assert (await venue.json(f"GET /api/rooms/{second['room']}"))["seats"][0]["seq"] == 2
    assert await venue.code(f"{path}/par") is None


@pytest.mark.parametrize("delay", [-1, 121, "20"])
async def test_a_delay_is_from_0_to_120_seconds(venue, delay):
    host = await venue.connect()
    assert (await host.ask("create", mode="race", delay=delay))["code"] == "bad_message"
    body = {"title": "t", "pace": "live", "deals": 1, "delay": delay}
    assert await venue.code("POST /api/events", host, json=body) == "bad_message"
