"""How far history has moved, for `cellrace status`."""

from msgspec import Struct

from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.history import sweep
from cellrace_store.store import Store


class HistoryProgress(Struct):
    """`waiting` counts the logs and lists that are due, and `games` the logs in the archive.

    While `moving_old` history, the daily service has looked at `old_done` of `old_total` keys.
    """

    archive: str | None
    problem: str | None = None
    waiting: int = 0
    moving_old: bool = False
    old_done: int = 0
    old_total: int = 0
    games: int | None = None


async def progress(store: Store, counts: bool = True) -> HistoryProgress:
    """Without `counts` it costs the archive nothing, and `games` is None."""
    found = HistoryProgress(store.archive.name)
    if not store.has_archive:
        return found
    found.waiting = await sweep.count_waiting(store)
    found.moving_old = not await sweep.is_swept(store)
    done, total = await store.connection.call("HMGET", sweep.PROGRESS, "done", "total")
    found.old_total = int(total or 0)
    found.old_done = min(int(done or 0), found.old_total)
    try:
        found.games = await store.archive.read(lambda sql: sql.logs.count() if counts else None)
    except ArchiveUnavailable as error:
        found.problem = str(error)
    return found
