"""A relay that notes what a client sends to a server.

A browser's own list would count what its cache answers, and miss the service worker's requests.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from time import perf_counter
from urllib.parse import urlsplit

from websockets.frames import Frame, Opcode
from websockets.protocol import SERVER, Protocol

REQUEST_HEAD = re.compile(rb"[A-Z]+ /\S* HTTP/1\.1\r\n.*?\r\n\r\n", re.DOTALL)


@dataclass
class Recording:
    """`url` is the relay's address. `requests` has the time and the head of each HTTP request."""

    url: str = ""
    requests: list[tuple[float, bytes]] = field(default_factory=list)
    messages: list[bytes] = field(default_factory=list)


@asynccontextmanager
async def recording(url: str) -> AsyncIterator[Recording]:
    server, found = urlsplit(url), Recording()

    async def pass_back(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError):
            while (data := await reader.read(65536)) and not writer.is_closing():
                writer.write(data)

    async def pass_on(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        socket = None
        with closing(writer), suppress(ConnectionError):
            while (data := await reader.read(65536)) and not writer.is_closing():
                if socket:
                    socket.receive_data(data)
                    frames = (each for each in socket.events_received() if isinstance(each, Frame))
                    found.messages += (bytes(f.data) for f in frames if f.opcode is Opcode.TEXT)
                else:
                    found.requests += ((perf_counter(), h) for h in REQUEST_HEAD.findall(data))
                    socket = Protocol(SERVER) if data.startswith(b"GET /ws ") else None
                writer.write(data)

    async def relay(from_page: asyncio.StreamReader, to_page: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection(server.hostname, server.port)
        await asyncio.gather(pass_on(from_page, to_server), pass_back(from_server, to_page))

    with closing(await asyncio.start_server(relay, "127.0.0.1", 0)) as listener:
        found.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        yield found
