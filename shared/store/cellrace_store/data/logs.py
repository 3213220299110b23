"""The logs of rooms and events, wherever they are kept."""

from collections.abc import Sequence

from cellrace_store import keys, topics
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.room_log import RoomRecord, UnreadableLog, decode_log

# A log that is put back must outlast the command that needs it, however short `linger` is.
PUT_BACK_MS = 30_000


class Logs:
    def __init__(self, connection: Connection, archive: ArchiveLink, lifetimes: Lifetimes) -> None:
        # What a client is shown of a log, or the archive is given, must outlive a failover.
        self._connection = connection.confirmed
        self._archive = archive
        self._lifetimes = lifetimes

    async def live(self, subject: str) -> bytes | None:
        """The log if Redis has it, as it has every one that has not ended."""
        log: bytes | None = await self._connection.call("GET", keys.log(subject))
        return log

    async def get(self, subject: str) -> bytes | None:
        """The log of a room or an event, or None where it is gone."""
        return (await self.get_many([subject])).get(subject)

    async def get_many(self, subjects: Sequence[str]) -> dict[str, bytes]:
        """The logs of those that are not gone."""
        topics.depend_on(*(topics.LOG + subject for subject in subjects))
        # Logs move from Redis to the archive, so asking in that order misses none.
        live = await self._connection.many(("GET", keys.log(subject)) for subject in subjects)
        logs = dict(zip(subjects, live, strict=True))
        missing = [subject for subject, log in logs.items() if log is None]
        if missing:
            logs |= await self._archive.read(lambda sql: sql.logs.get(missing))
        return {subject: log for subject, log in logs.items() if log is not None}

    async def put_back(self, subject: str) -> bool:
        """See that a worker will find this log in Redis. False where it is gone."""
        key, lifetime = keys.log(subject), max(self._lifetimes.linger, PUT_BACK_MS)
        if await lua.put_back(self._connection, key, lifetime=lifetime):
            return True
        log = await self.get(subject)
        return log is not None and await lua.put_back(
            self._connection, key, lifetime=lifetime, contents=log
        )

    async def record(self, room: str) -> RoomRecord | None:
        """A room's log as it is stored now, or None where it is gone or cannot be read."""
        return record_of(await self.get(room))

    async def unarchived(self, events: Sequence[str]) -> list[str]:
        """Those of the events that the archive does not have. Only an archived one expires."""
        topics.depend_on(*(topics.LOG + event for event in events))
        lives = await self._connection.many(("PTTL", keys.log(event)) for event in events)
        return [event for event, life in zip(events, lives, strict=True) if life == -1]

    async def in_redis(self, subjects: Sequence[str]) -> set[str]:
        found = await self._connection.many(("EXISTS", keys.log(subject)) for subject in subjects)
        return {subject for subject, exists in zip(subjects, found, strict=True) if exists}


def record_of(log: bytes | None) -> RoomRecord | None:
    try:
        return None if log is None else decode_log(log)
    except UnreadableLog:
        return None
