"""A gateway's subscriptions in one partition: its own answers, and the rooms that it follows."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

import msgspec

from cellrace_store.errors import StoreUnavailable
from cellrace_store.keys import PartitionKeys
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Link
from cellrace_store.schema.updates import Update

PING_SECONDS = 0.5
RETRY_SECONDS = 0.2
CONNECT_SECONDS = 1.0

logger = logging.getLogger(__name__)
_decode = msgspec.msgpack.Decoder(list[Update]).decode


class Subscriber:
    """One link carries all its channels, so updates come in the order of their commit."""

    def __init__(
        self,
        connection: Connection,
        partition: int,
        gateway: str,
        on_updates: Callable[[list[Update]], None],
        on_resume: Callable[[list[str]], None],
    ) -> None:
        """`on_resume` gets the rooms that may have lost updates while the link was down."""
        self._connection = connection
        self._keys = PartitionKeys(partition)
        self._own_channel = self._keys.gateway(gateway)
        self._on_events = on_updates
        self._on_resume = on_resume
        self._rooms: set[str] = set()
        self._link: Link | None = None
        self._connected = asyncio.Event()

    async def run(self) -> None:
        was_connected = True
        while True:
            try:
                await self._listen()
            except StoreUnavailable as error:
                if was_connected or self._connected.is_set():
                    logger.warning("Lost the updates of %s: %s", self._keys.commands, error)
                was_connected = False
            self._connected.clear()
            await asyncio.sleep(RETRY_SECONDS)

    @property
    def is_connected(self) -> bool:
        return self._connected.is_set()

    async def connected(self) -> None:
        """Return once answers can reach this gateway."""
        if not self._connected.is_set():
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    await self._connected.wait()
            except TimeoutError:
                raise StoreUnavailable("there is no link to Redis") from None

    async def subscribe(self, room: str) -> None:
        """Return once every later update of the room will come."""
        await self.connected()
        if self._link is None:
            raise StoreUnavailable("there is no link to Redis")
        self._rooms.add(room)
        await self._link.call("SSUBSCRIBE", self._keys.log(room))

    def unsubscribe(self, room: str) -> None:
        self._rooms.discard(room)
        if self._link is not None:
            with suppress(StoreUnavailable):
                self._link.call("SUNSUBSCRIBE", self._keys.log(room))

    async def _listen(self) -> None:
        node = await self._connection.node_of(self._keys.commands)
        link = self._link = await self._connection.link(node, on_message=self._receive)
        try:
            channels = [self._own_channel, *map(self._keys.log, self._rooms)]
            for reply in link.pipeline([("SSUBSCRIBE", channel) for channel in channels]):
                await reply
            self._connected.set()
            self._on_resume(list(self._rooms))
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(PING_SECONDS):
                        await link.closed.wait()
                await link.call("PING")
        finally:
            self._link = None
            link.close()

    def _receive(self, message: bytes) -> None:
        try:
            updates = _decode(message)
        except (msgspec.DecodeError, UnicodeError) as error:
            logger.error("Dropped an unreadable update: %s", error)
        else:
            self._on_events(updates)
