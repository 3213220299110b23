"""Writes a backup into an empty store. Until the last step, no service will open that store."""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing, closing, suppress

from cellrace_store import keys
from cellrace_store.backup.file import Backup
from cellrace_store.backup.items import PAGE
from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.format import FORMAT, RESTORING
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call

LOCK_MS = 10_000
ARGUMENTS_A_STEP = 4 * PAGE


async def restore(connection: Connection, backup: Backup) -> None:
    """What an unfinished restore has left counts as empty, and is deleted."""
    await _check_empty(connection)
    if not await connection.call("SET", keys.RESTORE_LOCK, 1, "PX", LOCK_MS, "NX"):
        raise StoreUnusable(
            "another restore is writing to this store; "
            f"if it was killed, try again in {LOCK_MS // 1000} s"
        )
    try:
        # A service that has stamped the store since the check wins.
        await connection.call("HSETNX", keys.META, "format", RESTORING)
        await _check_empty(connection)
        async for names in _keys(connection):
            await _write(connection, [("UNLINK", name) for name in names])
        await _write_items(connection, backup)
    finally:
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


async def _write_items(connection: Connection, backup: Backup) -> None:
    stamp: Call = ("HSET", keys.META, "format", FORMAT)

    def calls() -> Iterator[Call]:
        nonlocal stamp
        for item in backup.items():
            if item.key == keys.META.encode():
                stamp = ("HSET", keys.META, *item.values)
            else:
                yield from item.calls(backup.taken_at)

    for step in _steps(calls()):
        await _write(connection, step)
    await connection.call(*stamp)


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


async def _write(connection: Connection, calls: list[Call]) -> None:
    await connection.many([("PEXPIRE", keys.RESTORE_LOCK, LOCK_MS), *calls])


async def _keys(connection: Connection) -> AsyncGenerator[list[bytes], None]:
    """The store's keys, some at a time, without the two that a restore holds."""
    held = (keys.META.encode(), keys.RESTORE_LOCK.encode())
    for node in await connection.nodes():
        with closing(await connection.link(node)) as link:
            cursor = None
            while cursor != b"0":
                cursor, names = await link.call(
                    "SCAN", cursor or 0, "MATCH", keys.PATTERN, "COUNT", PAGE
                )
                if others := [name for name in names if name not in held]:
                    yield others
