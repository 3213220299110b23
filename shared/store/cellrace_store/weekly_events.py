"""A club's weekly event. The next one is made when the last begins."""

import random
from contextlib import suppress

import msgspec

from cellrace_protocol.bodies.clubs import Weekly
from cellrace_store import keys, topics
from cellrace_store.data.clubs import Clubs
from cellrace_store.errors import ArchiveUnavailable, StoreUnavailable
from cellrace_store.partition.sender import deliver
from cellrace_store.redis import lua
from cellrace_store.schema.event_commands import EndEvent, Found
from cellrace_store.schema.event_log import Terms
from cellrace_store.store import Store
from cellrace_store.weeks import next_weekly

CLUBS_A_STEP = 20


class Planned(msgspec.Struct, array_like=True):
    event: str
    starts_at: int
    host: str


class WeeklyEvents:
    """Every step can be repeated, by any number of processes, and still makes one event a week."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._connection = store.connection
        self._clubs = Clubs(store.connection, store.clock)

    async def set(self, club: str, weekly: Weekly | None) -> None:
        """The event that was planned is cancelled, unless it has begun."""
        own = keys.club(club).club
        if planned := _planned(await self._connection.call("HGET", own, "planned")):
            await deliver(self._connection, [EndEvent(planned.event, None, planned.host, True)])
        await self._connection.call("HDEL", own, "weekly", "planned")
        topics.announce(self._connection, topics.CLUB + club)
        if weekly is not None:
            await self._clubs.set_field(club, "weekly", msgspec.msgpack.encode(weekly))
            await self._connection.call("ZADD", keys.WEEKLY_EVENTS, 0, club)

    async def step(self) -> bool:
        """Make the events that are due. Return whether there were any."""
        due = await self._connection.call(
            *("ZRANGE", keys.WEEKLY_EVENTS, "-inf", self._store.clock.now(), "BYSCORE"),
            *("LIMIT", 0, CLUBS_A_STEP),
        )
        for club in due:
            await self._plan(club.decode())
        return bool(due)

    async def _plan(self, club_id: str) -> None:
        own, now = keys.club(club_id).club, self._store.clock.now()
        read = await self._connection.call("HMGET", own, "weekly", "planned")
        club, planned, due = await self._clubs.get(club_id), _planned(read[1]), ""
        if club and read[0]:
            weekly = msgspec.msgpack.decode(read[0], type=Weekly)
            if planned is None or planned.starts_at <= now:
                event = keys.new_event_id(random.randrange(self._store.partitions))
                host = max(club.members, key=lambda player: club.members[player].admin)
                plan = msgspec.msgpack.encode(Planned(event, _next(weekly, now), host))
                await lua.plan_weekly(
                    self._connection, own, weekly=read[0], planned=read[1] or b"", next_planned=plan
                )
                return
            if not await self._exists(planned.event):
                await deliver(self._connection, [await self._founding(club_id, weekly, planned)])
            due = str(planned.starts_at)
        await self._connection.call(
            *(("ZADD", keys.WEEKLY_EVENTS, due) if due else ("ZREM", keys.WEEKLY_EVENTS)), club_id
        )
        # An admin who changed the plan meanwhile must not have to wait a week for it.
        if await self._connection.call("HMGET", own, "weekly", "planned") != read:
            await self._connection.call("ZADD", keys.WEEKLY_EVENTS, 0, club_id)

    async def _exists(self, event: str) -> bool:
        """An event that is still to come is in the archive only if it was cancelled meanwhile."""
        with suppress(ArchiveUnavailable):
            return await self._store.logs.get(event) is not None
        return False

    async def _founding(self, club: str, weekly: Weekly, planned: Planned) -> Found:
        deals = await self._store.deals.draw_many(weekly.variant, weekly.deals)
        if deals is None:
            raise StoreUnavailable("the deals are still being proved")
        terms = Terms(
            title=weekly.title,
            pace=weekly.pace,
            source="drawn",
            deals=deals,
            variant=weekly.variant,
            rank_by=weekly.rank_by,
            time_limit=weekly.time_limit,
            pause=weekly.pause,
            starts_at=planned.starts_at,
            ends_at=_next(weekly, planned.starts_at) if weekly.pace == "open" else None,
            club=club,
        )
        return Found(planned.event, None, planned.host, terms)


def _next(weekly: Weekly, after: int) -> int:
    return next_weekly(weekly.weekday, weekly.time, weekly.zone, after)


def _planned(stored: bytes | None) -> Planned | None:
    return msgspec.msgpack.decode(stored, type=Planned) if stored else None
