"""Carries commands to the workers, and brings their answers and updates back."""

import asyncio
import logging
import random
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

import msgspec

from cellrace_gateway.changes import Changes
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import ANSWER_SECONDS
from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.partition.sender import Sender
from cellrace_store.redis.address import Node
from cellrace_store.redis.subscriptions import Subscriber, Subscriptions
from cellrace_store.schema.commands import MATCH_QUEUE, Command, Look
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import (
    Answer,
    Changed,
    Failed,
    Logged,
    Moved,
    Progressing,
    Reply,
    Update,
)
from cellrace_store.store import Store

SWEEP_SECONDS = 0.1
REFRESH_SECONDS = 2.0
ROSTER_SECONDS = 0.5
AWAITED_ANSWERS = 200_000
# A full snapshot can reach 1 MB, and Redis drops a subscriber that is 32 MB behind.
FULL_LOOKS_AT_ONCE = 8
# A full snapshot with this many commands holds up the worker and the gateway for milliseconds.
LONG_ROOM_COMMANDS = 3000
LONG_LOOK_SECONDS = 0.1
KNOWN_LONG_ROOMS = 1000

OnReply = Callable[[Reply], None]

logger = logging.getLogger(__name__)
_decode = msgspec.msgpack.Decoder(list[Update]).decode


