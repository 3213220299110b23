"""For each deal, the rooms and rounds that may be keeping its solutions from someone.

A guard only says where to look. The room's or event's log says whether it still holds, so nothing
has to be taken out when a game ends, and a guard that is written twice or late does no harm.
"""

from collections.abc import Iterable

from cellrace_store import keys, topics
from cellrace_store.clock import Clock
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection

GUARDS_IN_A_SET = 64
# An outage can put a round's start off, and so its end.
SPARE_MS = 3_600_000


def round_guard(event: str, round_: int) -> str:
    """The guard of an event's round. A room's guard is its id."""
    return f"{event}:{round_}"


class Guards:
    def __init__(self, connection: Connection, clock: Clock) -> None:
        self._connection = connection
        self._clock = clock

    async def add(self, deal: int, guard: str, ends_at: int, against: Iterable[str | None]) -> None:
        """Guard a deal against each of these players. None stands for everyone."""
        await lua.guard(
            self._connection,
            [keys.guards(deal, player) for player in against],
            guard=guard,
            now=self._clock.now(),
            ends_at=ends_at + SPARE_MS,
            bound=GUARDS_IN_A_SET,
        )

    async def of(self, deal: int, player: str | None) -> set[str]:
        """The deal's guards against everyone, and against this player."""
        now, whom = self._clock.now(), {None, player}
        topics.depend_on(f"{topics.DEAL}{deal}")
        calls = [("ZRANGEBYSCORE", keys.guards(deal, each), now, "+inf") for each in whom]
        return {guard.decode() for found in await self._connection.many(calls) for guard in found}
