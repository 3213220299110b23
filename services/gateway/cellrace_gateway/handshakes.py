"""Tells `cellrace status` whether browsers' WebSockets get through the proxy in front."""

import asyncio
from contextlib import suppress

from cellrace_store.data.dropped_sockets import note_sockets
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.connection import Connection

REPORT_SECONDS = 1.0


class Handshakes:
    """The latest attempt counts, so one visitor's broken network is soon forgotten."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection.unconfirmed
        self._was_dropped = False
        self._has_news = asyncio.Event()

    def note(self, was_dropped: bool) -> None:
        self._was_dropped = was_dropped
        self._has_news.set()

    async def run(self) -> None:
        while True:
            await self._has_news.wait()
            self._has_news.clear()
            with suppress(StoreUnavailable):
                await note_sockets(self._connection, are_dropped=self._was_dropped)
            await asyncio.sleep(REPORT_SECONDS)
