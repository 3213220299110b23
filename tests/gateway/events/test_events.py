"""Events through their routes and the socket, across two gateways and two workers."""

import csv
import io

import pytest

from cellrace_store.clock import DAY
from cellrace_store.partition.sender import deliver
from cellrace_store.schema.event_commands import SetGame
from tests.support.lines import winning_line
from tests.support.services import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")


def lines(standings):
    return [(each["rank"], each["player"]["name"], each["points"]) for each in standings["entries"]]


async def test_a_live_event_carries_its_entrants_through_the_rounds_to_the_standings(venue):
    host, ann, bob, cy, idle = [await venue.connect(n) for n in ("H", "Ann", "=1+1", "Кир", "Idle")]
    event = await venue.event(host, [ann, bob, cy, idle])
    path = f"/api/events/{event}"
    shown = await host.ask("follow", event=event)
    assert (shown["phase"], shown["entrants"], shown["entered"]) == ("waiting", 4, False)
    assert (await ann.ask("next", event=event))["code"] == "not_started"
    assert (await host.ask("next", event=event))["code"] == "not_entered"
    assert await venue.code(f"POST {path}/start", ann) == "not_host"
    assert (await venue.json(f"POST {path}/start", host))["paused"]

    first = await venue.deal(event, ann, bob, cy)
    assert {(room["deal"], room["starts_at"]) for room in first} == {(1, first[0]["starts_at"])}
    assert (await ann.ask("hint", room=first[0]["room"]))["code"] == "hints_off"
    await venue.win(bob, first[1])
    assert (await bob.ask("next", event=event))["code"] == "round_played"
    await venue.win(ann, first[0])
    await cy.play(first[2]["room"], ["resign"])
    await host.next("event", round=2, paused=True)

    second = await venue.deal(event, ann, cy)
    await venue.win(ann, second[0])
    late = await bob.ask("next", event=event)
    assert (late["phase"], late["deal"], late["ends_at"]) == ("playing", 617, second[0]["ends_at"])
    venue.site.set_time(late["ends_at"])
    assert (await cy.next("room", phase="ended"))["seats"][0]["ending"] == "round_ended"
    await host.next("event", phase="ended")

    standings = await venue.json(f"GET {path}/standings", cy)
    assert lines(standings) == [(1, "Ann", 5), (2, "=1+1", 4.5), (3, "Кир", 2.5), (4, "Idle", 0)]
    assert [game["points"] for game in standings["you"]["games"]] == [1, 1.5]
    assert standings["entries"][3]["games"] == [None, None]
    assert (await ann.ask("next", event=event))["code"] == "event_over"
    assert await venue.code(f"POST {path}/entry", host) == "event_over"
    sheet = (await venue.http(f"GET {path}/standings.csv")).content.decode("utf-8-sig")
    rows = [row[:3] for row in csv.reader(io.StringIO(sheet))]
    assert rows[:3] == [["rank", "name", "points"], ["1", "Ann", "5"], ["2", "'=1+1", "4.5"]]

    await venue.archived(event, late["room"])
    assert await venue.json(f"GET {path}/standings", cy) == standings
    assert await venue.code(f"POST {path}/entry", host) == "event_over"
    resent = await bob.ask("play", room=late["room"], seq=1, move="resign")
    assert resent["code"] == "duplicate"


