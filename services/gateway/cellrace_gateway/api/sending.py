"""Sends large answers in parts, so that what waits for a slow client has a bound."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from cellrace_gateway.rooms.unsent import LARGE_BYTES
from cellrace_protocol.errors import RequestError
from cellrace_store.errors import StoreUnavailable

# An answer up to this size is made whole before any of it is sent, so its failure has a status.
WHOLE_BYTES = 256 * 1024

Parts = AsyncGenerator[bytes, None]


class InParts(Response):
    """Its body is followed by the `rest`, of which each part is made when the last has gone."""

    def __init__(self, start: Response, rest: Parts | None = None) -> None:
        self.status_code, self.raw_headers = start.status_code, start.raw_headers
        self.body, self._rest = start.body, rest
        if rest is not None:
            del self.headers["Content-Length"]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_body(body: bytes | memoryview) -> None:
            for start in range(0, len(body), LARGE_BYTES):
                part = bytes(body[start : start + LARGE_BYTES])
                await send({"type": "http.response.body", "body": part, "more_body": True})

        head = {"status": self.status_code, "headers": self.raw_headers}
        await send({"type": "http.response.start", **head})
        await send_body(self.body)
        # After a failure the answer gets no end, so the client sees a broken connection.
        with suppress(RequestError, StoreUnavailable):
            if self._rest is not None:
                async for part in self._rest:
                    await send_body(part)
            await send({"type": "http.response.body", "body": b""})


async def streamed(parts: Parts, headers: Mapping[str, str], media_type: str) -> Response:
    """An answer of any size, which is never in memory all at once. Its route must be `heavy`."""
    start = bytearray()
    async for part in parts:
        start += part
        if len(start) > WHOLE_BYTES:
            return InParts(Response(bytes(start), 200, headers, media_type), parts)
    return Response(bytes(start), 200, headers, media_type)


@asynccontextmanager
async def while_connected(receive: Receive) -> AsyncIterator[None]:
    """End the block quietly once the client has gone. What is unread of the body is dropped."""

    async def end_on_disconnect(block: asyncio.Timeout) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        block.reschedule(0)

    block = asyncio.timeout(None)
    try:
        async with block:
            watching = asyncio.create_task(end_on_disconnect(block))
            try:
                yield
            finally:
                watching.cancel()
    except TimeoutError:
        if not block.expired():
            raise
