"""Tells every process that a player has changed: their name, tokens, standing or clubs."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.connection import Connection

KEPT = 10_000
POLL_SECONDS = 0.3


class Notices:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def post(self, player: str) -> None:
        """Call this once the change is stored."""
        await self._connection.call("XADD", keys.NOTICES, "MAXLEN", "~", KEPT, "*", "p", player)

    async def follow(self, handle: Callable[[set[str]], Awaitable[None]]) -> None:
        """Hand over the players of all later notices, and again if the store fails meanwhile."""
        last: str | None = None
        while True:
            with suppress(StoreUnavailable):
                if last is None:
                    newest = await self._connection.call(
                        "XREVRANGE", keys.NOTICES, "+", "-", "COUNT", 1
                    )
                    last = newest[0][0].decode() if newest else "0-0"
                if entries := await self._connection.call("XRANGE", keys.NOTICES, f"({last}", "+"):
                    await handle({player.decode() for _, (_, player) in entries})
                    last = entries[-1][0].decode()
            await asyncio.sleep(POLL_SECONDS)