async def test_followers_get_their_own_line_and_those_around_them_in_the_round(venue):
    host, *crowd = [await venue.connect(f"P{index}") for index in range(8)]
    event = await venue.event(host, crowd, deals=[1])
    await venue.json(f"POST /api/events/{event}/start", host)
    rooms = await venue.deal(event, *crowd)
    line = winning_line(1)
    for count, (entrant, room) in enumerate(zip(crowd, rooms, strict=True)):
        await entrant.play(room["room"], line[: 1 + 4 * count])
    await crowd[6].play(rooms[6]["room"], line[25:], first=26)
    await crowd[3].ask("follow", event=event)

    async def digest():
        found = await crowd[3].next("standings")
        moved = all(each["tally"]["moves"] for each in found["leaders"])
        return found["playing"] == 6 and moved and found

    found = await eventually(digest)
    assert (found["total"], found["dealt"], found["you"]["player"]["id"]) == (7, 7, crowd[3].id)
    assert [each["player"]["id"] for each in found["finishers"]] == [crowd[6].id]
    assert found["top"][0]["player"]["id"] == crowd[6].id
    progress = [each["tally"]["progress"] for each in found["leaders"]]
    assert progress == sorted(progress, reverse=True)
    own = [each["player"]["id"] for each in found["leaders"]].index(crowd[3].id)
    assert found["nearby"] == found["leaders"][max(0, own - 2) : own + 3]

    await venue.json("PATCH /api/me", crowd[6], json={"name": "Renamed"})

    async def is_renamed():
        return (await crowd[3].next("standings"))["top"][0]["player"]["name"] == "Renamed"

    await eventually(is_renamed)


async def test_an_open_event_gives_each_game_once_in_order_and_resigns_them_at_its_end(venue):
    host, ann = await venue.connect(), await venue.connect()
    ends_at = venue.site.clock.now() + 300_000
    event = await venue.event(host, [ann], pace="open", deals=[1, 2, 3], ends_at=ends_at)
    other_tab = await venue.connect(token=ann.token)
    first = await ann.ask("next", event=event)
    assert (first["phase"], first["deal"]) == ("playing", 1)
    assert (await other_tab.ask("next", event=event))["room"] == first["room"]
    assert await venue.code(f"DELETE /api/events/{event}/entry", ann) == "already_started"
    await ann.play(first["room"], ["resign"])
    second = await ann.ask("next", event=event)
    assert (second["deal"], second["ends_at"]) == (2, ends_at)
    await venue.archived(first["room"])
    assert (await other_tab.ask("next", event=event))["room"] == second["room"]
    assert (await venue.json(f"GET /api/events/{event}", ann))["deals"] == [1, 2, None]

    venue.site.set_time(ends_at)
    await ann.next("room", room=second["room"], phase="ended")
    await venue.until(f"GET /api/events/{event}", lambda found: found["phase"] == "ended")
    games = (await venue.json(f"GET /api/events/{event}/standings"))["entries"][0]["games"]
    assert [game and game["tally"]["status"] for game in games] == ["resigned", "resigned", None]


async def test_one_connection_plays_all_of_twenty_four_drawn_rounds(venue):
    ann = await venue.connect()
    event, deals = await venue.event(ann, [ann], pace="open", deals=24), set()
    for _ in range(24):
        room = await ann.ask("next", event=event)
        deals.add(room["deal"])
        await ann.play(room["room"], ["resign"])
    assert (len(deals), (await ann.ask("next", event=event))["code"]) == (24, "event_over")
    assert len((await ann.ask("ping"))["rooms"]) <= 2


async def test_entering_withdrawing_and_removal(venue):
    host, ann, bob, bot = [await venue.connect(bot=index == 3) for index in range(4)]
    event = await venue.event(host, [ann, ann, bob])
    path = f"/api/events/{event}"
    assert await venue.code(f"POST {path}/entry", bot) == "bots_off"
    await venue.json(f"POST {path}/start", host)
    abandoned = await ann.ask("next", event=event)
    for _ in range(2):
        assert (await venue.json(f"DELETE {path}/entry", ann))["entrants"] == 1
    assert (await ann.next("room", room=abandoned["room"], phase="ended"))["deal"] is None
    await venue.json(f"POST {path}/entry", ann)

    rooms = await venue.deal(event, ann, bob)
    await bob.play(rooms[1]["room"], ["6a", "6b"])
    assert await venue.code(f"DELETE {path}/entrants/{bob.id}", ann) == "not_host"
    await venue.json(f"DELETE {path}/entrants/{bob.id}", host)
    await bob.next("room", phase="ended")
    assert await venue.code(f"POST {path}/entry", bob) == "removed"
    (entry,) = (await venue.json(f"GET {path}/standings"))["entries"]
    assert (entry["player"]["id"], entry["points"]) == (ann.id, 1)

    for _ in range(2):
        assert (await venue.json(f"POST {path}/rounds/1/end", host))["round"] == 2
    await venue.json(f"POST {path}/end", host)
    ended = await venue.until(f"GET {path}", lambda found: found["phase"] == "ended")
    assert (ended["round"], ended["deals"]) == (1, [1, None])


