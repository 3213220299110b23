"""How far history has moved, for `cellrace status`."""

from msgspec import Struct

from cellrace_store import keys
from cellrace_store.errors import ArchiveUnavailable, StoreUnusable
from cellrace_store.history import logs
from cellrace_store.store import Store


class HistoryProgress(Struct):
    """`waiting` counts the logs and rated races that are due, and `games` the archive's logs.

    While `moving_old` history, the daily service has done `old_done` of about `old_total` steps.
    """

    archive: str
    problem: str | None = None
    waiting: int = 0
    moving_old: bool = False
    old_done: int = 0
    old_total: int = 0
    games: int | None = None


async def count_waiting(store: Store) -> int:
    races: int = await store.connection.call("HLEN", keys.UNARCHIVED_RATINGS)
    return races + sum(await logs.count_marked(store))


async def progress(store: Store, counts: bool = True) -> HistoryProgress:
    """Without `counts` it costs the archive nothing, and `games` is None. It writes nothing."""
    found = HistoryProgress(store.archive.name, waiting=await count_waiting(store))
    (done, total), problem = await store.connection.many(
        [("HMGET", keys.CONVERSION, "done", "total"), ("GET", keys.ARCHIVE_PROBLEM)]
    )
    found.moving_old, found.old_total = total is not None, int(total or 0)
    found.old_done = min(int(done or 0), found.old_total)
    # An archive whose disk is full can still be read, so only the daily service knows of that.
    found.problem = problem and problem.decode()
    try:
        found.games = await store.archive.check(lambda sql: sql.logs.count() if counts else None)
    except (ArchiveUnavailable, StoreUnusable) as error:
        found.problem = str(error)
    return found
