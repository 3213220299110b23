"""Listed rooms, with a recent snapshot of each open one, so that no worker has to be asked."""

import msgspec

from cellrace_store import keys
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.snapshots import Snapshot

OPEN_ROOMS = 2000
ENDED_ROOMS = 12

_decode = msgspec.msgpack.Decoder(Snapshot).decode


class Listings:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def put(self, room: str, at: int, ended: bool | None) -> None:
        """Put a room among the open or the ended ones, or (None) take it out."""
        name = "" if ended is None else "ended" if ended else "open"
        touched = [keys.LISTED_OPEN, keys.LISTED_ENDED, keys.LISTED_SNAPSHOTS]
        bound = ENDED_ROOMS if ended else OPEN_ROOMS
        await self._connection.run("list_room", touched, room, at, name, bound)

    async def show(self, rooms: list[Snapshot]) -> None:
        flat = [part for room in rooms for part in (room.room, msgspec.msgpack.encode(room))]
        await self._connection.run("show_listed", [keys.LISTED_OPEN, keys.LISTED_SNAPSHOTS], *flat)

    async def newest(self, limit: int) -> tuple[dict[str, Snapshot | None], list[str]]:
        """Open rooms, each with its snapshot if it has one yet, and ended rooms."""
        rooms, ended = await self._connection.many(
            ("ZRANGE", key, 0, limit - 1, "REV") for key in (keys.LISTED_OPEN, keys.LISTED_ENDED)
        )
        shown = await self._connection.call("HMGET", keys.LISTED_SNAPSHOTS, *rooms) if rooms else []
        snapshots = {
            room.decode(): data and _decode(data) for room, data in zip(rooms, shown, strict=True)
        }
        return snapshots, [room.decode() for room in ended]
