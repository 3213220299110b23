"""The field, a round's list, and the calendar file."""

import time

import icalendar

from cellrace_engine import replay
from cellrace_gateway.api.field import SAMPLE
from cellrace_gateway.field.traces import thinned
from tests.support.lines import winning_line
from tests.support.services import eventually

HOUR = 3_600_000


async def open_event(http, host, **terms):
    body = {"title": "Week", "pace": "open", "deals": [617]}
    body["ends_at"] = int(time.time() * 1000) + HOUR
    made = await http("POST /api/events", host, json=body | terms)
    return made.raise_for_status().json()["event"]


async def play(http, event, player, commands):
    (await http(f"POST /api/events/{event}/entry", player)).raise_for_status()
    room = await player.ask("next", event=event)
    if room["phase"] != "playing":
        await player.next("room", phase="playing")
    await player.play(room["room"], commands)


async def field_of(http, path, total, who=None):
    async def whole():
        field = (await http(f"GET {path}/field", who)).raise_for_status().json()
        return field["total"] >= total and field

    return await eventually(whole)


async def test_a_rounds_field_has_club_mates_then_leader_and_median_as_progress_alone(
    connect, http
):
    line = winning_line(617)
    viewer, leader, middle, mate, running = [await connect() for _ in range(5)]
    club = (await http("POST /api/clubs", viewer, json={"name": "Mates"})).json()
    await http("POST /api/clubs/join", mate, json={"invite": club["invite"]})
    event = await open_event(http, viewer)
    await play(http, event, running, line[:3])
    await play(http, event, mate, ["resign"])
    await play(http, event, middle, [*line[:-3], "resign"])
    await play(http, event, leader, line)
    path = f"/api/events/{event}/rounds/1"

    field = await field_of(http, path, 3, viewer)

    assert [(g["role"], g["player"]["id"], g["trace"][-1][1]) for g in field["ghosts"]] == [
        ("club", mate.id, 0),
        ("leader", leader.id, 100),
        ("median", middle.id, replay(617, "freecell", line[:-3]).progress),
    ]
    assert (field["total"], len(field["sample"])) == (3, 3)
    assert set(field) == {"total", "ghosts", "sample"}
    assert all(set(ghost) == {"player", "kind", "role", "trace"} for ghost in field["ghosts"])
    assert all(0 <= at < 300 and 0 <= share <= 100 for t in field["sample"] for at, share in t)
    assert [ghost["role"] for ghost in (await field_of(http, path, 3))["ghosts"]] == [
        "leader",
        "median",
    ]
    page = (await http(f"GET {path}?limit=2", mate)).json()
    assert [(e["place"], e["player"]["id"], e["points"]) for e in page["entries"]] == [
        (1, leader.id, 4),
        (2, middle.id, 3),
    ]
    assert (page["total"], page["you"]["player"]["id"]) == (4, mate.id)


async def test_a_large_field_is_a_sample_and_equal_games_share_a_place(connect, http):
    event = await open_event(http, await connect())
    for _ in range(SAMPLE + 2):
        await play(http, event, await connect(), ["resign"])
    path = f"/api/events/{event}/rounds/1"
    field = await field_of(http, path, SAMPLE + 2)
    assert len(field["sample"]) == SAMPLE
    assert {entry["place"] for entry in (await http(f"GET {path}")).json()["entries"]} == {1}


async def test_a_days_field_tells_one_who_has_not_played_nothing_of_the_deal(connect, http, site):
    player = await connect()
    room = await player.ask("create", mode="solo", deal="daily")
    await player.play(room["room"], winning_line(room["deal"]))

    async def led_by_a_win():
        field = await field_of(http, f"/api/daily/{room['day']}", 1)
        return field["ghosts"][0]["trace"][-1][1] == 100 and field

    assert str(site.todays_deal) not in str(await eventually(led_by_a_win))
    assert (await http("GET /api/daily/2001-01-01/field")).json()["total"] == 0
    assert (await http("GET /api/daily/2001-13-01/field")).json()["code"] == "bad_message"


async def test_a_clubs_event_has_no_field_round_or_calendar_for_others(connect, http):
    member, stranger = await connect(), await connect()
    club = (await http("POST /api/clubs", member, json={"name": "Quiet"})).json()["club"]
    event = await open_event(http, member, club=club)
    for path in ("rounds/1", "rounds/1/field", "calendar.ics"):
        route = f"GET /api/events/{event}/{path}"
        codes = [(await http(route, who)).status_code for who in (member, stranger, None)]
        assert codes == [200, 404, 404], path


async def test_the_calendar_file_has_the_title_times_and_link(connect, http, site):
    host, title = await connect(), "Пятница; cards, END:VEVENT"
    start = (int(time.time()) + 3600) * 1000
    event = await open_event(http, host, title=title, pace="live", deals=[1, 2], starts_at=start)
    file = await http(f"GET /api/events/{event}/calendar.ics")
    [entry] = icalendar.Calendar.from_ical(file.content).events
    assert (entry["summary"], entry["url"]) == (title, f"{site.urls[0]}/event/{event}")
    assert entry.start.timestamp() * 1000 == start
    assert (entry.end - entry.start).total_seconds() == 2 * (600 + 20)
    unscheduled = await open_event(http, host, pace="live")
    assert (await http(f"GET /api/events/{unscheduled}/calendar.ics")).status_code == 409


def test_a_thinned_trace_is_bounded_and_keeps_its_end():
    for length in (1, 24, 25, 47, 48, 49, 10_000):
        trace = [(second, second % 100) for second in range(length)]
        short = thinned(trace, 24)
        assert (len(short) <= 24, short[-1], short) == (True, trace[-1], sorted(short))
