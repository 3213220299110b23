"""Ended events are read from the archive's rows, and the routes that compare players' games."""

from unittest.mock import patch

import pytest

from cellrace_gateway.readers.events import EventReader
from cellrace_store.data.logs import Logs

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_an_ended_events_rows_give_the_answers_of_its_log_with_no_replay(venue):
    players = ann, bob, cat, _ = [await venue.connect(name) for name in ("Al", "Al", "Cy", "Di")]
    event = await venue.event(ann, players, pace="open", deals=[1, 617, 2])
    await venue.json(f"DELETE /api/events/{event}/entrants/{players[3].id}", ann)
    for player, wins in ((ann, (True, False)), (bob, (False, False)), (cat, (True,))):
        for is_won in wins:
            room = await player.ask("next", event=event)
            await (venue.win(player, room) if is_won else player.play(room["room"], ["resign"]))
    await venue.json(f"POST /api/events/{event}/end", ann)

    async def answers():
        standings = f"/api/events/{event}/standings"
        paths = (standings, f"{standings}?offset=1&limit=2", f"{standings}.csv", "/api/me/events")
        paths += (f"/api/events/{event}",)
        found = [await venue.http(f"GET {path}", who) for path in paths for who in players]
        return [each.json() if "csv" not in each.url.path else each.text for each in found]

    await venue.archived(event)
    with patch.object(EventReader, "get", side_effect=AssertionError("the log was replayed")):
        from_rows = await answers()
        against = await venue.json(f"GET /api/players/{bob.id}/against", ann)

    async def all_unarchived(self, events):
        return events

    with patch.object(Logs, "unarchived", all_unarchived):
        assert from_rows == await answers()
    assert sum(each["points"] for each in from_rows[0]["entries"]) == 9
    assert against["rounds"] == {"played": 2, "ahead": 1, "behind": 0}


async def test_a_club_lists_an_ended_event_with_no_replay_and_shows_it_to_members_alone(venue):
    ann, stranger = await venue.connect(), await venue.connect()
    club = (await venue.json("POST /api/clubs", ann, json={"name": "Club"}))["club"]
    event = await venue.event(ann, [ann], pace="open", deals=[1], club=club)
    await venue.win(ann, await ann.ask("next", event=event))
    await venue.json(f"POST /api/events/{event}/end", ann)

    await venue.archived(event)
    with patch.object(EventReader, "get", side_effect=AssertionError("the log was replayed")):
        (listed,) = (await venue.json(f"GET /api/clubs/{club}", ann))["events"]
        assert await venue.code(f"GET /api/events/{event}", stranger) == "not_found"
    assert (listed["phase"], listed["entrants"], listed["played"]) == ("ended", 1, 1)


async def test_a_deals_records_say_nothing_of_a_daily_that_the_caller_has_not_played(venue):
    ann, bob = await venue.connect(), await venue.connect()
    room = await ann.ask("create", mode="solo", deal="daily")
    await venue.win(ann, room)
    route = f"GET /api/deals/{room['deal']}/records"
    own = await venue.until(route, lambda found: found["score"], ann)
    assert {each["room"] for each in own.values()} == {room["room"]}
    for who in (bob, None):
        assert set((await venue.json(route, who)).values()) == {None}
    for wrong in ("0/records", "x/records", "1/records?variant=spider"):
        assert await venue.code(f"GET /api/deals/{wrong}") == "bad_message"
