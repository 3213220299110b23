"""The backup file: a line with the format, the items in zlib, and a SHA-256 of all that.

Every later format keeps the first line and the digest as they are.
"""

import hashlib
import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import msgpack
import msgspec

from cellrace_store.backup.items import Item
from cellrace_store.backup.live_copy import Snapshot
from cellrace_store.errors import StoreUnusable
from cellrace_store.format import FORMAT, check_format

MAGIC = b"cellrace backup "
DIGEST_BYTES = 32

_decode_item = msgspec.msgpack.Decoder(Item).decode


class Backup(msgspec.Struct, array_like=True):
    """`taken_at` is by the clock that the items expire by."""

    taken_at: int
    encoded: list[msgspec.Raw]

    def items(self) -> Iterator[Item]:
        return map(_decode_item, self.encoded)


def write_backup(snapshot: Snapshot, file: BinaryIO) -> None:
    digest = hashlib.sha256()
    for piece in _pieces(snapshot):
        digest.update(piece)
        file.write(piece)
    file.write(digest.digest())


def _pieces(snapshot: Snapshot) -> Iterator[bytes]:
    compressor, packer = zlib.compressobj(), msgpack.Packer()
    yield MAGIC + b"%d\n" % FORMAT
    yield compressor.compress(packer.pack_array_header(2) + packer.pack(snapshot.taken_at))
    yield compressor.compress(packer.pack_array_header(len(snapshot.items)))
    yield from filter(None, map(compressor.compress, snapshot.items))
    yield compressor.flush()


def read_backup(file: BinaryIO, name: str) -> Backup:
    """Read a whole backup, and check all of it."""
    start = file.read(len(MAGIC))
    if not start:
        raise StoreUnusable(f"{name} is empty")
    if not MAGIC.startswith(start):
        raise StoreUnusable(f"{name} is not a cellrace backup, or has been packed or converted")
    data = memoryview(start + file.read())
    signed, digest = data[:-DIGEST_BYTES], data[-DIGEST_BYTES:]
    heading = re.match(MAGIC + rb"([0-9]{1,9})\n", signed)
    if heading is None or hashlib.sha256(signed).digest() != digest:
        raise StoreUnusable(f"{name} is cut or damaged: its checksum does not match")
    check_format(int(heading[1]), name)
    try:
        backup = msgspec.msgpack.decode(zlib.decompress(signed[heading.end() :]), type=Backup)
        for _ in backup.items():
            pass
    except (zlib.error, msgspec.DecodeError) as error:
        raise StoreUnusable(f"{name} is damaged: {error}") from None
    return backup
