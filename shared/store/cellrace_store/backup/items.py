"""A key with its plain contents, which every Redis and Valkey can give and take.

The order of fields is part of the backup format.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from cellrace_store.errors import StoreUnusable
from cellrace_store.redis.link import Call, Link

# Elements read or written by one command, so that none holds Redis up. It is even, for pairs.
PAGE = 1000
NEVER = -1

Kind = Literal["string", "hash", "set", "zset", "list", "stream"]

_SCANS: dict[Kind, str] = {"hash": "HSCAN", "set": "SSCAN", "zset": "ZSCAN"}
_ADDS: dict[Kind, str] = {"hash": "HSET", "set": "SADD", "zset": "ZADD", "list": "RPUSH"}


class Item(Struct, array_like=True, gc=False):
    """`values` is flat: a hash's fields and values, or a sorted set's scores and members, in turn.

    A stream's one value is the last id that it gave, and each of its `entries` is an id followed
    by fields and values. `expires_at` is by Redis's clock.
    """

    key: bytes
    kind: Kind
    expires_at: int
    values: Annotated[list[bytes], Meta(min_length=1)]
    entries: Sequence[list[bytes]] = ()

    def calls(self, moment: int) -> Iterator[Call]:
        """What adds the item to its key, with the life that it had left then."""
        key, values = self.key, self.values
        if self.kind == "string":
            yield "SET", key, values[0]
        elif self.kind == "stream":
            # No consumer group is needed: a handled result leaves its stream, so a new group
            # delivers exactly those that were pending. The last id keeps new ones past the cursor.
            for entry in self.entries:
                yield "XADD", key, *entry
            if self.entries:
                yield "XSETID", key, values[0]
            elif values[0] != b"0-0":
                yield "XADD", key, "MAXLEN", 0, values[0], "", ""
        else:
            for start in range(0, len(values), PAGE):
                yield _ADDS[self.kind], key, *values[start : start + PAGE]
        if self.expires_at != NEVER:
            yield "PEXPIRE", key, max(1, self.expires_at - moment)


Rest = AsyncIterator[Item]


async def read_items(link: Link, names: list[bytes]) -> tuple[list[Item], list[Rest]]:
    """The items of those keys that exist. One that changes meanwhile may come out torn.

    Of a hash, a set or a sorted set, the item is the first page, and a `Rest` gives the others.
    """
    asked: list[Call] = [(command, name) for name in names for command in ("TYPE", "PEXPIRETIME")]
    heads = await link.many(asked)
    strings, others = [], []
    for name, kind, expires_at in zip(names, heads[::2], heads[1::2], strict=True):
        if kind == b"string":
            strings.append(Item(name, "string", expires_at, []))
        elif kind != b"none":
            others.append(Item(name, kind.decode(), expires_at, []))
    replies = await link.many([("GET", item.key) for item in strings])
    for item, value in zip(strings, replies, strict=True):
        item.values = [] if value is None else [value]
    rests = await asyncio.gather(*(_fill(link, item) for item in others))
    return [item for item in strings + others if item.values], [rest for rest in rests if rest]


async def _fill(link: Link, item: Item) -> Rest | None:
    """Lists and streams are read whole, since cellrace bounds each of them."""
    if item.kind == "list":
        item.values = await link.call("LRANGE", item.key, 0, -1)
    elif item.kind == "stream":
        await _fill_stream(link, item)
    elif item.kind in _SCANS:
        cursor, item.values = await _scan(link, item, b"0")
        return None if cursor == b"0" else _later_pages(link, replace(item, values=[]), cursor)
    else:
        raise StoreUnusable(f"the key {item.key!r} is a {item.kind}, which cellrace never writes")
    return None


async def _later_pages(link: Link, item: Item, cursor: bytes) -> Rest:
    while cursor != b"0":
        cursor, values = await _scan(link, item, cursor)
        if values:
            yield replace(item, values=values)


async def _scan(link: Link, item: Item, cursor: bytes) -> tuple[bytes, list[bytes]]:
    cursor, page = await link.call(_SCANS[item.kind], item.key, cursor, "COUNT", PAGE)
    return cursor, page[::-1] if item.kind == "zset" else page


async def _fill_stream(link: Link, item: Item) -> None:
    info = await link.call("XINFO", "STREAM", item.key)
    last = info[info.index(b"last-generated-id") + 1]
    entries: list[list[bytes]] = []
    start = b"-"
    while page := await link.call("XRANGE", item.key, start, last, "COUNT", PAGE // 10):
        entries += ([entry_id, *fields] for entry_id, fields in page)
        start = b"(" + page[-1][0]
    item.values, item.entries = [last], entries
