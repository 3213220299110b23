"""What is shown of games that have not ended: the live lists, and the export."""

import pytest

from cellrace_protocol.limits import LIVE_MS

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def start_race(venue):
    players = [await venue.connect(), await venue.connect()]
    lobby = await players[0].ask("create", mode="race", seats=2, listed=True)
    await players[1].ask("join", room=lobby["room"])
    for player in players:
        await player.ask("ready", room=lobby["room"])
    return await players[0].next("room", phase="countdown"), players


async def test_a_game_is_live_only_while_one_of_its_players_is_connected(venue):
    live = f"GET /api/daily/{venue.site.clock.today()}/live"
    here, gone = await venue.connect(), await venue.connect()
    _, attempt = [await each.ask("create", mode="solo", deal="daily") for each in (here, gone)]
    (attended, (_, rival)), (abandoned, racers) = await start_race(venue), await start_race(venue)
    venue.site.set_time(abandoned["starts_at"])
    await venue.until(live, lambda found: found["total"] == 2)
    await venue.until("GET /api/rooms", lambda found: len(found["rooms"]) == 2)

    for player, room in [(gone, attempt), (rival, attended), *((r, abandoned) for r in racers)]:
        await player.send("leave", room=room["room"])
        await player.ask("ping")
    venue.site.set_time(venue.site.clock.now() + 2 * LIVE_MS)
    runners = await venue.until(live, lambda found: found["total"] == 1)
    assert [each["player"]["id"] for each in runners["runners"]] == [here.id]
    rooms = await venue.until("GET /api/rooms", lambda found: len(found["rooms"]) == 1)
    assert rooms["rooms"][0]["room"] == attended["room"]

    await gone.ask("join", room=attempt["room"])
    await venue.until(live, lambda found: found["total"] == 2)


async def test_the_export_has_the_deal_of_a_running_game_but_not_of_one_still_to_be_dealt(venue):
    ann = await venue.connect()
    solo = await ann.ask("create", mode="solo", deal=617)
    host = await venue.connect()
    event = await venue.event(host, [ann], deals=[11], pause=600)
    await venue.json(f"POST /api/events/{event}/start", host)
    assert (await ann.ask("next", event=event))["phase"] == "countdown"
    export = await venue.until("GET /api/me/export", lambda found: found["games"], ann)
    deals = {game["summary"]["room"]: game["summary"]["deal"] for game in export["games"]}
    assert {room: deal for room, deal in deals.items() if deal} == {solo["room"]: 617}


async def test_a_profile_gives_no_place_in_an_event_until_a_game_has_ended(venue):
    ann, bob = await venue.connect(), await venue.connect()
    event = await venue.event(ann, [ann, bob])
    await venue.json(f"POST /api/events/{event}/start", ann)
    rooms = await venue.deal(event, ann, bob)
    await venue.until(f"GET /api/events/{event}/rounds/1", lambda found: found["total"] == 2)
    recent = f"GET /api/players/{ann.id}/recent"
    assert [each["rank"] for each in (await venue.json(recent, ann))["events"]] == [None]
    await venue.win(ann, rooms[0])
    await venue.until(recent, lambda found: found["events"][0]["rank"] == 1, ann)
