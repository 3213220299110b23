"""Finds the history that nothing has marked: that of format 1, and all from before an archive."""

import asyncio
import re
from contextlib import closing

from cellrace_store import keys
from cellrace_store.history import lists, logs
from cellrace_store.redis.link import Link
from cellrace_store.store import Store

# The field of the store's meta key that says for which archive the sweep is done.
FIELD = "swept"
# How many keys the sweep has looked at, and about how many there are.
PROGRESS = "cr:{history}:sweep"
KEYS_A_STEP = 1000
# Games that end now must not queue behind a million old ones.
MOST_WAITING = 2000
WAIT_SECONDS = 0.05

_LOG = re.compile(rb"cr:\{\d+\}:(room|event):(.+)")
_LIST = re.compile(rb"cr:\{u:(\w+)\}:games|cr:\{ratings\}:history:(\w+)")


async def is_swept(store: Store) -> bool:
    return bool(await store.connection.call("HGET", keys.META, FIELD) == await _stamp(store))


async def sweep(store: Store) -> None:
    """It starts afresh after any failure, because a cursor does not outlive its Redis."""
    stamp = await _stamp(store)
    nodes = await store.connection.nodes()
    total = 0
    for node in nodes:
        with closing(await store.connection.link(node)) as link:
            total += await link.call("DBSIZE")
    await store.connection.call("HSET", PROGRESS, "done", 0, "total", total)
    for node in nodes:
        with closing(await store.connection.link(node)) as link:
            await _sweep_node(store, link)
    await store.connection.call("HSET", keys.META, FIELD, stamp)
    await store.connection.call("DEL", PROGRESS)


async def count_waiting(store: Store) -> int:
    return await lists.count_due(store) + sum(await logs.count_marked(store))


async def _stamp(store: Store) -> bytes:
    await store.archive.is_bound()
    return (store.archive.id or "none").encode()


async def _sweep_node(store: Store, link: Link) -> None:
    cursor = None
    while cursor != b"0":
        cursor, names = await link.call(
            "SCAN", cursor or 0, "MATCH", keys.PATTERN, "COUNT", KEYS_A_STEP
        )
        players = {(m[1] or m[2]).decode() for name in names if (m := _LIST.fullmatch(name))}
        if store.archive.id is None:
            for player in players:
                await store.games.keep_best(player, (await store.games.totals(player)).best_rooms)
        else:
            subjects = [m[2].decode() for name in names if (m := _LOG.fullmatch(name))]
            await logs.mark_ended(store, subjects)
            await store.chores.add_lists(players, store.clock.now() + store.lifetimes.linger)
            while sum(await logs.count_marked(store)) > MOST_WAITING:
                await asyncio.sleep(WAIT_SECONDS)
        await store.connection.call("HINCRBY", PROGRESS, "done", len(names))
