"""Converts the history of formats 1 and 2 into rows, while people play.

The daily service goes through everything. Meanwhile, any process that needs a player's history
converts that player first. What is done leaves its old place, so a new start carries on.
"""

import asyncio
import logging
from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, Any

from cellrace_store import keys
from cellrace_store.data.ratings import REMEMBERED_MS
from cellrace_store.data.summaries import decode_summary
from cellrace_store.history import logs
from cellrace_store.migrations import old_keys
from cellrace_store.redis.connection import Connection
from cellrace_store.store import Store

if TYPE_CHECKING:
    from sqlalchemy import Select

KEYS_A_STEP = 1000
# Games that end now must not queue behind a million old ones.
MOST_WAITING = logs.LOGS_A_MOVE
WAIT_SECONDS = 0.05

logger = logging.getLogger(__name__)


async def begin(connection: Connection) -> None:
    """Have the daily service look through all of Redis for history that the archive lacks."""
    await connection.unconfirmed.call("HSETNX", keys.CONVERSION, "total", 0)


async def join(store: Store) -> None:
    """If a conversion is under way, have this process convert each player that it needs."""
    if await _is_under_way(store):
        store.archive.catch_up = partial(_catch_up, store)


async def convert_all(store: Store) -> None:
    if not await _is_under_way(store):
        return
    from sqlalchemy import func, select

    from cellrace_archive import tables
    from cellrace_store.migrations import players

    call, old = store.connection.call, tables.unconverted_games.c
    (total,) = await _ask(store, select(func.count(old.room)))
    total += await store.connection.count_keys()
    await call("HSET", keys.CONVERSION, "done", 0, "total", total)
    logger.info("Converting older history; cellrace status shows how far it is")

    async def convert(some: Collection[str]) -> None:
        for player in some:
            await _note_done(store, await players.convert(store, player))

    for stored in await call("SMEMBERS", old_keys.UNLISTED_GAMES):
        await players.enter_unlisted(store, decode_summary(stored))
    await _strike_again(store)
    async for names in store.connection.scan(keys.PATTERN, KEYS_A_STEP):
        owners = (old_keys.OF_A_PLAYER.fullmatch(name) for name in names)
        await convert(
            await players.unconverted(store, {(m[1] or m[2]).decode() for m in owners if m})
        )
        await _mark(store, [m[1].decode() for name in names if (m := old_keys.LOG.fullmatch(name))])
        await _note_done(store, len(names))
    # These are the players whose accounts have expired.
    while some := await _ask(store, select(old.player).limit(1)):
        await convert(some)
    log = tables.logs.c
    events = select(log.id).where(log.id.like("%-e-%"), log.kept)
    events = events.where(log.id.not_in(select(tables.ended_events.c.event)))
    for subject in await _ask(store, events):
        await logs.commit(store, await store.logs.get_many([subject]))
    async for races in store.connection.scan(old_keys.RATED_RACES, KEYS_A_STEP):
        lives = await store.connection.many(("PTTL", race) for race in races)
        long_lived = (race for race, life in zip(races, lives, strict=True) if life > REMEMBERED_MS)
        await store.connection.many(("PEXPIRE", race, REMEMBERED_MS) for race in long_lived)
    for key in (*old_keys.BOOKKEEPING, old_keys.UNLISTED_GAMES, keys.CONVERSION):
        await call("UNLINK", key)
    logger.info("All older history is converted")


async def _is_under_way(store: Store) -> bool:
    return bool(await store.connection.call("HEXISTS", keys.CONVERSION, "total"))


async def _catch_up(store: Store, wanted: Collection[str]) -> None:
    from cellrace_store.migrations import players

    if not await _is_under_way(store):
        store.archive.catch_up = None
        return
    for player in await players.unconverted(store, wanted):
        await players.convert(store, player)


async def _note_done(store: Store, count: int) -> None:
    if count and await _is_under_way(store):
        await store.connection.unconfirmed.call("HINCRBY", keys.CONVERSION, "done", count)


async def _ask(store: Store, query: "Select[Any]") -> list[Any]:
    """These queries go through whole tables, so they get the patience of a write."""
    return await store.archive.write(lambda sql: list(sql.connection.scalars(query)))


async def _mark(store: Store, subjects: list[str]) -> None:
    """The archiver takes from a marked log whatever has ended, and leaves the rest."""
    await store.connection.many(
        ("HSETNX", keys.PartitionKeys(keys.partition_of(each)).unarchived, each, 0)
        for each in subjects
    )
    while sum(await logs.count_marked(store)) > MOST_WAITING:
        await asyncio.sleep(WAIT_SECONDS)


async def _strike_again(store: Store) -> None:
    """Format 1 noted a strike in the attempt alone, so its game would count like any other."""
    from sqlalchemy import select

    from cellrace_archive.tables import attempts

    # Days move from Redis to the archive, so looking in that order misses none.
    for day in await store.days.dealt():
        key, cursor = keys.day(day).attempts, None
        while cursor != 0:
            cursor, some = await store.connection.call(
                "HSCAN", key, cursor or 0, "COUNT", KEYS_A_STEP
            )
            for player in (each for each, state in some.items() if state.startswith(b"struck")):
                await store.days.strike(day, player.decode())
    struck = select(attempts.c.day + " " + attempts.c.player).where(attempts.c.state == "struck")
    for attempt in await _ask(store, struck):
        await store.days.strike(*attempt.split())