async def test_a_host_edits_or_cancels_before_the_start_and_the_list_follows(venue):
    host = await venue.connect()
    starts_at = venue.site.clock.now() + DAY
    event = await venue.event(host, listed=True, starts_at=starts_at, deals=2)
    path = f"/api/events/{event}"
    edited = await venue.json(f"PATCH {path}", host, json={"title": " Пятница ", "pause": 5})
    assert (edited["title"], edited["pause"], edited["starts_at"]) == ("Пятница", 5, starts_at)
    assert edited["deals"] == [None, None]

    async def listed():
        return event in [each["event"] for each in (await venue.json("GET /api/events"))["events"]]

    assert await listed()
    assert (await venue.json(f"DELETE {path}", host))["cancelled"]
    await venue.until("GET /api/events", lambda found: event not in str(found))
    assert await venue.code(f"PATCH {path}", host, json={}) == "already_started"


async def test_an_event_with_a_time_starts_by_itself(venue):
    host = await venue.connect()
    starts_at = venue.site.clock.now() + 60_000
    event = await venue.event(host, starts_at=starts_at, pause=30)
    await host.ask("follow", event=event)
    venue.site.set_time(starts_at)
    assert (await host.next("event", phase="running"))["round_starts_at"] == starts_at + 30_000


@pytest.mark.parametrize(
    "wrong",
    [
        {"title": " "},
        {"title": "x" * 61},
        {"deals": 0},
        {"deals": [1] * 25},
        {"deals": None},
        {"deals": "daily", "variant": "bakers"},
        {"pace": "open"},
        {"pace": "open", "ends_at": 2**52},
        {"starts_at": 1_800_000_000},
        {"pause": 2},
    ],
)
async def test_wrong_terms_are_refused(venue, wrong):
    body = {"title": "Friday", "pace": "live", "deals": 1} | wrong
    assert await venue.code("POST /api/events", await venue.connect(), json=body) == "bad_message"


async def test_a_challenge_begins_with_the_recorded_game(venue):
    ann, bob = await venue.connect("Ann"), await venue.connect("Bob")
    game = await ann.ask("create", mode="solo", deal=617)
    terms = {"pace": "open", "deals": None, "challenge": {"room": game["room"], "seat": 0}}
    body = {"title": "Beat me", "ends_at": venue.site.clock.now() + DAY, **terms}
    assert await venue.code("POST /api/events", ann, json=body) == "not_ended"
    await venue.win(ann, game)
    event = await venue.event(ann, [bob], **terms)
    assert (await ann.ask("next", event=event))["code"] == "event_over"
    room = await bob.ask("next", event=event)
    assert room["deal"] == 617
    assert lines(await venue.json(f"GET /api/events/{event}/standings")) == [
        (1, "Ann", 2),
        (2, "Bob", 1),
    ]


async def test_somebody_elses_game_is_only_a_time_to_beat(venue):
    ann, bob = await venue.connect("Ann"), await venue.connect("Bob")
    game = await ann.ask("create", mode="solo", deal=617)
    await venue.win(ann, game)
    challenge = {"room": game["room"], "seat": 0}
    event = await venue.event(bob, pace="open", deals=None, challenge=challenge, listed=True)
    seen = await venue.json(f"GET /api/events/{event}", ann)
    assert (seen["entered"], seen["entrants"]) == (False, 0)
    assert seen["to_beat"]["tally"]["status"] == "won"
    for path in ("", "/standings", "/standings.csv", "/rounds/1", "/rounds/1/field"):
        assert "Ann" not in (await venue.http(f"GET /api/events/{event}{path}")).text
    assert (await venue.json("GET /api/me/events", ann))["events"] == []

    await venue.json(f"POST /api/events/{event}/entry", ann)
    await venue.win(ann, await ann.ask("next", event=event))
    await venue.until(f"GET /api/events/{event}", lambda found: found["played"] == 1, ann)


