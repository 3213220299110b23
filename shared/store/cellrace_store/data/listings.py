"""Listed rooms, with a recent snapshot of each open one, so that no worker has to be asked."""

import msgspec
from msgspec.structs import replace

from cellrace_protocol.limits import LIVE_MS
from cellrace_protocol.shapes import Player
from cellrace_store import keys, topics
from cellrace_store.redis import lua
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
        await lua.list_room(self._connection, touched, room=room, at=at, name=name, bound=bound)
        topics.announce(self._connection, topics.LISTED_ROOMS)

    async def show(self, rooms: list[Snapshot]) -> None:
        flat = [part for room in rooms for part in (room.room, _without_names(room))]
        touched = (keys.LISTED_OPEN, keys.LISTED_SNAPSHOTS)
        await lua.show_listed(self._connection, *touched, rooms_and_snapshots=flat)
        topics.announce(self._connection, topics.LISTED_ROOMS)

    async def note_present(self, rooms: list[str], now: int) -> None:
        """Note that a player of each of these rooms is connected."""
        scored = [part for room in rooms for part in (str(now), room)]
        await self._connection.unconfirmed.many(
            [
                ("ZADD", keys.LISTED_PRESENT, *scored),
                ("ZREMRANGEBYSCORE", keys.LISTED_PRESENT, 0, now - LIVE_MS),
                ("PEXPIRE", keys.LISTED_PRESENT, LIVE_MS),
            ]
        )
        topics.announce(self._connection, topics.LISTED_ROOMS)

    async def live(self, rooms: list[Snapshot], now: int) -> list[Snapshot]:
        """Leave out the races that are decided, and the rooms whose players have all gone."""
        rooms = [room for room in rooms if not room.is_decided and not room.is_deserted]
        ids = [room.room for room in rooms]
        seen = await self._connection.call("ZMSCORE", keys.LISTED_PRESENT, *ids) if ids else []
        return [
            room
            for room, at in zip(rooms, seen, strict=True)
            if room.phase == "lobby" or max(float(at or 0), room.starts_at or 0) > now - LIVE_MS
        ]

    async def newest(self, limit: int) -> tuple[dict[str, Snapshot | None], list[str]]:
        """Open rooms, each with its snapshot if it has one yet, and ended rooms."""
        topics.depend_on(topics.LISTED_ROOMS)
        rooms, ended = await self._connection.many(
            ("ZRANGE", key, 0, limit - 1, "REV") for key in (keys.LISTED_OPEN, keys.LISTED_ENDED)
        )
        shown = await self._connection.call("HMGET", keys.LISTED_SNAPSHOTS, *rooms) if rooms else []
        snapshots = {
            room.decode(): data and _decode(data) for room, data in zip(rooms, shown, strict=True)
        }
        return snapshots, [room.decode() for room in ended]


def _without_names(room: Snapshot) -> bytes:
    """Readers look the names up, so none is stored that could outlive its player."""
    seats = [replace(seat, player=Player(seat.player.id, "")) for seat in room.seats]
    return msgspec.msgpack.encode(replace(room, seats=seats, awaited=[], series=[]))
