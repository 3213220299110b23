"""Results on their way from a partition to the daily service, by a consumer group."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import msgspec

from cellrace_store.errors import StoreUnavailable
from cellrace_store.keys import PartitionKeys
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.results import Result, UnusableResult

GROUP = "daily"
# The consumers need no names of their own, and one name keeps the group's list of them bounded.
CONSUMER = "any"
BATCH = 64
ABANDONED_MS = 1000
TRIES = 3
BETWEEN_TRIES_SECONDS = 0.25

logger = logging.getLogger(__name__)
_decode = msgspec.msgpack.Decoder(Result).decode


async def partitions_with_results(connection: Connection, partitions: int) -> list[int]:
    """Where a node does not answer, any may have some."""
    every = range(partitions)
    try:
        lengths = await connection.many(("XLEN", PartitionKeys(each).results) for each in every)
    except StoreUnavailable:
        return list(every)
    return [each for each in every if lengths[each]]


async def consume(
    connection: Connection,
    partition: int,
    handle: Callable[[Result], Awaitable[None]],
    on_unusable: Callable[[Exception], None],
) -> None:
    """Handle each result at least once, until there are no more or the store fails."""
    keys = PartitionKeys(partition)
    while entries := await _next_entries(connection, keys.results):
        for entry, fields in entries:
            try:
                await _try_a_few_times(handle, _decode(fields[1]))
            except (msgspec.DecodeError, UnusableResult) as error:
                on_unusable(error)
                await lua.set_aside(connection, keys.unreadable, data=fields[1])
            await lua.settle_result(connection, keys.results, group=GROUP, entry=entry)


async def _try_a_few_times(handle: Callable[[Result], Awaitable[None]], result: Result) -> None:
    """An outage is waited out. A fault that one result causes must not block all later ones."""
    for tries_left in reversed(range(TRIES)):
        try:
            await handle(result)
            return
        except UnusableResult:
            raise
        except Exception as error:
            if isinstance(error, StoreUnavailable) and "WRONGTYPE" not in str(error):
                raise
            if not tries_left:
                logger.exception("The result in %s failed %d times", result.room, TRIES)
                raise UnusableResult(f"the result in {result.room} raises {error!r}") from error
        await asyncio.sleep(BETWEEN_TRIES_SECONDS)


async def _next_entries(connection: Connection, stream: str) -> list[tuple[bytes, list[bytes]]]:
    """Those that a dead consumer left, or else new ones."""
    try:
        claimed = await connection.call(
            "XAUTOCLAIM", stream, GROUP, CONSUMER, ABANDONED_MS, "0", "COUNT", BATCH
        )
    except StoreUnavailable as error:
        if not str(error).startswith("NOGROUP"):
            raise
        await connection.call("XGROUP", "CREATE", stream, GROUP, "0", "MKSTREAM", key=stream)
    else:
        if claimed[1]:
            return list(claimed[1])
    read = await connection.call(
        "XREADGROUP", "GROUP", GROUP, CONSUMER, "COUNT", BATCH, "STREAMS", stream, ">", key=stream
    )
    return list(read[0][1]) if read else []
