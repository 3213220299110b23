"""A WebSocket whose frames skip ASGI's queue and task in both directions.

It leans on uvicorn's insides, and its tests fail when they change. It also frees
the socket of a client that has stopped reading, which ASGI cannot do.
"""

import struct
from collections.abc import Callable
from functools import partial
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request
from websockets.protocol import OPEN

from cellrace_gateway.metrics import DROPPED
from cellrace_gateway.transport.intake import Intake
from cellrace_protocol.limits import FRAME_BYTES, UNSENT_BYTES

EXTENSION = "cellrace.wire"
LINGER_SECONDS = 10.0
PING_SECONDS = 20.0
NOT_UTF8, TOO_BIG, TOO_SLOW = 1007, 1009, 1013

_SHORT, _MEDIUM, _LONG = struct.Struct("!BB"), struct.Struct("!BBH"), struct.Struct("!BBQ")
_BINARY, _TEXT, _MASKED = 0x82, 0x81, 0x80


class Wire(WebSocketsSansIOProtocol):
    """The endpoint finds it in `scope["extensions"][EXTENSION]["wire"]`."""

    on_frame: Callable[[bytes, bool], None] | None = None
    # Where this is set, the socket's data counts towards that address's share of each turn.
    intake: tuple[Intake, str] | None = None
    # True while the library's parser holds no part of a frame, so that a frame may go past it.
    _is_between_frames = False

    # The size of the last frame of `write_whole`, while some of it may be unsent.
    _excused_bytes = 0
    _no_ping_until = 0.0

    @property
    def unsent_bytes(self) -> int:
        return 0 if self.disconnected else self.transport.get_write_buffer_size()

    def write_whole(self, payload: bytes, binary: bool) -> None:
        """Write a frame that does not count towards what a client may leave unread."""
        self._excused_bytes = len(payload)
        self.write(payload, binary)

    def write(self, payload: bytes, binary: bool) -> None:
        transport = self.transport
        if self.close_sent or transport.is_closing():
            return
        first, size = _BINARY if binary else _TEXT, len(payload)
        if size < 126:
            transport.write(_SHORT.pack(first, size) + payload)
        elif size < 65536:
            transport.write(_MEDIUM.pack(first, 126, size) + payload)
        else:
            transport.write(_LONG.pack(first, 127, size) + payload)
        self._drop_if_behind()

    def drop(self, code: int, reason: str) -> None:
        if not self.close_sent and not self.transport.is_closing() and self.conn.state is OPEN:
            DROPPED.labels(code).inc()
            self.conn.send_close(code, reason)
            self._hang_up(code)

    def postpone_ping(self, seconds: float) -> None:
        """The client has just shown that it is there, so it need not be asked for this long."""
        self._no_ping_until = self.loop.time() + seconds

    def send_keepalive_ping(self) -> None:
        if (early := self._no_ping_until - self.loop.time()) > 0:
            self.ping_timer = self.loop.call_later(early, self.send_keepalive_ping)
        else:
            super().send_keepalive_ping()

    def free_soon(self) -> None:
        """Closing a transport waits for unsent data, which a client may never take."""
        if self.close_timer is None and not self.disconnected:
            self.close_timer = self.loop.call_later(LINGER_SECONDS, self.transport.abort)

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            extensions: dict[str, Any] = self.scope["extensions"]
            extensions[EXTENSION] = {"wire": self}
            self._is_between_frames = True

    def data_received(self, data: bytes) -> None:
        if self.intake is None or self.intake[0].take(self.intake[1], len(data)):
            self._take(data)
        else:
            self.transport.pause_reading()
            self.intake[0].defer(self.intake[1], len(data), partial(self._take_deferred, data))

    def _take_deferred(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.resume_reading()
            self._take(data)

    def _take(self, data: bytes) -> None:
        """Take whole, plain messages here. The library gets all else, and judges it."""
        at, size = 0, len(data)
        while at < size:
            start, end = _payload_of(data, at) if self._is_between_frames else (0, size + 1)
            if end > size:
                self._is_between_frames = False
                self._parse(data[at:])
            elif (
                (data[at] == _BINARY or data[at] == _TEXT)
                and end - start <= FRAME_BYTES
                and self.on_frame is not None
                and self.conn.state is OPEN
                and not self.frames
            ):
                payload = apply_mask(data[start:end], data[start - 4 : start])
                self._deliver(payload, data[at] == _BINARY)
            else:
                self._parse(data[at:end])
            at = end

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # The parser and the connection hold each other, which only a full collection would free.
        self.conn.parser.close()

    def handle_cont(self, event: Frame) -> None:
        # The library bounds a message's bytes, and an empty fragment has none.
        if len(self.frames) < FRAME_BYTES:
            super().handle_cont(event)
        else:
            self.drop(TOO_BIG, "a message has too many fragments")

    def send_receive_event_to_app(self) -> None:
        frames, self.frames = self.frames, []
        self._deliver(b"".join(frames), self.curr_msg_data_type == "bytes")

    def handle_ping(self) -> None:
        super().handle_ping()
        self._drop_if_behind()

    def handle_parser_exception(self) -> None:
        # Reading on, rather than closing, keeps a reset from overtaking the close frame.
        code = self.conn.close_sent.code if self.conn.close_sent else 1002
        DROPPED.labels(int(code)).inc()
        self._hang_up(code)
        self.transport.write_eof()

    def keepalive_timeout(self) -> None:
        super().keepalive_timeout()
        self.free_soon()

    def _deliver(self, payload: bytes, binary: bool) -> None:
        if not binary:
            try:
                payload.decode()
            except UnicodeDecodeError:
                self.drop(NOT_UTF8, "a text message must be UTF-8")
                return
        if self.on_frame is not None and not self.close_sent:
            self.on_frame(payload, binary)

    def _parse(self, data: bytes) -> None:
        if self.conn.parser_exc is None and not self.disconnected:
            super().data_received(data)

    def _drop_if_behind(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        if not unsent:
            self._excused_bytes = 0
        elif unsent > UNSENT_BYTES + self._excused_bytes:
            self.drop(TOO_SLOW, "too much data is waiting for you to read it")

    def _hang_up(self, code: int) -> None:
        self.transport.write(b"".join(self.conn.data_to_send()))
        self.close_sent = True
        self.queue.put_nowait({"type": "websocket.disconnect", "code": code, "reason": ""})
        self.free_soon()


def _payload_of(data: bytes, at: int) -> tuple[int, int]:
    """Its start and end, for the frame at `at`. For an odd or partial frame, an end past `data`."""
    size = data[at + 1] - _MASKED if at + 1 < len(data) else -1
    if 0 <= size < 126:
        return at + 6, at + 6 + size
    if size == 126:
        return at + 8, at + 8 + int.from_bytes(data[at + 2 : at + 4])
    return at, len(data) + 1
