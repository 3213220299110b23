"""A browser's HTTP connections to one server. A general client would cost more than the server."""

import asyncio
from contextlib import suppress
from typing import cast
from urllib.parse import urlsplit

import httptools

from loadtests.bench.sockets import tls

# Browsers open this many connections to one server.
AT_ONCE = 6
# A phone's Chromium sends these with every request, and the server has to parse them.
BROWSER_HEADERS = (
    "Connection: keep-alive\r\n"
    'sec-ch-ua: "Not:A-Brand";v="8", "Chromium";v="156"\r\n'
    'sec-ch-ua-mobile: ?1\r\nsec-ch-ua-platform: "Android"\r\n'
    "User-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/156.0.0.0 Mobile Safari/537.36\r\n"
    "Accept: */*\r\nAccept-Language: en-GB\r\n"
    "Sec-Fetch-Site: same-origin\r\nSec-Fetch-Mode: cors\r\nSec-Fetch-Dest: empty\r\n"
)


class _Connection(asyncio.Protocol):
    transport: asyncio.Transport
    answer: asyncio.Future[tuple[int, bytes]] | None = None

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._body: list[bytes] = []

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self.answer and not self.answer.done():
            self.answer.set_exception(ConnectionResetError("the server closed the connection"))

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, body: bytes) -> None:
        self._body.append(body)

    def on_message_complete(self) -> None:
        body, self._body = b"".join(self._body), []
        if self.answer and not self.answer.done():
            self.answer.set_result((self._parser.get_status_code(), body))


class Connections:
    def __init__(self, url: str) -> None:
        self._address = urlsplit(url)
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._idle: list[_Connection] = []

    async def request(
        self, method: str, path: str, headers: str = "", body: bytes = b""
    ) -> tuple[int, bytes]:
        """Return the status and the body. Each of the `headers` ends its own line."""
        if method != "GET":
            headers += f"Content-Length: {len(body)}\r\n"
        head = f"{method} {path} HTTP/1.1\r\nHost: {self._address.netloc}\r\n"
        request = f"{head}{BROWSER_HEADERS}{headers}\r\n".encode() + body
        async with self._turns:
            while self._idle:
                # As a browser does, try again where the server has just closed an idle connection.
                if not (connection := self._idle.pop()).transport.is_closing():
                    with suppress(ConnectionResetError):
                        return await self._exchange(connection, request)
            return await self._exchange(await self._open(), request)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().transport.close()

    async def _open(self) -> _Connection:
        address, is_secure = self._address, self._address.scheme == "https"
        _, connection = await asyncio.get_running_loop().create_connection(
            _Connection,
            address.hostname or "",
            address.port or (443 if is_secure else 80),
            ssl=tls() if is_secure else None,
        )
        return connection

    async def _exchange(self, connection: _Connection, request: bytes) -> tuple[int, bytes]:
        connection.answer = asyncio.get_running_loop().create_future()
        connection.transport.write(request)
        try:
            answer = await connection.answer
        except BaseException:
            connection.transport.abort()
            raise
        self._idle.append(connection)
        return answer
