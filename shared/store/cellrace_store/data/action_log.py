"""What moderators and the host have done about players."""

import msgspec

from cellrace_protocol.bodies.moderation import ActionName
from cellrace_store.redis.connection import Connection

KEPT = 10_000

_LOG = "cr:actions"


class Logged(msgspec.Struct, omit_defaults=True):
    """`by` is None for the host's command."""

    at: int
    by: str | None
    action: ActionName
    player: str
    day: str | None = None
    name: str | None = None
    was: str | None = None


class ActionLog:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def add(self, entry: Logged) -> None:
        await self._connection.many(
            [("LPUSH", _LOG, msgspec.msgpack.encode(entry)), ("LTRIM", _LOG, 0, KEPT - 1)]
        )

    async def newest(self, count: int) -> tuple[int, list[Logged]]:
        """How many entries there are, and that many of them, newest first."""
        total, stored = await self._connection.many(
            [("LLEN", _LOG), ("LRANGE", _LOG, 0, count - 1)]
        )
        return total, [msgspec.msgpack.decode(entry, type=Logged) for entry in stored]
