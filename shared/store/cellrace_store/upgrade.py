"""Brings a store of an earlier format up to this one.

Every step may be repeated, and by several processes at once. The store is marked until the last
has ended, so whichever process starts next finishes an upgrade that was interrupted.
"""

import logging

from cellrace_store import keys
from cellrace_store.format import FORMAT, check_format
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
        return []
    check_format(int(found), "the store")
    if int(found) < FORMAT:
        if older := await older_processes(store):
            return older
        # From here on, an older process ends when it next looks at the format.
        await connection.run("begin_upgrade", [keys.META], FORMAT, UNFINISHED)
        await store.refresh()
    for step in STEPS:
        await step(store)
    await connection.call("HDEL", keys.META, UNFINISHED)
    logger.info("Upgraded the store to format %d", FORMAT)
    return []


async def older_processes(store: Store) -> list[str]:
    """The live processes of earlier formats, each as its service and its id."""
    reports = await store.processes.live()
    older = {f"{each.service} {each.process}" for each in reports if each.format < FORMAT}
    # The roster goes by Redis's clock, so it also has a worker whose machine's clock is wrong.
    workers = set(await store.roster.workers()) - {each.process for each in reports}
    return sorted(older | {f"game {worker}" for worker in workers})


def lease_of_format_1(partition: int) -> str:
    return f"cr:{{{partition}}}:lease"


async def _fence(store: Store) -> None:
    """A frozen worker of format 1 may wake: it must neither commit nor take a partition again."""
    for partition in range(store.partitions):
        touched = [lease_of_format_1(partition), keys.PartitionKeys(partition).state]
        await store.connection.unconfirmed.run("fence", touched)


async def _rescore_ladder(store: Store) -> None:
    await store.ratings.rescore()


STEPS = (_fence, _rescore_ladder)
