"""History moves to the archive step by step, and each game counts once."""

from unittest.mock import patch

import msgspec
import pytest
from sqlalchemy import Engine, event

from cellrace_archive.queries.totals import Sums
from cellrace_archive.urls import sqlite_url
from cellrace_daily import ranking
from cellrace_store import keys
from cellrace_store.clock import DAY
from cellrace_store.data import games
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.history import days, logs
from cellrace_store.history.steps import STEPS
from cellrace_store.migrations import history
from cellrace_store.schema.purposes import Practice
from cellrace_store.schema.results import Attempted
from loadtests.support.cluster import RedisCluster
from tests.archive.past import FIRST_DAY, Died, dying_after


async def fill(past):
    """Every kind of history, on a day that has since closed."""
    players = ann, bob, cat, dan, eve = [await past.player() for _ in range(5)]
    for player, score in zip(players, (1100, 1150, 1100, 90), strict=False):
        await past.attempt(player, score)
    await past.store.days.claim(FIRST_DAY, eve, keys.new_room_id(0))
    await past.store.days.end_attempt(
        FIRST_DAY, eve, (await past.store.days.attempt(FIRST_DAY, eve)).room
    )
    await past.store.days.strike(FIRST_DAY, bob)
    for pair in ((ann, bob), (bob, ann), (cat, ann)):
        await past.rated(*pair)
    await past.game(dan, score=30)
    await past.game(ann, purpose=Practice(0))
    past.wait(DAY)


async def check_filled(past):
    store, (ann, bob, *_) = past.store, past.players
    assert await past.history_in_redis() == []
    assert [(await store.games.ended(each))[0] for each in past.players] == [5, 3, 2, 2, 0]
    assert await store.games.played(past.players) == dict(
        zip(past.players, [4, 3, 2, 2, 0], strict=True)
    )
    assert [change.room for change in await store.ratings.history(ann)] == past.rooms[4:7]
    assert (await store.records.against(ann, bob)).races == 2
    assert (await store.days.page(FIRST_DAY, 0, 5))[0] == 3


async def test_everything_counts_once_though_the_archiver_dies_after_every_step(past):
    await fill(past)
    for step in STEPS:
        with dying_after(step), pytest.raises(Died):
            await past.archive()
    await past.archive()
    await check_filled(past)


async def test_history_moves_out_of_a_cluster(open_past, tmp_path):
    with RedisCluster(tmp_path) as cluster:
        past = await open_past(None, cluster.url)
        await fill(past)
        await history.begin(past.store.connection)
        await history.convert_all(past.store)
        await past.archive()
        await check_filled(past)


async def test_a_log_that_changes_during_its_move_keeps_its_mark_and_its_change(past):
    store, ann = past.store, await past.player()
    room = (await past.game(ann, await past.player())).room
    commit, stale = logs.commit, {}

    async def change_meanwhile(store, read):
        stale.update(read)
        past.records[room].seats[0].place = 2
        await past.write_log(room, past.records[room])
        return await commit(store, read)

    with patch.object(logs, "commit", change_meanwhile):
        await logs.move_logs(store)
    assert await store.connection.call("PTTL", keys.log(room)) == -1
    await past.archive()
    await logs.commit(store, stale)
    assert await store.logs.live(room) is None
    assert (await store.logs.record(room)).v == 2
    assert (await store.games.ended(ann))[1][0].place == 2
    assert list((await store.games.totals(ann)).kinds.values()) == [Sums(1, 1, 1, 0)]


async def test_nothing_is_lost_while_the_archive_is_full(open_past, tmp_path):
    def limit_size(connection):
        connection.connection.cursor().execute(f"PRAGMA max_page_count = {pages}")

    past, pages = await open_past(sqlite_url(tmp_path / "archive.sqlite")), 1
    ann = await past.player()
    played = [await past.game(ann) for _ in range(200)]
    event.listen(Engine, "engine_connect", limit_size)
    try:
        with pytest.raises(ArchiveUnavailable, match="its disk is full"):
            await past.archive()
        assert await past.store.logs.in_redis(past.rooms) == set(past.rooms)
        pages = 1_000_000
        await past.archive()
    finally:
        event.remove(Engine, "engine_connect", limit_size)
    assert await past.history_in_redis() == []
    assert await past.store.games.ended(ann) == (200, played[::-1])


