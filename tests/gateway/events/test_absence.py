"""Leavers, through real sockets: a race, a live round, a club's event, and the lists."""

import pytest

from tests.gateway.events.test_clubs import club_of
from tests.support.lines import winning_line

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def told(socket, kind, condition):
    while not condition(message := await socket.next(kind)):
        pass
    return message


def ids(rooms):
    return [each["room"] for each in rooms]


async def test_a_race_is_decided_without_a_leaver_and_leaves_the_live_list(venue):
    ann, bob = await venue.connect(), await venue.connect()
    room = (await ann.ask("create", mode="race", deal=1, listed=True))["room"]
    await bob.ask("join", room=room)
    for each in ann, bob:
        counting = await each.ask("ready", room=room)
    venue.site.set_time(counting["starts_at"])
    await bob.next("room", phase="playing")
    await bob.socket.close()
    await ann.play(room, ["6a", "6b", "resign"])
    waiting = await told(ann, "room", lambda found: found["seats"][-1]["away_until"])
    venue.site.set_time(waiting["seats"][1]["away_until"])
    decided = await ann.next("room", decided=True)
    assert [seat["place"] for seat in decided["seats"]] == [1, 2]
    lists = await venue.until("GET /api/rooms", lambda found: room in ids(found["recent"]))
    assert room not in ids(lists["rooms"])

    back = await venue.connect(token=bob.token)
    await back.play(room, winning_line(1))
    await venue.until(f"GET /api/players/{bob.id}", lambda found: found["won"] == 1)
    late = (await venue.json(f"GET /api/rooms/{room}"))["seats"][1]
    assert (late["place"], late["counted"]["status"]) == (2, "playing")


async def test_a_lobby_is_listed_only_while_someone_is_in_it(venue):
    host = await venue.connect()
    room = (await host.ask("create", mode="race", listed=True))["room"]
    await venue.until("GET /api/rooms", lambda found: room in ids(found["rooms"]))
    await host.socket.close()
    await venue.until("GET /api/rooms", lambda found: room not in ids(found["rooms"]))
    await (await venue.connect(token=host.token)).ask("join", room=room)
    await venue.until("GET /api/rooms", lambda found: room in ids(found["rooms"]))


async def test_a_phone_that_wins_offline_keeps_its_win_and_changes_no_points(venue):
    ann, phone = await venue.connect(), await venue.connect("Phone")
    event = await venue.event(ann, [ann, phone], deals=[1])
    entries = await venue.until("GET /api/me/entries", lambda found: found["events"], phone)
    assert [each["event"] for each in entries["events"]] == [event]
    await venue.json(f"POST /api/events/{event}/start", ann)
    own, cut_off = await venue.deal(event, ann, phone)
    line, standings = winning_line(1), f"GET /api/events/{event}/standings"
    await phone.play(cut_off["room"], line[:1])
    await phone.socket.close()
    await ann.ask("follow", event=event)
    await venue.win(ann, own)
    waiting = await told(ann, "standings", lambda found: found["away_until"])
    assert ([each["name"] for each in waiting["away"]], waiting["away_total"]) == (["Phone"], 1)
    venue.site.set_time(waiting["away_until"])
    await ann.next("event", phase="ended")
    final = await venue.json(standings)

    back = await venue.connect(token=phone.token)
    assert (await back.ask("join", room=cut_off["room"]))["seats"][0]["counted"]["moves"] == 1
    assert (await back.play(cut_off["room"], line[1:], first=2))["tally"]["status"] == "won"
    await venue.until(f"GET /api/players/{phone.id}", lambda found: found["won"] == 1)
    assert await venue.json(standings) == final
    assert (await venue.json("GET /api/me/entries", back))["events"] == []


async def test_an_admin_steers_a_clubs_event_and_a_removed_member_holds_nobody_up(venue):
    admin, host, ann, bob = [await venue.connect() for _ in range(4)]
    club, _ = await club_of(venue, admin, host, ann, bob)
    event = await venue.event(host, [ann, bob], club=club.rpartition("/")[2])
    path = f"/api/events/{event}"
    await venue.http(f"DELETE {club}/members/{host.id}", admin)
    assert await venue.code(f"POST {path}/start", ann) == "not_host"
    assert (await venue.json(f"PATCH {path}", admin, json={"title": "Ours"}))["title"] == "Ours"
    await venue.json(f"POST {path}/start", admin)

    first, second = await venue.deal(event, ann, bob)
    await venue.win(ann, first)
    await bob.play(second["room"], ["resign"])
    await venue.until(f"GET {path}", lambda found: found["round"] == 2, ann)
    first, second = await venue.deal(event, ann, bob)
    await bob.play(second["room"], winning_line(second["deal"])[:1])
    await venue.win(ann, first)
    await venue.http(f"DELETE {club}/members/{bob.id}", admin)
    await venue.until(f"GET {path}", lambda found: found["phase"] == "ended", ann)
    [entry] = (await venue.json(f"GET {path}/standings", ann))["entries"]
    # The first round's points were final before Bob went.
    assert [game["points"] for game in entry["games"]] == [2, 1]
