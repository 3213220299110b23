"""Writes Redis and the archive, as both are at one moment, into one backup.

The archive's moment is fixed while Redis holds still. The pair is then just what a crash of
everything would leave, so archiving need not know of backups.
"""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import BinaryIO

from cellrace_store import keys
from cellrace_store.backup import tables
from cellrace_store.backup.file import End, Keys, Writer
from cellrace_store.backup.live_copy import Moment, copy_redis
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.connection import Connection

# Takes what is being counted, how many are done, and of about how many.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Saved:
    moment: Moment
    rows: int


async def save(connection: Connection, archive: str, file: BinaryIO, progress: Progress) -> Saved:
    writer, total, done = Writer(file), await connection.count_keys(), 0

    def write(record: Keys) -> None:
        nonlocal done
        writer.write(record)
        done += len(record.items)
        progress("Redis", min(done, total), total)

    with ExitStack() as stack:
        archive_id = await connection.call("HGET", keys.META, "archive")
        source = None
        if archive_id:
            source = tables.Source(stack.enter_context(tables.connected(archive)))
        moment = await copy_redis(
            connection, write, (lambda: asyncio.to_thread(source.fix_moment)) if source else None
        )
        read_id = source.id.encode() if source and source.id else None
        if read_id != await connection.call("HGET", keys.META, "archive"):
            raise StoreUnavailable("the store's archive is not the one that was read: try again")
        rows = 0
        if source:
            total = source.count()
            for record in source.records():
                writer.write(record)
                rows += len(record.rows)
                progress("Archive", rows, total)
                await asyncio.sleep(0)  # Lets Ctrl-C in.
        writer.write(End(moment.taken_at, source.revision if source else None))
    return Saved(moment, rows)


async def note_backup(connection: Connection, saved: Saved) -> None:
    """For `status` and the metrics. A backup of a Redis that takes no writes is still good."""
    with suppress(StoreUnavailable):
        await connection.call("SET", keys.LAST_BACKUP, saved.moment.taken_at)
