"""The logs of rooms and events, wherever they are kept."""

from cellrace_store import keys
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.room_log import RoomRecord, UnreadableLog, decode_log


class Logs:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def get(self, subject: str) -> bytes | None:
        """The log of a room or an event, or None where it is gone."""
        log: bytes | None = await self._connection.call("GET", keys.log(subject))
        return log

    async def put_back(self, subject: str) -> bool:
        """See that a worker will find this log in Redis. False where it is gone."""
        return bool(await self._connection.call("EXISTS", keys.log(subject)))

    async def record(self, room: str) -> RoomRecord | None:
        """A room's log as it is stored now, or None where it is gone or cannot be read."""
        log = await self.get(room)
        try:
            return None if log is None else decode_log(log)
        except UnreadableLog:
            return None
