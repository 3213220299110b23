"""What holds between two players: how many rated results they have today, and who blocks whom."""

from collections.abc import Sequence

from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import BLOCKED_PLAYERS, RATED_RESULTS_OF_A_PAIR
from cellrace_store import keys, topics
from cellrace_store.clock import DAY, Clock, day_of
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call


class Pairs:
    def __init__(self, connection: Connection, clock: Clock) -> None:
        self._connection = connection
        self._clock = clock

    async def may_be_rated(self, players: Sequence[str], under_way: int = 0) -> bool:
        """Whether one more race of these two is rated today, after those that are `under_way`."""
        topics.depend_on(*(topics.DUELS + player for player in players))
        key = keys.rated_results(players, self._clock.today())
        return int(await self._connection.call("ZCARD", key)) + under_way < RATED_RESULTS_OF_A_PAIR

    async def count(self, players: Sequence[str], race: str, at: int) -> None:
        """Count a rated result of these two. Counting it again changes nothing."""
        await self._connection.many(self.counting(players, race, at))
        topics.announce(self._connection, *(topics.DUELS + player for player in players))

    def counting(self, players: Sequence[str], race: str, at: int) -> list[Call]:
        """The calls that `count` makes."""
        key = keys.rated_results(players, day_of(at))
        return [("ZADD", key, at, race), ("PEXPIRE", key, DAY)]

    async def blocked_by(self, player: str) -> list[str]:
        """Those whom the player blocks, the latest first."""
        topics.depend_on(topics.DUELS + player)
        blocked = await self._connection.call("ZRANGE", keys.duels_of(player).blocked, 0, -1, "REV")
        return [each.decode() for each in blocked]

    async def check_not_blocked(self, challenger: str, rival: str) -> None:
        if await self._connection.call("ZSCORE", keys.duels_of(rival).blocked, challenger):
            raise RequestError("forbidden", "that player does not take your challenges", "blocked")

    async def block(self, player: str, other: str) -> None:
        blocked = await self.blocked_by(player)
        if other not in blocked and len(blocked) >= BLOCKED_PLAYERS:
            message = f"a player blocks at most {BLOCKED_PLAYERS} others: unblock one"
            raise RequestError("forbidden", message, "too_many_blocks", {"limit": BLOCKED_PLAYERS})
        await self._connection.call("ZADD", keys.duels_of(player).blocked, self._clock.now(), other)
        topics.announce(self._connection, topics.DUELS + player)

    async def unblock(self, player: str, other: str) -> None:
        await self._connection.call("ZREM", keys.duels_of(player).blocked, other)
        topics.announce(self._connection, topics.DUELS + player)
