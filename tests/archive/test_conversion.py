"""History as formats 1 and 2 left it becomes rows. The fixtures' tests do it with real stores."""

import asyncio
import itertools
from unittest.mock import patch

import msgspec
import pytest
from sqlalchemy import insert

from cellrace_archive import tables
from cellrace_archive.rows import LogRow
from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_protocol.shapes import Tally
from cellrace_store import keys
from cellrace_store.clock import DAY
from cellrace_store.data.summaries import encode_summary
from cellrace_store.history.progress import progress
from cellrace_store.migrations import history, old_keys, players, upgrade
from tests.archive.past import FIRST_DAY, Died

UNTOUCHED = Tally("resigned", 0, 0, 0, 0, 0)
encode = msgspec.msgpack.encode


async def old_store(past, kind):
    """Returns a player who has 20 games and 15 wins, and the five games that are still listed.

    Three more were untouched, and two of those are listed no longer.
    """
    store, call = past.store, past.store.connection.call
    ann, bob = await past.player(), await past.player()
    games = [await past.game(ann, **each) for each in ({"tally": UNTOUCHED}, {"score": 20}, {}, {})]
    games.append(await past.game(ann, bob))
    for number in range(store.partitions):
        await call("DEL", keys.PartitionKeys(number).unarchived)
    for game in games:
        if kind == "archive" and game is not games[-1]:
            await _archive(store, ann, game)
        else:
            await call("ZADD", old_keys.games(ann), game.ended_at, encode_summary(game))
    # Format 1 cannot tell which of the games that it no longer lists were untouched.
    await call("HSET", keys.player(ann).account, "played", 21 if kind == "1" else 23, "won", 15)
    if kind != "1":
        await call("SET", old_keys.totals(ann), encode([3, 9, [], [["freecell", None, 20, 15, 5]]]))
    change = RatingChange(ann, games[-1].room, 1, 1500, 1600)
    await call("RPUSH", old_keys.rating_history(ann), encode(change))
    await call("HSET", keys.META, "format", 1 if kind == "1" else 2)
    return ann, games[::-1]


async def _archive(store, player, game):
    log = await store.connection.call("GETDEL", keys.log(game.room))
    row = (game.room, player, game.ended_at, encode_summary(game))

    def write(sql):
        sql.logs.put([LogRow(game.room, 1, False, game.ended_at, log)])
        sql.connection.execute(insert(tables.unconverted_games).values(row))

    await store.archive.write(write)


async def check(store, ann, games, played=20, won=15):
    totals = await store.games.totals(ann)
    assert (totals.played, totals.won) == (played, won)
    assert await store.games.ended(ann) == (len(games), games)
    assert [change.after for change in await store.ratings.history(ann)] == [1600]


@pytest.mark.parametrize("kind", ["1", "no archive", "archive"])
async def test_a_player_is_converted_when_asked_for_and_their_next_game_counts_once(past, kind):
    store, (ann, games) = past.store, await old_store(past, kind)
    await upgrade.upgrade(store)
    assert (await progress(store)).moving_old
    await asyncio.gather(*(check(store, ann, games) for _ in range(3)))
    new = await past.game(ann)
    await history.convert_all(store)
    await past.archive()
    await check(store, ann, [new, *games], 21, 16)
    assert (await store.games.totals(ann)).streak == 4
    assert (await store.records.against(ann, past.players[1])).ahead == 1
    assert await past.history_in_redis() == []
    assert not (await progress(store)).moving_old


async def test_a_conversion_that_dies_after_any_write_is_finished_by_the_next(past):
    store, (ann, games) = past.store, await old_store(past, "archive")
    await upgrade.upgrade(store)
    write = store.archive.write
    for allowed in itertools.count():
        left = iter(range(allowed))

        async def write_and_die(*arguments, left=left):
            answer = await write(*arguments)
            if next(left, None) is None:
                raise Died
            return answer

        with (
            patch.object(store.archive, "write", write_and_die),
            patch.object(players, "AT_ONCE", 2),
        ):
            try:
                await history.convert_all(store)
                break
            except Died:
                continue
    assert allowed > 3
    await past.archive()
    await check(store, ann, games)


@pytest.mark.parametrize("kind", ["1", "archive"])
async def test_a_game_that_an_older_worker_had_yet_to_list_is_counted(past, kind):
    store, (ann, games) = past.store, await old_store(past, kind)
    late = await past.game(ann)
    if kind == "1":
        past.records[late.room].seats[0].final = None
        await past.write_log(late.room, past.records[late.room])
    else:
        log = await store.connection.call("GETDEL", keys.log(late.room))
        await store.archive.write(lambda sql: sql.logs.put([LogRow(late.room, 1, False, 0, log)]))
    effect = encode(["Index", late.room, ann, late, True])
    await store.connection.call("HSET", keys.PartitionKeys(0).effects, "1", effect)
    await upgrade.upgrade(store)
    await history.convert_all(store)
    await check(store, ann, [late, *games], 21, 16)


@pytest.mark.parametrize("is_archived", [False, True])
async def test_a_daily_that_format_1_struck_counts_nowhere(past, is_archived):
    store, ann = past.store, await past.player()
    await store.deals.set_day(FIRST_DAY, 1)
    game = await past.game(ann, day=FIRST_DAY)
    await store.connection.call("HSET", keys.day(FIRST_DAY).attempts, ann, f"struck {game.room}")
    past.wait(3 * DAY * is_archived)
    await past.archive()
    assert bool(await store.days.stage(FIRST_DAY)) == is_archived
    await history.begin(store.connection)
    await history.convert_all(store)
    assert ((await store.games.totals(ann)).won, await store.games.best(ann)) == (0, [])
    assert await store.days.begun([FIRST_DAY]) == [0]


async def test_a_player_whom_a_store_with_no_archive_deleted_gets_no_rows(past):
    store, (ann, games) = past.store, await old_store(past, "no archive")
    bob = past.players[1]
    await store.players.delete(bob)
    await upgrade.upgrade(store)
    await history.convert_all(store)
    await past.archive()
    await check(store, ann, games)
    assert await past.rows_of(bob) == 0
    assert (await store.records.against(ann, bob)).races == 0
