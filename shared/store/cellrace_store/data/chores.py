"""What the daily service has yet to do about history. Each kind is a sorted set, by due time."""

from collections.abc import Iterable

from cellrace_store import keys
from cellrace_store.redis.connection import Connection

# "PLAYER ANYTHING": this player has games or rating changes for the archive.
LISTS = "cr:{history}:lists"
# "PLAYER ROOM": with no archive, this log must not expire while it is one of the player's best.
BEST = "cr:{history}:best"
# "PLAYER": this player's deletion has begun.
ERASURES = "cr:{history}:erasures"
# "PLAYER": Redis has forgotten this player, and the archive has yet to.
ERASED = "cr:{history}:erased"


class Chores:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def add(self, kind: str, members: Iterable[str], due: int) -> None:
        if flat := [part for member in members for part in (str(due), member)]:
            await self._connection.call("ZADD", kind, *flat)

    async def add_lists(self, players: Iterable[str], due: int) -> None:
        """Each call leaves marks of its own, so that clearing an earlier one loses nothing."""
        await self.add(LISTS, (f"{player} {keys.random_id(8)}" for player in players), due)

    async def due(self, kind: str, now: int, limit: int) -> list[str]:
        found = await self._connection.call(
            "ZRANGE", kind, "-inf", now, "BYSCORE", "LIMIT", 0, limit
        )
        return [member.decode() for member in found]

    async def count_due(self, kind: str, now: int) -> int:
        return int(await self._connection.call("ZCOUNT", kind, "-inf", now))

    async def clear(self, kind: str, members: Iterable[str]) -> None:
        if members := list(members):
            await self._connection.call("ZREM", kind, *members)
