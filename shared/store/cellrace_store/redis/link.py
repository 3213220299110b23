"""A bare, pipelined connection to one Redis node.

It never retries: a caller that loses a link knows that the outcome is unknown.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, cast

import hiredis

from cellrace_store.errors import StoreUnavailable

Argument = str | bytes | int
Call = tuple[Argument, ...]
# It gets Redis's reply, or a `StoreUnavailable`.
OnReply = Callable[[Any], None]
# It gets a channel, and a message on it.
OnMessage = Callable[[bytes, Any], None]

# Counting checks, rather than seconds, forgives a silence that was this process's own pause.
CHECK_INTERVAL = 0.5
SILENT_CHECKS = 4
DISK_FAULT = "cannot write to its disk, which may be full"
_PUSHED = (b"smessage", b"message")
_pack = cast(Callable[[Call], bytes], hiredis.pack_command)


class Link(asyncio.Protocol):
    """It takes calls from the start, and holds them until `open` has connected it."""

    def __init__(
        self, on_message: OnMessage | None = None, on_trouble: Callable[[], None] = lambda: None
    ) -> None:
        """`on_trouble` hears that the node has broken the link, or is slow to answer."""
        self.is_closed, self.cause = False, ""
        # The digests of the scripts that the node has been sent on this link.
        self.scripts: set[str] = set()
        self._on_message = on_message
        self._on_trouble = on_trouble
        self._loop = asyncio.get_running_loop()
        self._reader = hiredis.Reader(protocolError=StoreUnavailable, replyError=_refusal)
        self._transport: asyncio.Transport | None = None
        self._is_open = False
        self._unsent: list[bytes] = []
        self._awaited: deque[OnReply] = deque()
        self._silent_checks = 0
        self._watchdog = self._loop.call_later(CHECK_INTERVAL, self._check)

    async def open(self, connect: Callable[[], Awaitable[None]], greeting: Sequence[Call]) -> None:
        try:
            await connect()
            for call in greeting:
                if self._transport is not None and not self.is_closed:
                    reply = self._loop.create_future()
                    self._awaited.appendleft(partial(settle, reply))
                    self._transport.write(_pack(call))
                    await reply
        except OSError as error:
            self._break(f"cannot connect to Redis: {error}")
        except StoreUnavailable as error:
            self._break(str(error))
        self._is_open = True
        self._flush()

    def send(self, call: Call, on_reply: OnReply) -> None:
        """The calls of one turn of the loop go in one write, and so share an fsync."""
        if self.is_closed:
            self._loop.call_soon(on_reply, StoreUnavailable(self.cause))
            return
        data = _pack(call)
        if self._is_open and not self._unsent:
            self._loop.call_soon(self._flush)
        self._unsent.append(data)
        self._awaited.append(on_reply)

    def call(self, *call: Argument) -> asyncio.Future[Any]:
        """A reply that nobody awaits is dropped in silence."""
        reply = self._loop.create_future()
        self.send(call, partial(settle, reply))
        return reply

    async def many(self, calls: Sequence[Call]) -> list[Any]:
        return await gather_replies(self.send, calls)

    def close(self, cause: str = "the link to Redis was closed") -> None:
        if self.is_closed:
            return
        self.is_closed, self.cause = True, cause
        self._watchdog.cancel()
        if self._transport is not None:
            self._transport.abort()
        while self._awaited:
            self._loop.call_soon(self._awaited.popleft(), StoreUnavailable(cause))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self.is_closed:
            self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._break(f"the link to Redis broke: {exc or 'closed by the other end'}")

    def data_received(self, data: bytes) -> None:
        self._silent_checks = 0
        self._reader.feed(data)
        try:
            while (reply := self._reader.gets()) is not False:
                if self._on_message and type(reply) is list and reply[0] in _PUSHED:
                    self._on_message(reply[1], reply[2])
                elif self._awaited:
                    self._awaited.popleft()(reply)
                else:
                    # A cluster node ends subscriptions this way when their slot moves.
                    raise StoreUnavailable("Redis sent a reply that nothing asked for")
        except StoreUnavailable as error:
            self._break(str(error))

    def _flush(self) -> None:
        unsent, self._unsent = self._unsent, []
        if self._transport is not None and not self._transport.is_closing():
            self._transport.write(b"".join(unsent))

    def _break(self, cause: str) -> None:
        if not self.is_closed:
            self.close(cause)
            self._on_trouble()

    def _check(self) -> None:
        self._watchdog = self._loop.call_later(CHECK_INTERVAL, self._check)
        self._silent_checks = self._silent_checks + 1 if self._awaited else 0
        if self._silent_checks > SILENT_CHECKS:
            self.close(f"Redis did not answer in {CHECK_INTERVAL * SILENT_CHECKS:g} s")
        if self._silent_checks > 1:
            self._on_trouble()


def _refusal(text: str) -> StoreUnavailable:
    if "MISCONF" in text:
        text = f"Redis {DISK_FAULT}: {text.partition('. ')[0]}"
    return StoreUnavailable(text)


def settle(awaited: asyncio.Future[Any], reply: object) -> None:
    if awaited.done():
        return
    if type(reply) is StoreUnavailable:
        awaited.set_exception(reply)
        awaited.exception()  # Marks it as seen, so that asyncio does not log it.
    else:
        awaited.set_result(reply)


async def gather_replies(send: Callable[[Call, OnReply], None], calls: Sequence[Call]) -> list[Any]:
    """Send all the calls, wait for all their replies, and raise the first that is an error."""
    replies: dict[int, Any] = {}
    answered = asyncio.get_running_loop().create_future()

    def take(index: int, reply: object) -> None:
        replies[index] = reply
        if len(replies) == len(calls):
            errors = (each for each in replies.values() if type(each) is StoreUnavailable)
            settle(answered, next(errors, None))

    for index, call in enumerate(calls):
        send(call, partial(take, index))
    if calls:
        await answered
    return [replies[index] for index in range(len(calls))]
