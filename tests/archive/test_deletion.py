"""One player uses every feature and is deleted. Then both stores are searched, key by key."""

import re
import sqlite3
from contextlib import closing

from cellrace_archive.urls import sqlite_url
from cellrace_client import Client
from cellrace_store import keys
from cellrace_store.clock import DAY, day_close
from cellrace_store.history.progress import count_waiting
from tests.archive.past import FIRST_DAY
from tests.archive.test_routes import NOON, QUICK, quick_match
from tests.hosting.tools import client_of, contents
from tests.support.games import race_between, ranked, until, win
from tests.support.services import eventually, hint_for, services
from tests.support.sockets import greeted_socket

NAMES = FIRST_NAME, SECOND_NAME, FORCED_NAME = "Zebulon", "Quintessa", "Xerxes"
# Where the random id may stay. It leads to no name, and no route shows more than "deleted player".
KEYS_WITH_THE_ID = {
    r"cr:\{\d+\}:(room|event):.*": "others keep their replays and standings",
    r"cr:\{ratings\}:race:.*": "a race is remembered for an hour, so that it is rated once",
    r"cr:\{u:\w+\}:created:.*": "a request's key is remembered for a day",
    r"cr:\{duels\}:duel:.*": "the rival keeps an ended duel for 30 days",
    r"cr:\{duels\}:blocked:.*": "others keep their lists of blocks",
    r"cr:transfer:.*": "a code that no longer works expires in ten minutes",
    r"cr:\{deal:\d+\}:guards:.*": "a guard expires an hour after its game's time limit",
    r"cr:\{club:\w+\}": "the host of its next weekly event, until that begins",
    r"cr:notices": "the last few players who changed, which gateways follow",
    r"cr:actions": "the moderators' log says what was done",
    r"cr:\{cases\}:case:.*": "a report about someone else counts once for each reporter",
}
COLUMNS_WITH_THE_ID = {
    "logs.log": "others keep their replays",
    "games.rivals": "others' races keep their rivals",
    "ended_events.host": "as in the event's log",
    "event_standings.entrant": "as in the event's log, so that no rank changes",
}


async def use_everything(site, gone, friend):
    async def moderate(by, player, action, **fields):
        body = {"player": player.player.id, "action": action, **fields}
        await by.http("POST", "/api/moderation/actions", body)

    for player in (gone, friend):
        await site.store.players.set_flag(player.player.id, "moderator", True)
    await gone.http("PATCH", "/api/me", {"name": SECOND_NAME})
    await gone.http("POST", "/api/me/recovery")
    await gone.http("POST", "/api/me/transfer")
    for founder, member in ((gone, friend), (friend, gone)):
        club = await founder.http("POST", "/api/clubs", {"name": "Club"})
        await member.http("POST", "/api/clubs/join", {"invite": club["invite"]})
        weekly = {"title": "Weekly", "weekday": 1, "time": "12:00", "zone": "UTC"}
        await founder.http("PUT", f"/api/clubs/{club['club']}/weekly", weekly)

    daily = await race_between(gone, friend, deal="daily", listed=True)
    await ranked(gone, FIRST_DAY, 2)
    await (await quick_match(gone, friend)).rematch()
    await gone.http("GET", f"/api/rooms/{daily.id}/seats/0/review")
    await friend.create("race", ghost={"room": daily.id, "seat": 0})
    await gone.create("race", listed=True)
    duel = (await gone.new_duel(friend.player.id)).duel
    for player in (gone, friend):
        await win(await player.duel(duel))
    await win(await gone.duel((await gone.new_duel()).duel))
    for player, other in ((gone, friend), (friend, gone)):
        await player.http("PUT", f"/api/me/blocks/{other.player.id}")
    await win(solo := await gone.create(deal=1))
    async with greeted_socket(site.url, gone.token) as socket:
        room = (await socket.ask("create", mode="solo", key="again"))["room"]
        await hint_for(socket, room)

    terms = {"title": "Cup", "pace": "open", "ends_at": NOON + 3 * DAY, "listed": True}
    for kind in ({"deals": [1]}, {"challenge": {"room": solo.id, "seat": 0}}):
        event = (await gone.http("POST", "/api/events", terms | kind))["event"]
        if "deals" in kind:
            await gone.http("POST", f"/api/events/{event}/entry")
            async with greeted_socket(site.url, gone.token) as socket:
                await win(await gone.join((await socket.ask("next", event=event))["room"]))
            await gone.http("POST", f"/api/events/{event}/end")
    heat = next(e for e in (await gone.http("GET", "/api/events"))["events"] if not e["host"])
    await gone.http("POST", f"/api/events/{heat['event']}/entry")

    await gone.http("POST", "/api/reports", {"player": friend.player.id})
    await moderate(gone, friend, "unlock")
    await moderate(friend, gone, "rename", name=FORCED_NAME)
    await moderate(friend, gone, "strike", day=FIRST_DAY)
    await friend.http("POST", "/api/reports", {"player": gone.player.id})

    # One day of theirs is archived, and the next is open.
    site.set_time(day_close(FIRST_DAY) + 1)
    await eventually(lambda: site.store.deals.of_day(site.clock.today()))
    await win(await gone.create(deal="daily"))
    await until(gone, f"/api/daily/{site.clock.today()}/leaderboard", lambda board: board["you"])

    async def is_archived():
        return await site.store.days.stage(FIRST_DAY) == b"archived"

    await eventually(is_archived)


