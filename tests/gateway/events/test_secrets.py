"""For each kind of viewer and each phase, an event sends nothing that its rules hide."""

import json
import re

import pytest

from tests.support.lines import winning_line

pytestmark = pytest.mark.asyncio(loop_scope="module")

DEALS = [777_701, 777_702]
SPOILER = re.compile(
    r'"[2-9ATJQK][CDHS]"|"move"|"commands": \[|"line"|7777\d\d\b(?<![\w.]7777\d\d)'
)


async def all_that_is_told(venue, viewer, event, room):
    """The answers of every route and request about an event and one of its games."""
    start = len(viewer.seen)
    await viewer.ask("follow", event=event)
    await viewer.ask("watch", room=room, reveal=True)
    if viewer.token:
        await viewer.ask("join", room=room)
        await viewer.ask("create", mode="race", ghost={"room": room})
        await viewer.ask("create", mode="solo", position={"room": room, "seq": 0})
    await viewer.ask("track", path=f"/api/rooms/{room}")
    await viewer.send("untrack", path=f"/api/rooms/{room}")
    paths = [f"rooms/{room}{tail}" for tail in ("", "/par", "/seats/0/review")]
    paths += [f"events/{event}{tail}" for tail in ("", "/standings")]
    answers = [(await venue.http(f"GET /api/{path}", viewer)).json() for path in paths]
    challenge = {"title": "t", "pace": "open", "challenge": {"room": room}}
    challenge["ends_at"] = venue.site.clock.now() + 60_000
    answers.append((await venue.http("POST /api/events", viewer, json=challenge)).json())
    return json.dumps([viewer.seen[start:], answers])


async def assert_only_progress(venue, viewer, event, room, but_the_number=False):
    told = await all_that_is_told(venue, viewer, event, room)
    told = told.replace(str(DEALS[0]), "") if but_the_number else told
    assert not SPOILER.search(told), told
    assert (await viewer.ask("watch", room=room))["seats"][0]["tally"]["moves"]


async def sees_boards(viewer, room):
    shown = await viewer.ask("watch", room=room)
    return shown["deal"] == DEALS[0] and shown["seats"][0]["board"] is not None


async def test_no_number_is_sent_before_its_round_but_to_the_host_who_chose_it(venue):
    host, ann, stranger = [await venue.connect() for _ in range(3)]
    event = await venue.event(host, [ann], deals=DEALS)
    assert (await venue.json(f"POST /api/events/{event}/start", host))["deals"] == DEALS
    room = (await ann.ask("next", event=event))["room"]
    for viewer in (ann, stranger, await venue.connect(anonymous=True)):
        assert not SPOILER.search(await all_that_is_told(venue, viewer, event, room))
    await venue.deal(event, ann)
    assert (await venue.json(f"GET /api/events/{event}", ann))["deals"] == [DEALS[0], None]
    assert not SPOILER.search(json.dumps(await stranger.next("room", phase="playing")))


@pytest.mark.parametrize("spectators", ["boards", "progress"])
async def test_a_running_round_shows_boards_only_to_those_who_cannot_play_it(venue, spectators):
    host, winner, playing, late, outsider = [await venue.connect() for _ in range(5)]
    anonymous = await venue.connect(anonymous=True)
    event = await venue.event(host, [winner, playing, late], deals=DEALS, spectators=spectators)
    await venue.json(f"POST /api/events/{event}/start", host)
    won, running = await venue.deal(event, winner, playing)
    await playing.play(running["room"], winning_line(DEALS[0])[:1])
    await venue.win(winner, won)

    assert await sees_boards(winner, running["room"])
    await assert_only_progress(venue, playing, event, won["room"], but_the_number=True)
    for viewer in [late, *([outsider, anonymous] if spectators == "progress" else [])]:
        for room in (won, running):
            await assert_only_progress(venue, viewer, event, room["room"])
    if spectators == "boards":
        assert await sees_boards(anonymous, running["room"])
        assert await sees_boards(outsider, running["room"])
    first_round = (await venue.json(f"POST /api/events/{event}/entry", outsider))["first_round"]
    answer = await outsider.ask("next", event=event)
    expected = (2, "round_played") if spectators == "boards" else (1, None)
    assert (first_round, answer.get("code")) == expected

    await venue.json(f"POST /api/events/{event}/rounds/1/end", host)
    for viewer in (late, anonymous):
        assert await sees_boards(viewer, won["room"])
    assert (await outsider.ask("next", event=event))["phase"] == "countdown"


async def test_an_open_event_shows_only_progress_until_ones_own_game_or_the_event_has_ended(venue):
    host, winner, entrant, outsider = [await venue.connect() for _ in range(4)]
    anonymous = await venue.connect(anonymous=True)
    event = await venue.event(host, [winner, entrant], pace="open", deals=DEALS)
    won = await winner.ask("next", event=event)
    await venue.win(winner, won)
    for viewer in (entrant, outsider, anonymous):
        await assert_only_progress(venue, viewer, event, won["room"])
    own = await entrant.ask("next", event=event)
    await assert_only_progress(venue, entrant, event, won["room"], but_the_number=True)
    await entrant.play(own["room"], ["resign"])
    assert await sees_boards(entrant, won["room"])
    await venue.json(f"POST /api/events/{event}/end", host)
    assert await sees_boards(anonymous, won["room"])


async def test_a_clubs_event_and_its_games_are_not_found_from_the_moment_of_a_removal(venue):
    host, member, outsider = [await venue.connect() for _ in range(3)]
    made = await venue.json("POST /api/clubs", host, json={"name": "Office"})
    club = (await venue.json("POST /api/clubs/join", member, json=made))["club"]
    body = {"title": "t", "pace": "live", "deals": 1, "club": club}
    assert await venue.code("POST /api/events", outsider, json=body) == "not_found"
    event = await venue.event(host, [member], pace="open", deals=DEALS, club=club, listed=True)
    assert event not in str(await venue.json("GET /api/events", outsider))
    await member.ask("follow", event=event)
    room = (await member.ask("next", event=event))["room"]

    await venue.http(f"DELETE /api/clubs/{club}/members/{member.id}", host)
    assert (await member.next("error"))["values"] == {"event": event}
    assert (await member.next("error"))["values"] == {"room": room}
    for viewer in (member, outsider):
        for t in ("follow", "next"):
            assert (await viewer.ask(t, event=event))["code"] == "not_found"
        for t in ("watch", "join", "ready", "hint", "rematch"):
            assert (await viewer.ask(t, room=room))["code"] == "not_found"
        assert (await viewer.ask("play", room=room, seq=1, move="resign"))["code"] == "not_seated"
        for tail in ("", "/standings", "/standings.csv"):
            assert await venue.code(f"GET /api/events/{event}{tail}", viewer) == "not_found"
        assert await venue.code(f"POST /api/events/{event}/entry", viewer) == "not_found"
        for tail in ("", "/par", "/seats/0/review"):
            assert await venue.code(f"GET /api/rooms/{room}{tail}", viewer) == "not_found"
