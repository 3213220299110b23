"""History moves to the archive step by step, and answers the same at every step."""

from unittest.mock import patch

import msgspec
import pytest
from msgspec.structs import replace
from sqlalchemy import Engine, event

from cellrace_archive.urls import sqlite_url
from cellrace_daily import ranking
from cellrace_store import keys
from cellrace_store.clock import DAY
from cellrace_store.data import games
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.history import days, lists, logs, sweep
from cellrace_store.history.move_back import move_back
from cellrace_store.history.steps import STEPS
from cellrace_store.schema.results import Attempted
from loadtests.support.cluster import RedisCluster
from tests.archive.past import FIRST_DAY, Died, dying_after, tally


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
    await past.game(ann, practice=True)
    past.wait(DAY)


async def test_answers_stay_the_same_though_the_archiver_dies_after_every_step(past):
    await fill(past)
    before = await past.answers()
    for step in STEPS:
        with dying_after(step), pytest.raises(Died):
            await past.archive()
        assert await past.answers() == before, step
    await past.archive()
    assert await past.history_in_redis() == []
    assert await past.answers() == before


async def test_history_moves_out_of_a_cluster_and_back(open_past, tmp_path):
    url = sqlite_url(tmp_path / "archive.sqlite")
    with RedisCluster(tmp_path) as cluster:
        past = await open_past(None, cluster.url)
        await fill(past)
        before, without = await past.answers(), past.store
        past.store = store = (await open_past(url, cluster.url)).store
        await sweep.sweep(store)
        await past.archive()
        assert await store.logs.in_redis(past.rooms) == set()
        assert await past.answers() == before
        await move_back(store.connection, url, store.lifetimes, store.clock.now())
        assert await past.answers(without) == before


async def test_history_from_before_the_archive_is_found_and_moved(open_past, archive_url):
    past = await open_past(None)
    await fill(past)
    running = await past.game(await past.player(), await past.player(), phase="playing")
    before = await past.answers()
    past.store = (await open_past(archive_url)).store
    assert not await sweep.is_swept(past.store)
    await sweep.sweep(past.store)
    assert await past.answers() == before
    await past.archive()
    assert await sweep.is_swept(past.store)
    assert await past.answers() == before
    stayed = [name.rpartition(":")[2] for name in await past.history_in_redis()]
    assert sorted(stayed) == [running.room, "games", "games", "lists"]


@pytest.mark.parametrize("step", ["lists committed", "day committed", "day released"])
async def test_history_moves_back_into_redis(past, archive_url, open_past, step):
    await fill(past)
    before, store = await past.answers(), past.store
    with dying_after(step), pytest.raises(Died):
        await past.archive()
    await move_back(store.connection, archive_url, store.lifetimes, store.clock.now())
    await store.connection.call("HDEL", keys.META, "archive")
    assert await past.answers((await open_past(None)).store) == before
    lives = [await store.connection.call("PTTL", keys.log(room)) for room in past.rooms]
    assert [life == -1 for life in lives] == [True] * 4 + [False] * 5


async def test_a_log_that_changes_during_its_move_keeps_its_mark_and_its_change(past):
    store, players = past.store, [await past.player()]
    room = (await past.game(*players)).room
    commit, stale = logs.commit, []

    async def change_meanwhile(store, rows):
        stale.extend(rows)
        await past.write_log(room, players, v=2)
        await commit(store, rows)

    with patch.object(logs, "commit", change_meanwhile):
        await logs.move_logs(store, 0)
    assert await store.connection.call("PTTL", keys.log(room)) == -1
    await past.archive()
    await logs.commit(store, stale)
    assert await store.logs.live(room) is None
    assert (await store.logs.record(room)).v == 2


async def test_nothing_is_lost_while_the_archive_is_full(open_past, tmp_path):
    def limit_size(connection):
        connection.connection.cursor().execute(f"PRAGMA max_page_count = {pages}")

    past, pages = await open_past(sqlite_url(tmp_path / "archive.sqlite")), 1
    ann = await past.player()
    for _ in range(200):
        await past.game(ann)
    before = await past.store.games.ended(ann), await past.store.logs.get_many(past.rooms)
    event.listen(Engine, "engine_connect", limit_size)
    try:
        with pytest.raises(ArchiveUnavailable, match="full"):
            await past.archive()
        assert (
            await past.store.games.ended(ann),
            await past.store.logs.get_many(past.rooms),
        ) == before
        pages = 1_000_000
        await past.archive()
    finally:
        event.remove(Engine, "engine_connect", limit_size)
    assert await past.history_in_redis() == []
    assert (await past.store.games.ended(ann), await past.store.logs.get_many(past.rooms)) == before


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


async def test_what_is_repeated_after_its_move_counts_once_and_what_is_late_counts(past):
    store, ann, bob = past.store, await past.player(), await past.player()
    result = await past.rated(ann, bob)
    (game,) = (await store.games.ended(ann))[1]
    await past.archive()
    await ranking.handle(store, result)
    await store.games.index(ann, replace(game, place=2), counted=True)
    late = replace(game, room=keys.new_room_id(0), ended_at=game.ended_at - 1)
    await past.write_log(late.room, [ann, bob])
    await store.games.index(ann, late, counted=True)
    await ranking.handle(store, replace(result, room=late.room, at=late.ended_at))
    for _ in range(2):
        assert await store.games.ended(ann) == (2, [replace(game, place=2), late])
        assert (await store.players.account(ann)).played == 2
        assert [c.room for c in await store.ratings.history(ann)] == [game.room, late.room]
        await past.archive()


async def test_every_page_of_a_list_that_is_partly_archived_is_right(past):
    ann, bob = await past.player(), await past.player()
    # A game in a race that goes on stays in Redis, among older and newer archived ones.
    phases = ["playing" if n % 4 == 1 else "ended" for n in range(9)]
    played = [await past.game(ann, bob, phase=phase) for phase in phases]
    with patch.object(lists, "ROWS_A_PLAYER", 3):
        await past.archive()
    played += [await past.game(ann) for _ in range(2)]
    assert await past.rows_of(ann) == 7
    played.reverse()
    for offset in range(13):
        for limit in (1, 4):
            page = await past.store.games.ended(ann, offset, limit)
            assert page == (11, played[offset : offset + limit])
    with patch.object(games, "PAGE", 3):
        assert [game async for game in past.store.games.all_ended(ann)] == played


async def test_a_closed_day_waits_for_its_last_game_and_its_last_result(past):
    store, ann, bob = past.store, await past.player(), await past.player()
    await past.attempt(ann, 1100)
    room = keys.new_room_id(0)
    await past.write_log(room, [bob], FIRST_DAY, phase="playing")
    await store.days.claim(FIRST_DAY, bob, room)
    past.wait(DAY)
    assert not await days.move_day(store, FIRST_DAY)

    await past.write_log(room, [bob], FIRST_DAY)
    stream = keys.PartitionKeys(0).results
    result = Attempted(room, store.clock.now(), 0, bob, FIRST_DAY, [], tally(1200))
    await store.connection.call("XADD", stream, "*", "r", msgspec.msgpack.encode(result))
    assert not await days.move_day(store, FIRST_DAY)

    await store.days.rank(result)
    await store.connection.call("DEL", stream)
    assert await days.move_day(store, FIRST_DAY)
    assert [each.player for each in (await store.days.page(FIRST_DAY, 0, 5))[1]] == [bob, ann]
    assert (await store.days.claim(FIRST_DAY, ann, keys.new_room_id(0))).room is None
