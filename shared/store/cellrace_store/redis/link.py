"""A bare, pipelined connection to one Redis node, for the path of a move and for frequent calls.

It never retries: a caller that loses a link knows that the outcome is unknown.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, cast

import hiredis

from cellrace_store.errors import StoreUnavailable

Argument = str | bytes | int
Call = tuple[Argument, ...]

# Counting checks, rather than seconds, forgives a silence that was this process's own pause.
CHECK_INTERVAL = 0.5
SILENT_CHECKS = 4
REDIRECTIONS = ("MOVED ", "ASK ")
_PUSHED = (b"smessage", b"message")
_pack = cast(Callable[[Call], bytes], hiredis.pack_command)


class Link(asyncio.Protocol):
    _transport: asyncio.Transport
    _watchdog: asyncio.TimerHandle
    # After these errors, only a new link (to the right node, with its scripts loaded) can succeed.
    fatal_errors: tuple[str, ...] = ("NOSCRIPT", "READONLY", *REDIRECTIONS)

    def __init__(self, on_message: Callable[[bytes], None] | None = None) -> None:
        self._on_message = on_message
        self._loop = asyncio.get_running_loop()
        self._reader = hiredis.Reader(protocolError=StoreUnavailable, replyError=StoreUnavailable)
        self._awaited: deque[asyncio.Future[Any]] = deque()
        self._silent_checks = 0
        self.closed = asyncio.Event()

    def call(self, *call: Argument) -> asyncio.Future[Any]:
        return self.pipeline([call])[0]

    def pipeline(self, calls: list[Call]) -> list[asyncio.Future[Any]]:
        """Send the calls in one write. A reply that nobody awaits is dropped in silence."""
        if self.closed.is_set():
            raise StoreUnavailable("the link to Redis is closed")
        replies = [self._loop.create_future() for _ in calls]
        self._transport.write(b"".join(map(_pack, calls)))
        self._awaited += replies
        return replies

    def close(self, cause: str = "the link to Redis was closed") -> None:
        if self.closed.is_set():
            return
        self.closed.set()
        self._watchdog.cancel()
        self._transport.abort()
        while self._awaited:
            _fail(self._awaited.popleft(), StoreUnavailable(cause))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._watchdog = self._loop.call_later(CHECK_INTERVAL, self._check)

    def connection_lost(self, exc: Exception | None) -> None:
        self.close(f"the link to Redis broke: {exc or 'closed by the other end'}")

    def data_received(self, data: bytes) -> None:
        self._silent_checks = 0
        self._reader.feed(data)
        try:
            while (reply := self._reader.gets()) is not False:
                if self._on_message and type(reply) is list and reply[0] in _PUSHED:
                    self._on_message(reply[2])
                else:
                    self._settle(reply)
        except StoreUnavailable as error:
            self.close(str(error))

    def _settle(self, reply: object) -> None:
        if not self._awaited:
            # A cluster node ends subscriptions this way when their slot moves.
            raise StoreUnavailable("Redis sent a reply that nothing asked for")
        awaited = self._awaited.popleft()
        if isinstance(reply, StoreUnavailable):
            _fail(awaited, reply)
            if str(reply).startswith(self.fatal_errors):
                raise StoreUnavailable(str(reply))
        elif not awaited.done():
            awaited.set_result(reply)

    def _check(self) -> None:
        self._watchdog = self._loop.call_later(CHECK_INTERVAL, self._check)
        self._silent_checks = self._silent_checks + 1 if self._awaited else 0
        if self._silent_checks > SILENT_CHECKS:
            self.close(f"Redis did not answer in {CHECK_INTERVAL * SILENT_CHECKS:g} s")


def _fail(awaited: asyncio.Future[Any], error: StoreUnavailable) -> None:
    if not awaited.done():
        awaited.set_exception(error)
        awaited.exception()  # Marks it as seen, so that asyncio does not log it.
