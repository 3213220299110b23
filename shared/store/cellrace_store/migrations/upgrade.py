"""Brings a store of an earlier format up to this one.

Every step may be repeated, and by several processes at once. The store is marked until the last
has ended, so whichever process starts next finishes an upgrade that was interrupted.
"""

import logging

import msgspec

from cellrace_store import keys
from cellrace_store.data.ratings import Skill
from cellrace_store.format import FORMAT, check_format
from cellrace_store.migrations import history, names, old_keys, streams
from cellrace_store.redis import lua
from cellrace_store.store import Store

UNFINISHED = "upgrading"

logger = logging.getLogger(__name__)


async def upgrade(store: Store) -> list[str]:
    """Upgrade the store if it needs it, or name the older processes that are in the way.

    An older process would erase new fields and drop new commands, so nothing begins while one
    lives.
    """
    connection = store.connection.unconfirmed
    await store.refresh()
    found, is_unfinished = await connection.call("HMGET", keys.META, "format", UNFINISHED)
    if found is None or (int(found) == FORMAT and not is_unfinished):
        await history.join(store)
        return []
    check_format(int(found), "the store")
    if int(found) < FORMAT:
        if older := await older_processes(store):
            return older
        # From here on, an older process ends when it next looks at the format.
        await lua.begin_upgrade(connection, keys.META, format=FORMAT, mark=UNFINISHED)
        await store.refresh()
    for step in STEPS:
        await step(store)
    await history.begin(connection)
    await connection.call("HDEL", keys.META, UNFINISHED)
    await history.join(store)
    logger.info("Upgraded the store to format %d", FORMAT)
    return []


async def older_processes(store: Store) -> list[str]:
    """The live processes of earlier formats, each as its service and its id."""
    reports = await store.processes.live()
    older = {f"{each.service} {each.process}" for each in reports if each.format < FORMAT}
    # The roster goes by Redis's clock, so it also has a worker whose machine's clock is wrong.
    workers = set(await store.roster.workers()) - {each.process for each in reports}
    return sorted(older | {f"game {worker}" for worker in workers})


async def _fence(store: Store) -> None:
    """A frozen older worker may wake: it must neither commit nor take a partition again."""
    for partition in range(store.partitions):
        for format_ in range(1, FORMAT):
            state = keys.PartitionKeys(partition).state
            await lua.fence(store.connection.unconfirmed, old_keys.lease(partition, format_), state)


async def _rescore_ladder(store: Store) -> None:
    """Put a ladder of format 1, which knew no provisional ratings, into today's order."""
    call, cursor = store.connection.unconfirmed.call, None
    while cursor != 0:
        cursor, skills = await call("HSCAN", keys.SKILLS, cursor or 0, "COUNT", 1000)
        scores = {p: msgspec.msgpack.decode(s, type=Skill).ladder_score for p, s in skills.items()}
        if scores:
            flat = [part for player, score in scores.items() for part in (score, player)]
            await call("ZADD", keys.LADDER, "XX", *flat)


STEPS = (_fence, _rescore_ladder, streams.drain, streams.note_unlisted, names.move_into_accounts)
