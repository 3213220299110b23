"""Reads a backup of format 1, which is one array: its moment, and an array of items."""

import itertools
from collections.abc import Iterator

import msgpack

ITEMS_A_RECORD = 250


def records_of_format_1(unpacker: msgpack.Unpacker) -> Iterator[list[object]]:
    """The backup's contents, in the form that a later file stores its records in."""
    unpacker.read_array_header()
    taken_at = unpacker.unpack()
    items = (unpacker.unpack() for _ in range(unpacker.read_array_header()))
    while some := list(itertools.islice(items, ITEMS_A_RECORD)):
        yield ["Keys", [], some]
    yield ["End", taken_at]