async def test_a_deleted_entrant_is_resigned_and_a_deleted_host_takes_a_waiting_event_along(venue):
    host, ann, bob = [await venue.connect() for _ in range(3)]
    waiting = await venue.event(bob, [ann, bob])
    event = await venue.event(host, [ann, bob], deals=[1])
    await venue.json(f"POST /api/events/{event}/start", host)
    rooms = await venue.deal(event, ann, bob)
    await venue.win(ann, rooms[0])
    await venue.http("DELETE /api/me", bob)
    await venue.until(f"GET /api/events/{event}", lambda found: found["phase"] == "ended")
    standings = await venue.json(f"GET /api/events/{event}/standings")
    assert lines(standings)[1] == (2, "deleted player", 1)
    await venue.until(f"GET /api/events/{waiting}", lambda found: found["cancelled"])


async def test_a_game_on_todays_deal_is_the_attempt_and_is_claimed_only_for_a_connected_player(
    venue,
):
    host, ann, slow, gone, spent = [await venue.connect() for _ in range(5)]
    today = venue.site.clock.today()
    deal = await venue.site.store.deals.of_day(today)
    body = {"title": "t", "pace": "live", "deals": [1, deal]}
    assert await venue.code("POST /api/events", host, json=body) == "daily_deal"
    event = await venue.event(host, [ann, slow, gone, spent], deals="daily", pause=3, time_limit=60)
    await venue.json(f"POST /api/events/{event}/start", host)
    await gone.send("leave", room=(await gone.ask("next", event=event))["room"])
    await spent.ask("next", event=event)
    await spent.ask("create", mode="solo", deal="daily")

    rooms = await venue.deal(event, ann, slow)
    assert [(room["deal"], room["seats"][0]["ranked"]) for room in rooms] == [(deal, True)] * 2
    assert (await spent.next("error"))["code"] == "daily_deal"
    assert (await spent.ask("next", event=event))["code"] == "daily_deal"
    await venue.win(ann, rooms[0])
    line = winning_line(deal)
    await slow.play(rooms[1]["room"], line[:5])
    venue.site.set_time(rooms[1]["starts_at"] + 60_000)
    await venue.until(f"GET /api/events/{event}", lambda found: found["phase"] == "ended")

    await slow.play(rooms[1]["room"], line[5:], first=6)
    entries = (await venue.json(f"GET /api/events/{event}/standings"))["entries"]
    games = [entry["games"][0] for entry in entries]
    assert [game and (game["tally"]["status"], game["points"]) for game in games] == [
        *[("won", 2), ("playing", 1), None, None]
    ]
    await venue.until(f"GET /api/daily/{today}/leaderboard", lambda found: found["you"], slow)
    assert (await venue.json("GET /api/me", gone))["today"]["state"] == "unused"


async def test_an_events_late_order_does_not_make_an_archived_room_again(venue):
    ann = await venue.connect()
    event = await venue.event(ann, [ann], pace="open", deals=[1])
    room = await ann.ask("next", event=event)
    await venue.win(ann, room)
    await venue.archived(room["room"])
    venue.site.set_time(room["starts_at"] + 60_000)
    terms = (
        event,
        1,
        None,
        ann.id,
        False,
        "freecell",
        "chosen",
        600,
        room["starts_at"],
        room["ends_at"],
        1,
        None,
    )
    orders = [SetGame(room["room"], None, stage, *terms) for stage in ("start", "end")]
    await deliver(venue.site.store.connection, orders)
    assert (await ann.ask("hint", room=room["room"]))["code"] == "hints_off"
    shown = await venue.json(f"GET /api/rooms/{room['room']}", ann)
    assert shown["seats"][0]["tally"]["status"] == "won"
