"""Clubs: who may know of one, its weekly table, and its weekly event."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from cellrace_store.clock import DAY
from cellrace_store.weeks import WEEK, Week, next_weekly
from tests.support.lines import winning_line
from tests.support.services import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def club_of(venue, founder, *members):
    club = await venue.json("POST /api/clubs", founder, json={"name": "Office"})
    for member in members:
        link = f" https://cards.example/invite/{club['invite']}?utm=chat "
        await venue.json("POST /api/clubs/join", member, json={"invite": link})
    return f"/api/clubs/{club['club']}", club["invite"]


async def go_to(venue, moment):
    venue.site.set_time(moment)
    await eventually(lambda: venue.site.store.deals.of_day(venue.site.clock.today()))


async def attempt(venue, player, wins):
    room = await player.ask("create", mode="solo", deal="daily")
    await player.play(room["room"], winning_line(room["deal"]) if wins else ["resign"])
    await venue.until(
        f"GET /api/daily/{room['day']}/leaderboard", lambda found: found["you"], player
    )
    return room


async def table_is(venue, path, who, expected):
    def matches(table):
        return [(e["rank"], e["player"]["name"], e["points"]) for e in table["entries"]] == expected

    return await venue.until(f"GET {path}", matches, who)


async def test_a_week_counts_its_members_dailies_and_is_frozen_but_for_strikes_and_deletions(venue):
    week = Week(Week.of(venue.site.clock.now()).starts_at + WEEK)
    await go_to(venue, week.starts_at + DAY // 2)
    ann, bob, cy, idle, late = [
        await venue.connect(n) for n in ("Ann", "=Bob", "Cy", "Idle", "Late")
    ]
    for player in (ann, bob, cy, late):
        monday = await attempt(venue, player, wins=player in (ann, late))
    path, invite = await club_of(venue, ann, bob, cy, idle)
    await go_to(venue, week.starts_at + DAY + DAY // 2)
    await attempt(venue, bob, wins=True)
    await attempt(venue, cy, wins=False)

    table = await table_is(
        venue, f"{path}/table", idle, [(1, "=Bob", 3.5), (2, "Ann", 3), (3, "Cy", 2.5)]
    )
    assert (table["week"], [each["name"] for each in table["idle"]]) == (week.name, ["Idle"])
    assert [day and day["points"] for day in table["entries"][0]["days"]] == [1.5, 2, *[None] * 5]
    page = await venue.json(f"GET {path}/table?offset=1&limit=1", cy)
    assert (page["entries"], page["you"]) == (table["entries"][1:2], table["entries"][2])
    assert (page["total"], page["idle_total"], page["played_today"]) == (3, 1, 2)
    assert table["you"] is None
    assert "1,'=Bob,3.5,1,1.5,2,,,,," in (await venue.http(f"GET {path}/table.csv", cy)).text
    (own,) = (await venue.json(f"GET /api/daily/{monday['day']}/clubs", cy))["clubs"]
    assert (own["place"], own["played"], own["mates"][0]["player"]["id"]) == (2, 3, ann.id)

    await go_to(venue, week.frozen_at)
    await venue.json("POST /api/clubs/join", late, json={"invite": invite})
    await venue.http(f"DELETE {path}/members/{bob.id}", bob)
    past = f"{path}/table?week={week.name}"
    frozen = await venue.json(f"GET {past}", late)
    assert (frozen["entries"], frozen["frozen"]) == (table["entries"], True)
    assert (await venue.json(f"GET {path}/table", late))["total"] == 0
    (listed,) = (await venue.json(f"GET {path}/weeks", late))["weeks"]
    assert [winner["id"] for winner in listed["winners"]] == [bob.id]
    await venue.site.store.days.strike(monday["day"], ann.id)
    await table_is(venue, past, late, [(1, "=Bob", 3.5), (2, "Cy", 2.5)])
    await venue.http("DELETE /api/me", bob)
    await table_is(venue, past, late, [(1, "Cy", 2)])
    assert await venue.code(f"GET {path}/table?week=2027-W60", late) == "bad_message"


async def test_an_outsider_and_a_removed_member_get_nothing_but_the_invitations_page(venue):
    admin, removed, outsider = [await venue.connect() for _ in range(3)]
    path, invite = await club_of(venue, admin, removed)
    assert await venue.code(f"DELETE {path}/members/{admin.id}", removed) == "forbidden"
    assert (await removed.ask("track", path=path))["status"] == 200
    assert (await venue.http(f"DELETE {path}/members/{removed.id}", admin)).status_code == 204
    await removed.next("tracked", status=404)

    routes = [f"GET {path}{tail}" for tail in ("", "/table", "/table.csv", "/weeks")]
    for route in routes:
        assert await venue.code(route) == "not_found"
    routes += [
        f"PATCH {path}",
        f"POST {path}/invite",
        f"PUT {path}/weekly",
        f"DELETE {path}/weekly",
    ]
    routes += [f"PUT {path}/admins/{removed.id}", f"DELETE {path}/members/{admin.id}"]
    for viewer in (removed, outsider):
        assert {await venue.code(route, viewer) for route in routes} == {"not_found"}
        assert await venue.json("GET /api/clubs", viewer) == {"clubs": []}
        page = await venue.json(f"GET /api/invites/{invite}", viewer)
        assert page == {"name": "Office", "size": 1, "club": None}

    assert await venue.code("POST /api/clubs/join", removed, json={"invite": invite}) == "removed"
    renewed = await venue.json(f"POST {path}/invite", admin)
    assert (
        await venue.code("POST /api/clubs/join", outsider, json={"invite": invite}) == "not_found"
    )
    assert (await venue.json("POST /api/clubs/join", removed, json=renewed))["size"] == 2


async def test_a_club_passes_to_its_oldest_member_and_goes_with_its_last(venue):
    founder, second, third = [await venue.connect() for _ in range(3)]
    path, invite = await club_of(venue, founder, second, third)
    assert await venue.code(f"DELETE {path}/admins/{founder.id}", founder) == "last_admin"
    exported = await venue.json("GET /api/me/export", founder)
    assert [club["name"] for club in exported["clubs"]] == ["Office"]
    await venue.http("DELETE /api/me", founder)
    members = (await venue.json(f"GET {path}", third))["members"]
    assert [(each["id"], each["admin"]) for each in members] == [
        (second.id, True),
        (third.id, False),
    ]
    for member in (second, third):
        await venue.http(f"DELETE {path}/members/{member.id}", member)
    assert await venue.code(f"GET /api/invites/{invite}") == "not_found"
    assert await venue.site.store.connection.call("KEYS", f"*club:{path.split('/')[-1]}*") == []


async def test_a_weekly_event_keeps_its_local_time_across_a_change_of_daylight_saving(venue):
    berlin = ZoneInfo("Europe/Berlin")
    year = datetime.fromtimestamp(venue.site.clock.now() / 1000).year + 1
    await go_to(
        venue, next_weekly(1, "12:00", "UTC", 1000 * int(datetime(year, 3, 11).timestamp()))
    )
    admin = await venue.connect()
    path, _ = await club_of(venue, admin)
    weekly = {"title": "Friday", "weekday": 5, "time": "18:30", "zone": "Europe/Berlin", "deals": 1}
    assert (
        await venue.code(f"PUT {path}/weekly", admin, json=weekly | {"zone": "../x"})
        == "bad_message"
    )
    await venue.json(f"PUT {path}/weekly", admin, json=weekly)
    for count in range(1, 5):
        club = await venue.until(
            f"GET {path}", lambda found, n=count: len(found["events"]) == n, admin
        )
        if count < 4:
            venue.site.set_time(club["events"][0]["starts_at"])
    starts = [datetime.fromtimestamp(each["starts_at"] / 1000, berlin) for each in club["events"]]
    assert {f"{start:%u %H:%M}" for start in starts} == {"5 18:30"}
    assert {start.tzname() for start in starts} == {"CET", "CEST"}

    await venue.json(f"DELETE {path}/weekly", admin)
    await venue.until(
        f"GET /api/events/{club['events'][0]['event']}", lambda e: e["cancelled"], admin
    )
