"""Moves a closed day, once no result of it can still come."""

from collections.abc import AsyncIterator

from cellrace_archive.rows import AttemptRow
from cellrace_store import keys
from cellrace_store.clock import day_close
from cellrace_store.data.boards import TIES, decode_standing
from cellrace_store.data.days import ARCHIVED
from cellrace_store.data.logs import record_of
from cellrace_store.history import steps
from cellrace_store.redis import lua
from cellrace_store.store import Store

ROWS_A_PART = 1000
RESULTS_LOOKED_AT = 200


async def closed_days(store: Store) -> list[str]:
    """Those that are still in Redis."""
    latest = store.clock.now() - store.lifetimes.linger
    days = [day for day in await store.days.dealt() if day_close(day) <= latest]
    stages = await store.connection.many(("HGET", keys.day(day).state, "stage") for day in days)
    return [day for day, stage in zip(days, stages, strict=True) if stage != ARCHIVED]


async def move_day(store: Store, day: str) -> bool:
    """False where the day has to wait."""
    if await store.days.stage(day) is None and not await _seal(store, day):
        return False
    steps.done("day sealed")
    results = await store.connection.call("ZCARD", keys.day(day).board)
    async for rows in _results(store, day, results):
        await _commit(store, rows)
    async for rows in _attempts_without_result(store, day):
        await _commit(store, rows)
    await store.archive.write(lambda sql: sql.days.complete(day, results))
    steps.done("day committed")
    await lua.release_day(store.connection, keys.day(day))
    steps.done("day released")
    return True


async def _seal(store: Store, day: str) -> bool:
    own, call = keys.day(day), store.connection.call
    begun = await call("HLEN", own.attempts)
    while running := await call("ZRANGE", own.running, 0, ROWS_A_PART):
        for member in running:
            room, _, player = member.decode().partition(" ")
            record = record_of(await store.logs.live(room))
            if record is not None and record.phase != "ended":
                return False
            await store.days.end_attempt(day, player, room)
            await call("ZREM", own.running, member)
    # A game's result enters its stream with the commit that ends it, so all of them are in by now.
    for number in range(store.partitions):
        stream = keys.PartitionKeys(number).results
        waiting = await call("XRANGE", stream, "-", "+", "COUNT", RESULTS_LOOKED_AT)
        if len(waiting) == RESULTS_LOOKED_AT or any(day.encode() in f[1] for _, f in waiting):
            return False
    return await lua.seal_day(store.connection, own, attempts=begun)


async def _results(store: Store, day: str, count: int) -> AsyncIterator[list[AttemptRow]]:
    board, entries = keys.day(day).board, keys.day(day).entries
    merit, ahead = None, 0
    for start in range(0, count, ROWS_A_PART):
        scored = await lua.read_board(
            store.connection, board, entries, start=start, count=ROWS_A_PART
        )
        rows = []
        for position, (player, score, stored) in enumerate(scored, start):
            if int(score) // TIES != merit:
                merit, ahead = int(score) // TIES, position
            standing = decode_standing(stored)
            placed = (position, ahead, int(score), standing.tally.status == "won", stored)
            rows.append(AttemptRow(day, player.decode(), standing.room, "ended", *placed))
        yield rows


async def _attempts_without_result(store: Store, day: str) -> AsyncIterator[list[AttemptRow]]:
    own, call, cursor = keys.day(day), store.connection.call, None
    while cursor != 0:
        cursor, attempts = await call("HSCAN", own.attempts, cursor or 0, "COUNT", ROWS_A_PART)
        entries = await call("HMGET", own.entries, *attempts) if attempts else []
        rows = []
        for (player, attempt), entry in zip(attempts.items(), entries, strict=True):
            if entry is None:
                state, _, room = attempt.decode().partition(" ")
                rows.append(AttemptRow(day, player.decode(), room, state))
        yield rows


async def _commit(store: Store, rows: list[AttemptRow]) -> None:
    if rows:
        await store.archive.write(lambda sql: sql.days.put(rows))
        steps.done("day's part committed")
        await store.connection.many(("HDEL", keys.player(r.player).days, r.day) for r in rows)