class Workers:
    """Replies go to callbacks, not futures, to keep their order among a room's updates."""

    def __init__(self, store: Store, gateway: str) -> None:
        self.gateway = gateway
        self.changes = Changes()
        # This rises whenever announcements of changes may have been missed.
        self.subscriptions_made = 0
        self.on_update: Callable[[Update], None] = lambda update: None
        self.on_move: Callable[[Moved], None] = lambda move: None
        self.on_event_update: Callable[[Logged | Progressing], None] = lambda update: None
        self.on_resume: Callable[[list[str]], None] = lambda rooms: None
        self._store = store
        self._sender = Sender(store.connection, self._fail)
        self._subscribers: list[Subscriber] = []
        self._subscriptions = Subscriptions(store.connection, self._receive)
        # Each with its command, unless that has been sent a second time.
        self._awaited: dict[int, tuple[OnReply, Command | None]] = {}
        self._putting_back: set[asyncio.Task[None]] = set()
        self._count = 0
        self._live_workers = 0
        self._long_rooms: dict[str, None] = {}
        self._long_look = asyncio.Lock()
        self._full_looks: defaultdict[Node, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(FULL_LOOKS_AT_ONCE)
        )

    async def run(self) -> None:
        # For each recent sweep, its time and the number of the last request before it.
        marks: list[tuple[float, int]] = []
        expired_to = 0
        listening = asyncio.create_task(self._subscriptions.run())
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
            tasks = [listening, *self._putting_back]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._sender.close()

    async def keep_refreshing(self) -> None:
        """Learn of partitions that a restarted worker has added."""
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            with suppress(StoreUnavailable):
                await self._store.refresh()

    async def keep_counting(self) -> None:
        while True:
            with suppress(StoreUnavailable):
                self._live_workers = len(await self._store.roster.workers())
            await asyncio.sleep(ROSTER_SECONDS)

    def new_partition(self) -> int:
        """Where a new room or event goes.

        Each busy partition costs a commit, so on a single Redis a worker is given only one: with n
        workers, each has one of the first n. A cluster needs them all, to reach all of its nodes.
        """
        partitions = self._store.partitions
        if self._live_workers and not self._store.connection.is_cluster:
            partitions = min(partitions, self._live_workers)
        return random.randrange(partitions)

    def pace(self, rooms: int) -> None:
        self._sender.pace(rooms)

    async def subscriber(self, room: str) -> Subscriber:
        """That of the room's partition, once it is connected."""
        if not (keys.is_room_id(room) or keys.is_event_id(room) or room == MATCH_QUEUE):
            raise no_such_room_error()
        partition = keys.partition_of(room)
        if partition >= len(self._subscribers):
            await self._store.refresh()
            self._listen_to_new_partitions()
            if partition >= len(self._subscribers):
                raise no_such_room_error()
        await self._subscribers[partition].connected()
        return self._subscribers[partition]

    async def subscribe(self, subject: str) -> None:
        """Return once every later update of the room or event will come."""
        await (await self.subscriber(subject)).subscribe(keys.log(subject))

    def unsubscribe(self, subject: str) -> None:
        if (partition := keys.partition_of(subject)) < len(self._subscribers):
            self._subscribers[partition].unsubscribe(keys.log(subject))

    def knows(self, room: str) -> bool:
        return keys.is_room_id(room) and keys.partition_of(room) < len(self._subscribers)

    def send(self, command: Command) -> None:
        """Send a command that has no answer."""
        self._sender.send(keys.partition_of(command.room), command)

    def request(self, command: Command, on_reply: OnReply, is_again: bool = False) -> None:
        """Send a command for a room that it `knows`. `on_reply` is called once, within 5 s."""
        partition = keys.partition_of(command.room)
        if not self._subscribers[partition].is_connected or len(self._awaited) >= AWAITED_ANSWERS:
            on_reply(Failed("unavailable", "the server cannot reach its store: try again"))
            return
        self._count += 1
        self._awaited[self._count] = (on_reply, None if is_again else command)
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

    def claim(self, origin: Origin | None) -> OnReply | None:
        """Take over the answering of a request, where this gateway still awaits it."""
        if origin is None or origin[0] != self.gateway:
            return None
        awaited = self._awaited.pop(origin[1], None)
        return awaited[0] if awaited else None

    async def _look_in_full(self, room: str) -> Reply:
        turns = self._full_looks[(await self.subscriber(room)).node]
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                if room in self._long_rooms:
                    async with self._long_look:
                        await asyncio.sleep(LONG_LOOK_SECONDS)
                async with turns:
                    return self._noting_length(await self.ask(Look(room, None, full=True)))
        except TimeoutError:
            raise RequestError("unavailable", "no game worker answered in time") from None

    def _noting_length(self, reply: Reply) -> Reply:
        if isinstance(reply, Snapshot) and sum(s.seq for s in reply.seats) >= LONG_ROOM_COMMANDS:
            self._long_rooms[reply.room] = None
            if len(self._long_rooms) > KNOWN_LONG_ROOMS:
                del self._long_rooms[next(iter(self._long_rooms))]
        return reply

    def _listen_to_new_partitions(self) -> None:
        for partition in range(len(self._subscribers), self._store.partitions):
            own_channel = keys.PartitionKeys(partition).gateway(self.gateway)
            self._subscribers.append(self._subscriptions.add(own_channel, self._resume))
            if partition == 0:
                self._subscriptions.add(keys.CHANGES, self._count_subscription)

    def _count_subscription(self, channels: set[str]) -> None:
        self.subscriptions_made += 1

    def _resume(self, channels: set[str]) -> None:
        self.on_resume([channel.rpartition(":")[2] for channel in channels])

    def _receive(self, channel: bytes, message: bytes) -> None:
        try:
            updates = _decode(message)
        except (msgspec.DecodeError, UnicodeError) as error:
            logger.error("Dropped an unreadable update: %s", error)
            return
        for update in updates:
            try:
                if type(update) is Moved:
                    self.on_move(update)
                elif isinstance(update, Answer):
                    self._answer(update)
                elif isinstance(update, Logged | Progressing):
                    self.on_event_update(update)
                else:
                    if isinstance(update, Changed):
                        self.changes.note(update.topics)
                    self.on_update(update)
            except Exception:
                logger.exception("Could not pass on an update of type %s", type(update).__name__)

    def _answer(self, answer: Answer) -> None:
        if awaited := self._awaited.pop(answer.request, None):
            (on_reply, command), reply = awaited, answer.reply
            is_missing = isinstance(reply, Failed) and reply.code == "no_such_room"
            if is_missing and command is not None:
                task = asyncio.create_task(self._put_back(command, on_reply, reply))
                self._putting_back.add(task)
                task.add_done_callback(self._putting_back.discard)
            else:
                on_reply(reply)

    async def _put_back(self, command: Command, on_reply: OnReply, missing: Reply) -> None:
        """Workers never wait for the archive, so a log that is there is brought to them."""
        try:
            if await self._store.logs.put_back(command.room):
                self.request(command, on_reply, is_again=True)
            else:
                on_reply(missing)
        except StoreUnavailable:
            on_reply(Failed("unavailable", "the server cannot reach its history: try again"))

    def _fail(self, commands: list[Command], cause: str) -> None:
        logger.debug("%d commands may be lost: %s", len(commands), cause)
        for command in commands:
            if on_reply := self.claim(command.origin):
                on_reply(Failed("unavailable", "the store is away, full or behind: try again"))

    def _expire(self, requests: range) -> None:
        for request in self._awaited.keys() & requests:
            self._awaited.pop(request)[0](Failed("unavailable", "no game worker answered in time"))


def no_such_room_error() -> RequestError:
    return RequestError("no_such_room", "there is no such room, or it has expired")
