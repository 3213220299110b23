"""What moderators and the host have done about players.

The log holds ids alone. The names of a rename are a field of that player's account, so that they
end with it, whether it is deleted or expires.
"""

import msgspec

from cellrace_protocol.bodies.moderation import ActionName
from cellrace_store import keys
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection

KEPT = 10_000


class Logged(msgspec.Struct, omit_defaults=True):
    """`by` is None for the host's command."""

    at: int
    by: str | None
    action: ActionName
    player: str
    day: str | None = None


class Names(msgspec.Struct, array_like=True):
    """The name that a rename set, and the one that it replaced."""

    name: str | None = None
    was: str | None = None


class ActionLog:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def add(self, entry: Logged) -> None:
        _, dropped, _ = await self._connection.many(
            [
                ("LPUSH", keys.ACTIONS, msgspec.msgpack.encode(entry)),
                ("LRANGE", keys.ACTIONS, KEPT, -1),
                ("LTRIM", keys.ACTIONS, 0, KEPT - 1),
            ]
        )
        for old in map(decode_entry, dropped):
            await self._connection.call("HDEL", *_names_field(old))

    async def keep_names(self, entry: Logged, names: Names) -> None:
        account, field = _names_field(entry)
        stored = msgspec.msgpack.encode(names)
        await lua.set_if_player(self._connection, account, account, field=field, value=stored)

    async def names(self, entry: Logged) -> Names:
        """Both are None unless the entry is a rename of a player who still exists."""
        is_rename = entry.action == "rename"
        stored = is_rename and await self._connection.call("HGET", *_names_field(entry))
        return msgspec.msgpack.decode(stored, type=Names) if stored else Names()

    async def newest(self, count: int) -> tuple[int, list[Logged]]:
        """How many entries there are, and that many of them, newest first."""
        total, stored = await self._connection.many(
            [("LLEN", keys.ACTIONS), ("LRANGE", keys.ACTIONS, 0, count - 1)]
        )
        return total, [*map(decode_entry, stored)]


decode_entry = msgspec.msgpack.Decoder(Logged).decode


def _names_field(entry: Logged) -> tuple[str, str]:
    return keys.player(entry.player).account, f"renamed:{entry.at}"