async def test_an_archived_log_lingers_and_can_be_put_back(open_past, archive_url):
    past = await open_past(archive_url, linger=60_000)
    store, room = past.store, (await past.game(await past.player())).room
    await past.archive()
    log = await store.logs.live(room)
    assert 0 < await store.connection.call("PTTL", keys.log(room)) <= 60_000
    await store.connection.call("DEL", keys.log(room))
    assert await store.logs.put_back(room)
    assert await store.logs.live(room) == log
    assert 0 < await store.connection.call("PTTL", keys.log(room)) <= 60_000
    assert not await store.logs.put_back(keys.new_room_id(0))


async def test_a_race_is_rated_once_though_its_result_comes_again_after_redis_has_forgotten_it(
    past,
):
    store, ann = past.store, await past.player()
    result = await past.rated(ann, await past.player())
    await past.archive()
    await ranking.handle(store, result)
    past.wait(DAY)
    await store.connection.call("DEL", keys.rated_race(result.room))
    await ranking.handle(store, result)
    assert (await store.ratings.skill(ann)).races == 1


async def test_a_game_is_listed_while_its_race_goes_on_and_the_log_stays_in_redis(past):
    store, ann, bob = past.store, await past.player(), await past.player()
    game = await past.game(ann, bob, phase="playing")
    record = past.records[game.room]
    final, record.seats[1].final = record.seats[1].final, None
    await past.write_log(game.room, record)
    await past.archive()
    assert (await store.games.ended(ann), await store.games.ended(bob)) == ((1, [game]), (0, []))
    assert (await store.records.against(ann, bob)).ahead == 1
    assert await store.connection.call("PTTL", keys.log(game.room)) == -1

    record.phase, record.seats[1].final = "ended", final
    await past.write_log(game.room, record)
    await past.archive()
    assert await store.games.played([ann, bob]) == {ann: 1, bob: 1}


async def test_a_backlog_is_counted_in_order_and_every_page_is_right(past):
    ann = await past.player()
    played = [await past.game(ann, score=20 if n % 4 == 0 else 1100) for n in range(11)][::-1]
    with patch.object(logs, "LOGS_A_MOVE", 2):
        await past.archive()
    totals = await past.store.games.totals(ann)
    assert (totals.streak, totals.best_streak) == (2, 3)
    for offset in range(13):
        assert await past.store.games.ended(ann, offset, 4) == (11, played[offset : offset + 4])
    with patch.object(games, "PAGE", 3):
        assert [game async for game in past.store.games.all_ended(ann)] == played


async def test_a_closed_day_waits_for_its_last_game_and_its_last_result(past):
    store, ann, bob = past.store, await past.player(), await past.player()
    await past.attempt(ann, 1100)
    game = await past.game(bob, score=1200, day=FIRST_DAY, phase="playing")
    room = game.room
    await store.days.claim(FIRST_DAY, bob, room)
    past.wait(DAY)
    assert not await days.move_day(store, FIRST_DAY)

    past.records[room].phase = "ended"
    await past.write_log(room, past.records[room])
    stream = keys.PartitionKeys(0).results
    result = Attempted(room, store.clock.now(), 0, bob, FIRST_DAY, [], game.tally)
    await store.connection.call("XADD", stream, "*", "r", msgspec.msgpack.encode(result))
    assert not await days.move_day(store, FIRST_DAY)

    await store.days.rank(result)
    await store.connection.call("DEL", stream)
    assert await days.move_day(store, FIRST_DAY)
    assert [each.player for each in (await store.days.page(FIRST_DAY, 0, 5))[1]] == [bob, ann]
    assert (await store.days.claim(FIRST_DAY, ann, keys.new_room_id(0))).room is None
