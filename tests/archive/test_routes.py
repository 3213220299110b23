"""With all the services running: every route answers the same, and play outlasts the archive."""

import asyncio
import json
from contextlib import contextmanager
from pathlib import Path

import psycopg

from cellrace_client import Client
from cellrace_protocol.bodies.clubs import Weekly
from cellrace_store import keys
from cellrace_store.clock import day_close, day_start
from cellrace_store.data.event_lists import EventLists
from cellrace_store.history.progress import progress
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.weekly_events import WeeklyEvents
from tests.archive.past import FIRST_DAY, Past
from tests.hosting.test_fixtures import without_additions
from tests.hosting.tools import output_of
from tests.support.games import race_between, ranked, until, win
from tests.support.services import eventually, services
from tests.support.sockets import call, greeted_socket

QUICK = {"lifetimes": Lifetimes(linger=0), "countdown_ms": 100}
NOON = day_start(FIRST_DAY) + 12 * 3_600_000


@contextmanager
def down(postgres, url):
    name = url.rpartition("/")[2]
    with psycopg.connect(postgres.url, autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        yield
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


async def archived(site, but=0):
    """Wait until Redis has no more history than that many keys."""

    async def is_done():
        found = await progress(site.store)
        left = await Past(site.store).history_in_redis()
        return not (found.moving_old or found.waiting) and len(left) == but

    await eventually(is_done, 60)


async def has_no_par_to_improve(site):
    return not await site.store.connection.call("ZCARD", keys.search_queue("par"))


def is_placed(listed):
    places = [each["place"] for game in listed["games"] for each in (game, *game["rivals"])]
    return len(places) == 4 and all(places)


async def quick_match(winner, loser):
    rooms = await asyncio.gather(winner.match(), loser.match())
    await asyncio.gather(*(room.ready() for room in rooms))
    await win(rooms[0])
    await rooms[1].play("resign")

    async def is_rated():
        # Until it is, only the archive can say that it is not, and that may be down.
        answer = await call(winner.url, "GET", f"/api/rooms/{rooms[0].id}/ratings")
        return answer.json().get("changes")

    await eventually(is_rated)
    return rooms[0]


async def test_every_route_answers_the_same_once_history_has_moved(quick_redis, archive_url):
    async with (
        services(quick_redis, start_at=NOON, archive=archive_url, **QUICK) as site,
        Client(site.url, name="Ann") as ann,
        Client(site.url, name="Bob") as bob,
    ):
        daily, match = await race_between(ann, bob, deal="daily"), await quick_match(ann, bob)
        await ranked(ann, FIRST_DAY, 2)
        await until(ann, "/api/me/games", is_placed)
        for room in (daily, match):
            await until(ann, f"/api/rooms/{room.id}/par", lambda par: par["state"] == "done", 120)
        await eventually(lambda: has_no_par_to_improve(site))
        await until(bob, "/api/me", lambda me: me["profile"]["history"])
        site.set_time(day_close(FIRST_DAY) + 1)
        paths = [
            *(f"/api/me{rest}" for rest in ("", "/games", "/record", "/export")),
            *(
                f"/api/rooms/{room.id}{rest}"
                for room in (daily, match)
                for rest in ("", "/ratings", "/par")
            ),
            f"/api/daily/{FIRST_DAY}/leaderboard",
            f"/api/players/{bob.player.id}",
            "/api/days?month=2031-01",
            "/api/ladder",
        ]
        await eventually(lambda: site.store.deals.of_day(site.clock.today()))
        await ann.http("GET", "/api/me")  # A day's first visit is noted in the export.
        before = {path: await ann.http("GET", path) for path in paths}
        await archived(site)
        for path in paths:
            assert await ann.http("GET", path) == before[path], path

        assert before[f"/api/daily/{FIRST_DAY}/leaderboard"]["you"]["time"] > 0
        last = before["/api/me/games"]["games"][0]
        assert (last["place"], last["rivals"][0]["player"]["name"]) == (1, "Bob")
        assert all(each["par"] > 0 for each in before["/api/me/record"]["wins"])
        review = f"/api/rooms/{match.id}/seats/{1 - match.state.you}/review"
        await until(ann, review, lambda found: found["state"] == "done", 120)
        ghost = await bob.create("race", ghost={"room": daily.id, "seat": 0})
        assert [seat.kind for seat in ghost.state.seats] == ["human", "ghost"]
        rematch = await match.rematch()
        assert (await bob.http("GET", f"/api/rooms/{match.id}"))["rematch"] == rematch.id

        async def has_the_rematch():
            log = await site.store.archive.read(lambda sql: sql.logs.get([match.id])[match.id])
            return rematch.id.encode() in log

        await eventually(has_the_rematch)


async def test_play_goes_on_while_the_archive_is_down_and_history_catches_up(quick_redis, postgres):
    url = postgres.new_database()
    async with (
        services(quick_redis, start_at=NOON, archive=url, **QUICK) as site,
        Client(site.url) as ann,
        Client(site.url) as bob,
        Client(site.url) as leaver,
    ):
        old = await quick_match(ann, leaver)
        await archived(site)
        with down(postgres, url):
            await quick_match(ann, bob)
            await win(await ann.create(deal="daily"))
            await ranked(ann, FIRST_DAY, 1)
            me = await ann.http("GET", "/api/me")
            assert (me["history_unavailable"], me["today"]["state"]) == (True, "ended")
            heat = (await ann.http("GET", "/api/events"))["events"][0]["event"]
            assert (await ann.http("GET", f"/api/events/{heat}/standings"))["total"] == 0
            club = (await ann.http("POST", "/api/clubs", {"name": "Club"}))["club"]
            weekly = Weekly(title="Weekly", weekday=1, time="12:00", zone="UTC")
            await WeeklyEvents(site.store).set(club, weekly)
            await eventually(lambda: EventLists(site.store.connection).of_club(club, 1))
            for path in ("/api/me/games", "/api/me/record", f"/api/rooms/{old.id}"):
                answer = await call(site.url, "GET", path, ann.token)
                assert (answer.status_code, answer.json()["reason"]) == (503, "history"), path
            async with greeted_socket(site.url, ann.token) as socket:
                assert (await socket.ask("rematch", room=old.id))["code"] == "unavailable"
            await leaver.http("DELETE", "/api/me")
            assert (await progress(site.store)).problem
        site.set_time(day_close(FIRST_DAY) + 1)
        await archived(site)
        assert (await ann.http("GET", "/api/me/games"))["total"] == 3
        assert (await ann.http("GET", "/api/me"))["profile"]["won"] == 3
        assert len((await ann.http("GET", "/api/me"))["profile"]["history"]) == 2

        async def is_erased():
            return not await Past(site.store).rows_of(leaver.player.id)

        await eventually(is_erased)


async def test_the_history_of_format_1_moves_over_and_gives_its_old_answers(quick_redis):
    file = Path(__file__).parents[1] / "fixtures" / "store-1.backup"
    expected = json.loads(file.with_suffix(".json").read_text())
    await asyncio.to_thread(output_of, "restore", file, "--redis", quick_redis)
    start_at = 1000 * expected["now"] + 1000
    async with (
        services(quick_redis, start_at=start_at, **QUICK) as site,
        Client(site.url, token=expected["token"]) as ada,
    ):
        await ranked(ada, expected["waiting"]["day"], 1)
        # A running room stays, and so do today's attempts, board and entries.
        await archived(site, but=4)
        for path, recorded in expected["answers"].items():
            assert without_additions(await ada.http("GET", path), recorded) == recorded, path
        games = (await ada.http("GET", "/api/me/games"))["games"]
        assert [(each["place"], each["rivals"][0]["player"]["name"]) for each in games] == [
            (1, "Борис")
        ] * 2
        record = await ada.http("GET", "/api/me/record")
        assert (record["streak"], record["results"][0]["best_time"]) == (2, 0.267)
        assert (await ada.http("GET", "/api/ladder"))["you"]["provisional"]
