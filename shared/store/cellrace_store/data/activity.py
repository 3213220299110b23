"""How many players came, and how many games ended, on each day."""

from typing import Literal

from cellrace_protocol.bodies.moderation import DayActivity
from cellrace_store import keys
from cellrace_store.clock import DAY, Clock, day_of
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection

KEPT_DAYS = 400


class Activity:
    def __init__(self, connection: Connection, clock: Clock) -> None:
        self._connection = connection.unconfirmed
        self._clock = clock

    async def count(
        self, what: Literal["new", "returning", "games"], day: str | None = None, by: int = 1
    ) -> None:
        key = keys.activity(day or self._clock.today())
        await lua.count(self._connection, key, field=what, lifetime=KEPT_DAYS * DAY, by=by)

    async def last_days(self, count: int) -> list[DayActivity]:
        """Oldest first, ending with today."""
        now = self._clock.now()
        days = [day_of(now - ago * DAY) for ago in reversed(range(count))]
        stored = await self._connection.many(
            ("HMGET", keys.activity(day), "new", "returning", "games") for day in days
        )
        counts = ([int(each or 0) for each in row] for row in stored)
        return [
            DayActivity(day, new + returning, new, returning, games)
            for day, (new, returning, games) in zip(days, counts, strict=True)
        ]
