"""WebSocket and HTTP clients that cost far less CPU than the servers they load."""

import asyncio
import base64
import json
import os
import ssl
import struct
from collections.abc import Callable
from functools import cache
from typing import Any, Self, cast
from urllib.parse import urlsplit

from websockets.speedups import apply_mask

TEXT, _BINARY, _CLOSE, _PING, _PONG = 0x81, 0x82, 0x88, 0x89, 0x8A
_MASKED = 0x80


# Making a context reads every certificate, so it is done once.
tls = cache(ssl.create_default_context)


class Socket(asyncio.Protocol):
    """Takes unfragmented frames only, which is what all the measured servers send."""

    _transport: asyncio.Transport
    _is_made = False

    def __init__(self, on_frame: Callable[[bytes], None], on_loss: Callable[[], None]) -> None:
        self._on_frame = on_frame
        self._on_loss = on_loss
        self._mask = os.urandom(4)
        self._unread = b""
        self._upgrade: asyncio.Future[bytes] | None = asyncio.get_running_loop().create_future()

    async def open(
        self, url: str, path: str, subprotocol: str | None = None, source: str | None = None
    ) -> Self:
        """`source` is the local address to connect from."""
        address, upgrade = urlsplit(url), self._upgrade
        assert upgrade is not None
        loop = asyncio.get_running_loop()
        await loop.create_connection(
            lambda: self,
            address.hostname or "",
            address.port or (443 if address.scheme == "https" else 80),
            ssl=tls() if address.scheme == "https" else None,
            local_addr=(source, 0) if source else None,
        )
        lines = [
            f"GET {path} HTTP/1.1",
            f"Host: {address.netloc}",
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Version: 13",
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}",
            *([f"Sec-WebSocket-Protocol: {subprotocol}"] if subprotocol else []),
        ]
        self._transport.write("\r\n".join([*lines, "", ""]).encode())
        head = await upgrade
        if not head.startswith(b"HTTP/1.1 101"):
            raise ConnectionError(f"the server refused the WebSocket: {head[:80]!r}")
        return self

    def send(self, payload: bytes, kind: int = _BINARY, times: int = 1) -> None:
        if len(payload) < 126:
            head = bytes((kind, _MASKED | len(payload)))
        else:
            head = struct.pack("!BBH", kind, _MASKED | 126, len(payload))
        if not self._transport.is_closing():
            self._transport.write(times * (head + self._mask + apply_mask(payload, self._mask)))

    def stop_reading(self) -> None:
        self._transport.pause_reading()

    def close(self) -> None:
        self._on_loss = lambda: None
        if self._is_made:
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._is_made = True

    def connection_lost(self, exc: Exception | None) -> None:
        if self._upgrade and not self._upgrade.done():
            self._upgrade.set_result(b"")
        self._on_loss()

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if self._upgrade:
            head, is_whole, rest = data.partition(b"\r\n\r\n")
            if not is_whole:
                self._unread = data
                return
            if not self._upgrade.cancelled():
                self._upgrade.set_result(head)
            self._upgrade, data = None, rest
        at = 0
        while len(data) - at >= 2:
            kind, size, start = data[at], data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > len(data):
                break
            at = start + size
            if kind in (_BINARY, TEXT):
                self._on_frame(data[start:at])
            elif kind == _PING:
                self.send(data[start:at], _PONG)
            elif kind == _CLOSE:
                self._transport.abort()
        self._unread = data[at:]


async def fetch(url: str, path: str, body: object = None, token: str | None = None) -> bytes:
    """GET, or with a body POST as JSON. HTTP/1.0 keeps the answer from coming in chunks."""
    address = urlsplit(url)
    method, content = ("GET", "") if body is None else ("POST", json.dumps(body))
    authorization = f"Authorization: Bearer {token}\r\n" if token else ""
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    try:
        writer.write(
            f"{method} {path} HTTP/1.0\r\nHost: {address.netloc}\r\n{authorization}"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n"
            f"\r\n{content}".encode()
        )
        head, _, answer = (await reader.read()).partition(b"\r\n\r\n")
    finally:
        writer.close()
    if not head.startswith(b"HTTP/1.1 2"):
        raise ConnectionError(f"{method} {path} failed: {head[:40]!r} {answer[:200]!r}")
    return answer


async def fetch_json(url: str, path: str, body: object = None, token: str | None = None) -> Any:
    return json.loads(await fetch(url, path, body, token))
