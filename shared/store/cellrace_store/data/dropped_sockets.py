"""The note, for `cellrace status`, that a proxy has dropped a browser's WebSocket."""

from cellrace_store import keys
from cellrace_store.redis.connection import Connection

REMEMBERED_SECONDS = 3600


async def note_sockets(connection: Connection, *, are_dropped: bool) -> None:
    if are_dropped:
        await connection.call("SET", keys.DROPPED_SOCKETS, 1, "EX", REMEMBERED_SECONDS)
    else:
        await connection.call("DEL", keys.DROPPED_SOCKETS)
