"""What uvicorn's HTTP connection lacks: bounds on a request's head and time, and two upgrades.

Like `wire`, it leans on uvicorn's insides; tests/reliability/test_limits.py fails when they change.
"""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

HEAD_BYTES = 64 * 1024
HEAD_SECONDS = 10.0
# From a request's head until the client has taken the whole answer.
EXCHANGE_SECONDS = 120.0
# The WebSocket library has tighter bounds on a head, which another site's cookies can pass.
HANDSHAKE_HEADERS = (
    b"host",
    b"connection",
    b"upgrade",
    b"origin",
    b"sec-websocket-",
    b"x-forwarded-",
)


class BoundedHttp(HttpToolsProtocol):
    _timer: asyncio.TimerHandle | None = None
    _ends_at = 0.0
    _head_bytes = 0
    handshake_headers: tuple[bytes, ...] = HANDSHAKE_HEADERS
    # The head of a request whose upgrade is declined, to be parsed again without it.
    _plain_head: bytes | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._allow(HEAD_SECONDS)

    def connection_lost(self, exc: Exception | None) -> None:
        self._allow(None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        self._unset_keepalive_if_required()
        while data:
            data = self._parse(data)
        if self._head_bytes > HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"A request's head has at most {HEAD_BYTES // 1024} KiB.")

    def on_message_begin(self) -> None:
        self._allow(HEAD_SECONDS)
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        self._allow(EXCHANGE_SECONDS)
        if not self.parser.should_upgrade() or self._should_upgrade():
            super().on_headers_complete()
        elif self.parser.get_method() == b"CONNECT":
            raise ValueError("a gateway is no proxy")
        else:
            self._plain_head = self._head_without_upgrade()

    def on_message_complete(self) -> None:
        if self._plain_head is None:
            super().on_message_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def handle_websocket_upgrade(self) -> None:
        self._allow(None)
        kept = self.handshake_headers
        self.headers[:] = (each for each in self.headers if each[0].startswith(kept))
        super().handle_websocket_upgrade()
        # uvicorn drops the parser when a connection is lost, which this one now never hears of.
        del self.parser

    def _parse(self, data: bytes) -> bytes:
        """Return what is to be parsed next.

        The parser takes whatever follows an upgrade's head for another protocol, so the body of a
        request that offers h2c, as Java's client does, would be lost.
        """
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        except httptools.HttpParserUpgrade as stop:
            head, self._plain_head = self._plain_head, None
            if head is None:
                self.handle_websocket_upgrade()
            else:
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
                return head + data[int(stop.args[0]) :]
        return b""

    def _head_without_upgrade(self) -> bytes:
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += (b"%s: %s" % header for header in self.headers if header[0] != b"upgrade")
        return b"\r\n".join([*lines, b"", b""])

    def _allow(self, seconds: float | None) -> None:
        """One timer serves all of a connection's requests, since a new one for each is dear."""
        if seconds is not None:
            self._ends_at = self.loop.time() + seconds
            self._timer = self._timer or self.loop.call_later(HEAD_SECONDS, self._check_time)
        elif self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _check_time(self) -> None:
        """Nothing is allowed less time than a head, so no end can fall between two checks."""
        if (left := self._ends_at - self.loop.time()) > 0:
            self._timer = self.loop.call_later(min(left, HEAD_SECONDS), self._check_time)
        else:
            self.transport.abort()
