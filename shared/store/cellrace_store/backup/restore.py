"""Writes a backup into an empty store. Until the last step, no service will open that store."""

import asyncio
import itertools
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass

from cellrace_archive.urls import without_secrets
from cellrace_store import keys
from cellrace_store.backup import tables
from cellrace_store.backup.file import Keys, Reader, Record, Rows
from cellrace_store.backup.items import PAGE
from cellrace_store.backup.save import Progress
from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.format import FORMAT, RESTORING
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call

LOCK_MS = 10_000
ARGUMENTS_A_STEP = 4 * PAGE
META = keys.META.encode()


@dataclass(frozen=True)
class Restored:
    keys: int
    rows: int


async def restore(
    connection: Connection, archive: str, backup: Reader, progress: Progress
) -> Restored:
    """What an unfinished restore left is deleted first."""

    def records() -> Iterator[Record]:
        for record in backup.records():
            yield record
            progress("Restoring", backup.position, backup.size)

    await _check_empty(connection)
    earlier_id = await connection.call("HGET", keys.META, "archive")
    archive_id = earlier_id.decode() if earlier_id else keys.random_id()
    with tables.connected(archive) as database:
        target = tables.Target(database, archive_id)
        if not target.is_empty():
            raise StoreUnusable(
                f"the archive at {without_secrets(archive)} is not empty: restore into a new one"
            )
        async with _locked(connection):
            # A service that has stamped the store since the check wins.
            await connection.call("HSETNX", keys.META, "format", RESTORING)
            await _check_empty(connection)
            await connection.call("HSET", keys.META, "archive", archive_id)
            async for names in _keys(connection):
                await connection.many(("UNLINK", name) for name in names)
            stamp, rows = await _write(connection, target, records(), backup)
            stamp.pop(b"archive", None)
            if not backup.end.revision:
                await connection.call("HDEL", keys.META, "archive")
            count = 1 + sum([len(names) async for names in _keys(connection)])
            await connection.call("HSET", keys.META, *(x for pair in stamp.items() for x in pair))
    return Restored(count, rows)


async def _write(
    connection: Connection, target: tables.Target, records: Iterator[Record], backup: Reader
) -> tuple[dict[bytes, bytes], int]:
    """Return the fields of the store's stamp, which are held back, and the count of rows."""
    stamp, rows, first_other = {b"format": b"%d" % FORMAT}, 0, []

    def calls() -> Iterator[Call]:
        nonlocal stamp
        for record in records:
            if not isinstance(record, Keys):
                first_other.append(record)
                return
            yield from (("UNLINK", name) for name in record.erased if name != META)
            for item in record.items:
                if item.key == META:
                    stamp = dict(zip(item.values[::2], item.values[1::2], strict=True))
                else:
                    yield from item.calls(backup.end.taken_at)

    for step in _steps(calls()):
        await connection.many(step)
    await asyncio.to_thread(target.begin, backup.end.revision)
    for record in itertools.chain(first_other, records):
        if isinstance(record, Rows):
            await asyncio.to_thread(target.add, record)
            rows += len(record.rows)
    await asyncio.to_thread(target.finish)
    return stamp, rows


@asynccontextmanager
async def _locked(connection: Connection) -> AsyncIterator[None]:
    async def renew() -> None:
        while True:
            await asyncio.sleep(LOCK_MS / 10_000)
            with suppress(StoreUnavailable):
                await connection.call("PEXPIRE", keys.RESTORE_LOCK, LOCK_MS)

    if not await connection.call("SET", keys.RESTORE_LOCK, 1, "PX", LOCK_MS, "NX"):
        raise StoreUnusable(
            "another restore is writing to this store; "
            f"if it was killed, try again in {LOCK_MS // 1000} s"
        )
    renewing = asyncio.create_task(renew())
    try:
        yield
    finally:
        renewing.cancel()
        with suppress(StoreUnavailable, TimeoutError):
            async with asyncio.timeout(1):
                await connection.call("DEL", keys.RESTORE_LOCK)


async def _check_empty(connection: Connection) -> None:
    stamp = await connection.call("HGET", keys.META, "format")
    if stamp != RESTORING:
        async with aclosing(_keys(connection)) as found:
            if stamp or await anext(found, None):
                raise StoreUnusable(
                    "the store is not empty: restore into a new one, before any service has run"
                )


def _steps(calls: Iterable[Call]) -> Iterator[list[Call]]:
    step: list[Call] = []
    arguments = 0
    for call in calls:
        step.append(call)
        arguments += len(call)
        if arguments >= ARGUMENTS_A_STEP:
            yield step
            step, arguments = [], 0
    yield step


async def _keys(connection: Connection) -> AsyncGenerator[list[bytes], None]:
    """The store's keys, some at a time, without the two that a restore holds."""
    held = (META, keys.RESTORE_LOCK.encode())
    async with aclosing(connection.scan(keys.PATTERN, PAGE)) as found:
        async for names in found:
            if others := [name for name in names if name not in held]:
                yield others
