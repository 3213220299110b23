"""Carries commands to the workers, and brings their answers and events back."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import ANSWER_SECONDS
from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.partition.sender import Sender
from cellrace_store.partition.subscriber import Subscriber
from cellrace_store.schema.commands import MATCH_QUEUE, Command, Look, Origin
from cellrace_store.schema.updates import Answer, Failed, Reply, Snapshot, Update
from cellrace_store.store import Store

SWEEP_SECONDS = 0.1
REFRESH_SECONDS = 2.0
AWAITED_ANSWERS = 200_000
# A full snapshot can reach 1 MB, and Redis drops a subscriber that is 32 MB behind.
FULL_LOOKS_AT_ONCE = 8

OnReply = Callable[[Reply], None]

logger = logging.getLogger(__name__)


class Workers:
    """Replies go to callbacks, not futures, so that they keep their order among a room's events."""

    def __init__(self, store: Store, gateway: str) -> None:
        self.gateway = gateway
        self.on_event: Callable[[Update], None] = lambda event: None
        self.on_resume: Callable[[list[str]], None] = lambda rooms: None
        self._store = store
        self._sender = Sender(store.connection, self._fail, lambda: len(self._awaited) > 1)
        self._subscribers: list[Subscriber] = []
        self._listening: list[asyncio.Task[None]] = []
        self._awaited: dict[int, OnReply] = {}
        self._count = 0
        self._full_looks: defaultdict[Subscriber, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(FULL_LOOKS_AT_ONCE)
        )

    async def run(self) -> None:
        # For each recent sweep, its time and the number of the last request before it.
        marks: list[tuple[float, int]] = []
        expired_to = 0
        try:
            while True:
                self._listen_to_new_partitions()
                await asyncio.sleep(SWEEP_SECONDS)
                marks.append((time.monotonic(), self._count))
                while marks[-1][0] - marks[0][0] > ANSWER_SECONDS - SWEEP_SECONDS:
                    last = marks.pop(0)[1]
                    self._expire(range(expired_to + 1, last + 1))
                    expired_to = last
        finally:
            for task in self._listening:
                task.cancel()
            await asyncio.gather(*self._listening, return_exceptions=True)
            await self._sender.close()

    async def keep_refreshing(self) -> None:
        """Learn of partitions that a restarted worker has added."""
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            with suppress(StoreUnavailable):
                await self._store.refresh()

    async def subscriber(self, room: str) -> Subscriber:
        """That of the room's partition, once it is connected."""
        if not keys.is_room_id(room) and room != MATCH_QUEUE:
            raise no_such_room_error()
        partition = keys.partition_of(room)
        if partition >= len(self._subscribers):
            await self._store.refresh()
            self._listen_to_new_partitions()
            if partition >= len(self._subscribers):
                raise no_such_room_error()
        await self._subscribers[partition].connected()
        return self._subscribers[partition]

    def knows(self, room: str) -> bool:
        return keys.is_room_id(room) and keys.partition_of(room) < len(self._subscribers)

    def send(self, command: Command) -> None:
        """Send a command that has no answer."""
        self._sender.send(keys.partition_of(command.room), command)

    def request(self, command: Command, on_reply: OnReply) -> None:
        """Send a command for a room that it `knows`. `on_reply` is called once, within 5 s."""
        partition = keys.partition_of(command.room)
        if not self._subscribers[partition].is_connected or len(self._awaited) >= AWAITED_ANSWERS:
            on_reply(Failed("unavailable", "the server cannot reach its store: try again"))
            return
        self._count += 1
        self._awaited[self._count] = on_reply
        command.origin = (self.gateway, self._count)
        self._sender.send(partition, command)

    async def ask(self, command: Command, on_reply: OnReply | None = None) -> Reply:
        """Send a command and return its reply, or raise `RequestError` for a failure."""
        await self.subscriber(command.room)
        answered: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()

        def settle(reply: Reply) -> None:
            if not answered.done():
                answered.set_result(reply)
                if on_reply:
                    on_reply(reply)

        self.request(command, settle)
        reply = await answered
        if isinstance(reply, Failed):
            raise RequestError(reply.code, reply.message)
        return reply

    async def look(self, room: str, full: bool = False) -> Snapshot:
        snapshot = await (self._look_in_full(room) if full else self.ask(Look(room, None)))
        assert isinstance(snapshot, Snapshot)
        return snapshot

    async def find(self, room: str) -> Snapshot | None:
        """Like `look`, for a room that may not exist."""
        try:
            return await self.look(room)
        except RequestError as error:
            if error.code != "no_such_room":
                raise
            return None

    def claim(self, origin: Origin | None) -> OnReply | None:
        """Take over the answering of a request, where this gateway still awaits it."""
        return self._awaited.pop(origin[1], None) if origin and origin[0] == self.gateway else None

    async def _look_in_full(self, room: str) -> Reply:
        turns = self._full_looks[await self.subscriber(room)]
        try:
            async with asyncio.timeout(ANSWER_SECONDS), turns:
                return await self.ask(Look(room, None, full=True))
        except TimeoutError:
            raise RequestError("unavailable", "no game worker answered in time") from None

    def _listen_to_new_partitions(self) -> None:
        for partition in range(len(self._subscribers), self._store.partitions):
            subscriber = Subscriber(
                self._store.connection, partition, self.gateway, self._receive, self.on_resume
            )
            self._subscribers.append(subscriber)
            self._listening.append(asyncio.create_task(subscriber.run()))

    def _receive(self, events: list[Update]) -> None:
        for event in events:
            try:
                if type(event) is not Answer:
                    self.on_event(event)
                elif on_reply := self._awaited.pop(event.request, None):
                    on_reply(event.reply)
            except Exception:
                logger.exception("Could not pass on an event of type %s", type(event).__name__)

    def _fail(self, commands: list[Command], cause: str) -> None:
        logger.debug("%d commands may be lost: %s", len(commands), cause)
        for command in commands:
            if on_reply := self.claim(command.origin):
                on_reply(Failed("unavailable", "the store is away, full or behind: try again"))

    def _expire(self, requests: range) -> None:
        for request in self._awaited.keys() & requests:
            self._awaited.pop(request)(Failed("unavailable", "no game worker answered in time"))


def no_such_room_error() -> RequestError:
    return RequestError("no_such_room", "there is no such room, or it has expired")