def keys_with(url, text):
    with client_of(url) as client:
        found = {key.decode(): repr((key, value)) for key, value in contents(client).items()}
    return {key for key, whole in found.items() if text in whole}


def columns_with(file, text):
    with closing(sqlite3.connect(file)) as database:
        names = "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c"
        return {
            f"{table}.{column}"
            for table, column in database.execute(names).fetchall()
            if database.execute(
                f'SELECT 1 FROM {table} WHERE instr(CAST("{column}" AS BLOB), ?)', [text.encode()]
            ).fetchone()
        }


async def test_a_deleted_player_leaves_no_name_and_their_id_only_in_the_named_places(
    quick_redis, tmp_path
):
    file = tmp_path / "archive.sqlite"
    async with (
        services(quick_redis, start_at=NOON, archive=sqlite_url(file), **QUICK) as site,
        Client(site.url, name=FIRST_NAME) as gone,
        Client(site.url) as friend,
    ):
        await use_everything(site, gone, friend)
        player, call = gone.player.id, site.store.connection.call
        assert keys_with(quick_redis, FORCED_NAME)
        assert {"games.player", "attempts.player", "ratings.player"} < columns_with(file, player)
        await gone.http("DELETE", "/api/me")

        def leftovers():
            allowed = re.compile("|".join(KEYS_WITH_THE_ID))
            named = {key for name in NAMES for key in keys_with(quick_redis, name)}
            named |= {key for key in keys_with(quick_redis, player) if not allowed.fullmatch(key)}
            # A quick match's pairing has the name too, and expires a minute after it was made.
            return {key for key in named if ":pair:" not in key}

        async def is_settled():
            is_busy = await count_waiting(site.store) or await call("EXISTS", keys.ERASED)
            return not (is_busy or leftovers())

        try:
            await eventually(is_settled)
        finally:
            assert leftovers() == set()
        assert columns_with(file, player) <= COLUMNS_WITH_THE_ID.keys()
        on_disk = b"".join(each.read_bytes() for each in tmp_path.glob("archive.sqlite*"))
        assert [name for name in NAMES if name.encode() in on_disk] == []


async def test_erased_rows_leave_the_free_pages_and_the_write_ahead_log(open_past, tmp_path):
    past = await open_past(sqlite_url(tmp_path / "archive.sqlite"))
    ann = await past.player()
    for _ in range(100):
        await past.game(ann, phase="playing")
    await past.archive()

    def is_on_disk():
        return any(ann.encode() in each.read_bytes() for each in tmp_path.glob("archive.sqlite*"))

    assert is_on_disk()
    await past.store.erase(ann)
    assert not is_on_disk()
