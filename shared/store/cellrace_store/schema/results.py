"""Results on their way from a partition to the daily service, by a consumer group.

Class names and the order of fields are part of the stored format.
"""

from collections.abc import Awaitable, Callable

import msgspec
from msgspec import Struct

from cellrace_protocol.shapes import Tally
from cellrace_store.errors import StoreUnavailable
from cellrace_store.keys import PartitionKeys
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Link

GROUP = "daily"
# The consumers need no names of their own, and one name keeps the group's list of them bounded.
CONSUMER = "any"
BATCH = 64
BLOCK_MS = 500
ABANDONED_MS = 1000


class _Result(Struct, array_like=True, tag=True):
    room: str
    at: int


class Attempted(_Result):
    """A ranked attempt has ended."""

    seat: int
    player: str
    day: str
    commands: list[str]
    tally: Tally


class Raced(_Result):
    """A rated race has ended; each player has a place."""

    places: dict[str, int]


Result = Attempted | Raced
_decode = msgspec.msgpack.Decoder(Result).decode


class UnusableResult(Exception):
    """Handling this result again would fail again."""


async def consume(
    connection: Connection,
    partition: int,
    handle: Callable[[Result], Awaitable[None]],
    on_unusable: Callable[[Exception], None],
) -> None:
    """Handle each result at least once, until the store fails."""
    keys = PartitionKeys(partition)
    link = await connection.link(await connection.node_of(keys.results))
    try:
        try:
            await link.call("XGROUP", "CREATE", keys.results, GROUP, "0", "MKSTREAM")
        except StoreUnavailable as error:
            if not str(error).startswith("BUSYGROUP"):
                raise
        while True:
            for entry, fields in await _next_entries(link, keys.results):
                try:
                    await handle(_decode(fields[1]))
                except (msgspec.DecodeError, UnusableResult) as error:
                    on_unusable(error)
                    await connection.run("set_aside", [keys.unreadable], fields[1])
                await connection.run("settle_result", [keys.results], GROUP, entry)
    finally:
        link.close()


async def _next_entries(link: Link, stream: str) -> list[tuple[bytes, list[bytes]]]:
    """Those that a dead consumer left, or else new ones."""
    claimed = await link.call(
        "XAUTOCLAIM", stream, GROUP, CONSUMER, ABANDONED_MS, "0", "COUNT", BATCH
    )
    if claimed[1]:
        return list(claimed[1])
    read = await link.call(
        *("XREADGROUP", "GROUP", GROUP, CONSUMER, "COUNT", BATCH, "BLOCK", BLOCK_MS),
        *("STREAMS", stream, ">"),
    )
    return list(read[0][1]) if read else []
