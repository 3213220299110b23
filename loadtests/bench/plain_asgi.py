"""The `cellrace` command with a gateway that moves its frames through plain ASGI.

It exists to measure what `transport/wire.py` gains, and has none of that module's limits.
"""

import asyncio
from collections.abc import Callable
from unittest import mock

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cellrace import serve
from cellrace.children import Child
from cellrace.main import main
from cellrace_gateway import server
from cellrace_gateway.app import make_app
from cellrace_gateway.transport import wire


class PlainWire:
    """Stands in for `Wire`, with a queue and a task for each socket's writes."""

    on_frame: Callable[[bytes, bool], None]

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive = receive
        self._send = send
        self._unsent: asyncio.Queue[bytes] = asyncio.Queue()

    async def receive(self) -> Message:
        while (message := await self._receive())["type"] == "websocket.receive":
            self.on_frame(message["bytes"], True)
        return message

    def write(self, payload: bytes, binary: bool) -> None:
        self._unsent.put_nowait(payload)

    async def keep_writing(self) -> None:
        while True:
            await self._send({"type": "websocket.send", "bytes": await self._unsent.get()})

    def free_soon(self) -> None:
        pass


def with_plain_wire(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await app(scope, receive, send)
            return
        plain = PlainWire(receive, send)
        scope["extensions"][wire.EXTENSION] = {"wire": plain}
        writing = asyncio.create_task(plain.keep_writing())
        try:
            await app(scope, plain.receive, send)
        finally:
            writing.cancel()
            await asyncio.gather(writing, return_exceptions=True)

    return wrapped


def plain_child(name: str, command: list[str], *rest: object) -> Child:
    """The supervisor's child, run through this module too."""
    command = [__spec__.name if word == "cellrace" else word for word in command]
    return Child(name, command, *rest)  # type: ignore[arg-type]


if __name__ == "__main__":
    with (
        mock.patch.object(serve, "Child", plain_child),
        mock.patch.object(server, "Wire", "websockets-sansio"),
        mock.patch.object(server, "make_app", lambda gateway: with_plain_wire(make_app(gateway))),
    ):
        main()
