"""The ids of listed rooms."""

from cellrace_store import keys
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call

OPEN_ROOMS = 2000
ENDED_ROOMS = 12


class Listings:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def put(self, room: str, at: int, ended: bool | None) -> None:
        """Put a room among the open or the ended ones, or (None) take it out."""
        calls: list[Call] = [("ZREM", keys.LISTED_OPEN, room)]
        if ended is not None:
            key = keys.LISTED_ENDED if ended else keys.LISTED_OPEN
            bound = ENDED_ROOMS if ended else OPEN_ROOMS
            calls += [("ZADD", key, at, room), ("ZREMRANGEBYRANK", key, 0, -bound - 1)]
        await self._connection.many(calls)

    async def newest(self, limit: int) -> tuple[list[str], list[str]]:
        """Open rooms and ended rooms."""
        open_rooms, ended = await self._connection.many(
            ("ZRANGE", key, 0, limit - 1, "REV") for key in (keys.LISTED_OPEN, keys.LISTED_ENDED)
        )
        return [room.decode() for room in open_rooms], [room.decode() for room in ended]
