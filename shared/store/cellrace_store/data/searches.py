"""Long searches that gateways ask for and the daily service does: pars and reviews."""

from typing import Generic, NamedTuple, TypeVar

import msgspec

from cellrace_protocol.bodies.study import Par, Review
from cellrace_store import keys, topics
from cellrace_store.clock import DAY, Clock
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection

QUEUED = 512
TAKEN_MS = 20_000
# A search that failed on a busy machine may succeed later.
UNSETTLED_MS = 60_000
# A review is large, and can be made again.
REVIEW_MS = DAY
REVIEWED_COMMANDS = 1000

Found = TypeVar("Found", Par, Review)


class Turn(NamedTuple):
    subject: str
    # How many searches the queue holds, this one among them.
    queued: int


class Searches(Generic[Found]):
    """A queue of subjects (`VARIANT:DEAL` or `ROOM:SEAT`), and what was found for each."""

    def __init__(
        self, connection: Connection, clock: Clock, lifetimes: Lifetimes, found: type[Found]
    ) -> None:
        self._connection = connection
        self._clock = clock
        self._lifetimes = lifetimes
        self._found: type[Found] = found
        self._kind = found.__name__.lower()
        self._queue = keys.search_queue(self._kind)
        self._keys = [self._queue, keys.search_askers(self._kind)]

    async def get(self, subject: str) -> Found | None:
        topics.depend_on(topics.SEARCH + subject)
        stored = await self._connection.call("GET", keys.search_result(self._kind, subject))
        return msgspec.msgpack.decode(stored, type=self._found) if stored else None

    async def is_queued(self, subject: str) -> bool:
        return await self._connection.call("ZSCORE", self._queue, subject) is not None

    async def ask(self, subject: str, asker: str = "") -> bool:
        """False where the queue is full. Askers take turns, however many searches each has."""
        return await lua.queue_search(
            self._connection,
            self._keys,
            subject=subject,
            asker=asker,
            now=self._clock.now(),
            bound=QUEUED,
        )

    async def take(self) -> Turn | None:
        now = self._clock.now()
        taken = await lua.take_search(
            self._connection, self._keys, now=now, again_at=now + TAKEN_MS
        )
        return None if taken is None else Turn(*taken)

    async def put(self, subject: str, found: Found) -> None:
        """Store the result, which ends the search, or a part, after which it waits for a turn."""
        key, data = keys.search_result(self._kind, subject), msgspec.msgpack.encode(found)
        await self._connection.call("SET", key, data, "PX", self._lifetime_of(found))
        topics.announce(self._connection, topics.SEARCH + subject)
        if found.state == "done":
            await self.drop(subject)
        else:
            await self._connection.call("ZADD", self._queue, "XX", self._clock.now(), subject)

    async def drop(self, subject: str) -> None:
        await lua.drop_search(self._connection, self._keys, subject=subject)

    def _lifetime_of(self, found: Found) -> int:
        if isinstance(found, Review):
            return REVIEW_MS
        return UNSETTLED_MS if found.verdict == "unknown" else self._lifetimes.game
