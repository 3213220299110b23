"""The ids of events: those that are listed, each club's, and each player's."""

from cellrace_protocol.limits import EVENT_DAYS
from cellrace_store import keys, topics
from cellrace_store.clock import DAY
from cellrace_store.partition.sender import deliver
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call
from cellrace_store.schema.event_commands import Quit

LISTED = 500
OF_A_CLUB = 1000
OF_A_PLAYER = 1000
# An event is listed by its start or its making, and has ended this long after that.
LONGEST_EVENT_MS = 3 * EVENT_DAYS * DAY


class EventLists:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def put(
        self, event: str, at: int, listed: bool, club: str | None, cancelled: bool
    ) -> None:
        calls = _put(keys.LISTED_EVENTS, event, at, LISTED, listed)
        if club is not None:
            calls += _put(keys.club(club).events, event, at, OF_A_CLUB, not cancelled)
        await self._connection.many(calls)
        topics.announce(self._connection, topics.LISTED_EVENTS, topics.LOG + event)
        if club is not None:
            topics.announce(self._connection, topics.CLUB + club)

    async def note_entry(self, event: str, player: str, at: int | None) -> None:
        own = keys.player(player)
        if at is None:
            await self._connection.call("ZREM", own.events, event)
        else:
            await lua.note_entry(
                self._connection, own.account, own.events, event=event, at=at, bound=OF_A_PLAYER
            )
        topics.announce(self._connection, topics.PLAYER + player)

    async def forget(self, player: str) -> None:
        """Before a player is deleted: withdraw them from the events in which they have no game."""
        events = await self.of_player(player)
        await deliver(self._connection, [Quit(event, None, player, True) for event in events])

    async def leave_club(self, club: str, player: str, now: int) -> None:
        """Withdraw a player from the club's events that have not ended."""
        events = await self._connection.call(
            "ZRANGE", keys.club(club).events, now - LONGEST_EVENT_MS, "+inf", "BYSCORE"
        )
        quits = [Quit(event.decode(), None, player, has_left_club=True) for event in events]
        await deliver(self._connection, [*quits])

    async def listed(self, limit: int) -> list[str]:
        topics.depend_on(topics.LISTED_EVENTS)
        return await self._newest(keys.LISTED_EVENTS, limit)

    async def of_club(self, club: str, limit: int) -> list[str]:
        topics.depend_on(topics.CLUB + club)
        return await self._newest(keys.club(club).events, limit)

    async def of_player(self, player: str, limit: int = OF_A_PLAYER) -> list[str]:
        """Those that they host or have entered."""
        topics.depend_on(topics.PLAYER + player)
        return await self._newest(keys.player(player).events, limit)

    async def _newest(self, key: str, limit: int) -> list[str]:
        events = await self._connection.call("ZRANGE", key, 0, limit - 1, "REV")
        return [event.decode() for event in events]


def _put(key: str, event: str, at: int, bound: int, is_in: bool) -> list[Call]:
    if not is_in:
        return [("ZREM", key, event)]
    return [("ZADD", key, at, event), ("ZREMRANGEBYRANK", key, 0, -bound - 1)]
