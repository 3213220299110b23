"""The backup file: a line with the format, records in zlib, and a SHA-256 of all that.

Every later format keeps the first line and the digest as they are. Neither writing nor reading
holds more than one record. The names of the records and the order of their fields are part of the
format.
"""

import hashlib
import io
import re
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

import msgpack
import msgspec
from msgspec import Struct

from cellrace_store.backup.items import Item
from cellrace_store.errors import StoreUnusable
from cellrace_store.format import FORMAT, check_format
from cellrace_store.migrations import backups

MAGIC = b"cellrace backup "
DIGEST_BYTES = 32
BLOCK_BYTES = 256 * 1024
# Higher levels take far longer, for a file that is hardly smaller.
COMPRESSION = 3


class _Record(Struct, array_like=True, tag=True):
    pass


class Keys(_Record):
    """The `erased` keys lose what earlier records gave them. Then the `items` are added."""

    erased: list[bytes]
    items: list[Item]


class Rows(_Record):
    """Some rows of one of the archive's tables. They follow all the keys."""

    table: str
    columns: list[str]
    rows: list[Any]


class End(_Record):
    """`taken_at` is by the clock that the items expire by. `revision` is that of the tables."""

    taken_at: int
    revision: str | None = None


Record = Keys | Rows | End


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._digest = hashlib.sha256()
        self._compressor = zlib.compressobj(COMPRESSION)
        self._put(MAGIC + b"%d\n" % FORMAT)

    def write(self, record: Record) -> None:
        self._put(self._compressor.compress(msgspec.msgpack.encode(record)))
        if isinstance(record, End):
            self._put(self._compressor.flush())
            self._file.write(self._digest.digest())

    def _put(self, data: bytes) -> None:
        self._digest.update(data)
        self._file.write(data)


class Reader:
    """Making one reads the whole file, and checks all of it."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file = file
        self.size = file.seek(0, io.SEEK_END)
        file.seek(0)
        start = file.read(len(MAGIC) + 10)
        if not start:
            raise StoreUnusable(f"{name} is empty")
        if not MAGIC.startswith(start[: len(MAGIC)]):
            raise StoreUnusable(f"{name} is not a cellrace backup, or has been packed or converted")
        heading, digest = re.match(MAGIC + rb"([0-9]{1,9})\n", start), hashlib.sha256()
        for block in self._blocks(0):
            digest.update(block)
        if heading is None or digest.digest() != file.read():
            raise StoreUnusable(f"{name} is cut or damaged: its checksum does not match")
        self._format, self._start = int(heading[1]), heading.end()
        check_format(self._format, name)
        try:
            (self.end,) = (record for record in self.records() if isinstance(record, End))
        except (zlib.error, ValueError, msgpack.UnpackException, msgspec.DecodeError) as error:
            raise StoreUnusable(f"{name} is damaged: {error}") from None

    @property
    def position(self) -> int:
        return self._file.tell()

    def records(self) -> Iterator[Record]:
        unpacker = msgpack.Unpacker(_Inflated(self._blocks(self._start)), max_buffer_size=0)
        stored = backups.records_of_format_1(unpacker) if self._format == 1 else unpacker
        return (msgspec.convert(record, Record) for record in stored)

    def _blocks(self, start: int) -> Iterator[bytes]:
        """The file from there up to its digest."""
        self._file.seek(start)
        end = self.size - DIGEST_BYTES
        return (
            self._file.read(min(BLOCK_BYTES, end - at)) for at in range(start, end, BLOCK_BYTES)
        )


class _Inflated:
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._inflater = zlib.decompressobj()

    def read(self, size: int) -> bytes:
        while not self._inflater.eof:
            block = self._inflater.unconsumed_tail or next(self._blocks, b"")
            if (data := self._inflater.decompress(block, size)) or not block:
                return data
        return b""
