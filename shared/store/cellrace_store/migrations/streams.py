"""Deals with the commands and effects that older processes left for the workers."""

from contextlib import suppress

import msgspec

from cellrace_protocol.codecs import UNREADABLE
from cellrace_store import keys
from cellrace_store.data.summaries import encode_summary
from cellrace_store.migrations import old_keys
from cellrace_store.redis import lua
from cellrace_store.schema.effects import Effect, Index
from cellrace_store.store import Store

# Format 1's requests for a room and for a match. Nobody was told of either, and clients ask again.
DROPPED = ("Create", "Seek")
ENTRIES_A_READ = 200


async def drain(store: Store) -> None:
    """Take the commands that no longer exist out of the streams, and keep all others in order."""
    connection = store.connection.unconfirmed
    for partition in range(store.partitions):
        stream, after = keys.PartitionKeys(partition).commands, b"-"
        rewritten: list[bytes] = []
        while entries := await connection.call(
            "XRANGE", stream, after, "+", "COUNT", ENTRIES_A_READ
        ):
            after = b"(" + entries[-1][0]
            for entry, (_, data) in entries:
                # A worker sets aside what cannot be read.
                with suppress(*UNREADABLE, LookupError, TypeError):
                    commands = msgspec.msgpack.decode(data)
                    kept = [command for command in commands if command[0] not in DROPPED]
                    if kept != commands:
                        rewritten += (entry, msgspec.msgpack.encode(kept))
        if rewritten:
            await lua.rewrite_entries(connection, stream, entries=rewritten)


async def note_unlisted(store: Store) -> None:
    """Note the games that had yet to be listed. Their logs may have left Redis already."""
    call = store.connection.unconfirmed.call
    for partition in range(store.partitions):
        for stored in await call("HVALS", keys.PartitionKeys(partition).effects):
            with suppress(*UNREADABLE):
                effect = msgspec.msgpack.decode(stored, type=Effect)
                if isinstance(effect, Index) and effect.game.ended_at:
                    await call("SADD", old_keys.UNLISTED_GAMES, encode_summary(effect.game))
