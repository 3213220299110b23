"""Long searches that gateways ask for and the daily service does: pars and reviews."""

from typing import Generic, TypeVar

import msgspec

from cellrace_protocol.bodies.study import Par, Review
from cellrace_store import keys
from cellrace_store.clock import Clock
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.redis.connection import Connection

QUEUED = 256
TAKEN_MS = 20_000
# A search that failed on a busy machine may succeed later.
UNSETTLED_MS = 60_000
REVIEWED_COMMANDS = 1000

Found = TypeVar("Found", Par, Review)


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

    async def get(self, subject: str) -> Found | None:
        stored = await self._connection.call("GET", keys.search_result(self._kind, subject))
        return msgspec.msgpack.decode(stored, type=self._found) if stored else None

    async def is_queued(self, subject: str) -> bool:
        return await self._connection.call("ZSCORE", self._queue, subject) is not None

    async def ask(self, subject: str) -> bool:
        """False where the queue is full."""
        arguments = (subject, self._clock.now(), QUEUED)
        return bool(await self._connection.run("queue_search", [self._queue], *arguments))

    async def take(self) -> str | None:
        now = self._clock.now()
        subject = await self._connection.run("take_search", [self._queue], now, now + TAKEN_MS)
        return None if subject is None else str(subject.decode())

    async def put(self, subject: str, found: Found) -> None:
        """Store progress, which keeps the search taken, or the result, which ends it."""
        key, data = keys.search_result(self._kind, subject), msgspec.msgpack.encode(found)
        is_unsettled = isinstance(found, Par) and found.verdict == "unknown"
        lifetime = UNSETTLED_MS if is_unsettled else self._lifetimes.game
        await self._connection.call("SET", key, data, "PX", lifetime)
        if found.state == "done":
            await self.drop(subject)
        else:
            again_at = self._clock.now() + TAKEN_MS
            await self._connection.call("ZADD", self._queue, "XX", again_at, subject)

    async def drop(self, subject: str) -> None:
        await self._connection.call("ZREM", self._queue, subject)
