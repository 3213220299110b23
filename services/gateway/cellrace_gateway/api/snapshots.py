"""Snapshots of several rooms, for lists that must not wait for a silent partition."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from cellrace_gateway.api.calls import RUNNING_ROOM_SECONDS
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.errors import RequestError
from cellrace_store import topics
from cellrace_store.errors import StoreUnavailable
from cellrace_store.schema.snapshots import Snapshot

PATIENCE_SECONDS = 1.5


async def rooms_that_answer(gateway: Gateway, rooms: Iterable[str]) -> dict[str, Snapshot]:
    found: dict[str, Snapshot] = {}

    async def look(room: str) -> None:
        topics.recheck_in(RUNNING_ROOM_SECONDS)
        with suppress(RequestError, StoreUnavailable, TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                found[room] = await gateway.rooms.look(room)

    await asyncio.gather(*map(look, set(rooms)))
    return found
