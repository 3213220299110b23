"""The WebSocket: kept open, with each request sent again until it has a real answer."""

import asyncio
import itertools
import random
from collections.abc import Callable, Mapping
from contextlib import suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from cellrace_client.sign_in import proxy_error
from cellrace_protocol import messages, requests
from cellrace_protocol.codecs import MSGPACK
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import ANSWER_SECONDS, RESEND_SECONDS
from cellrace_protocol.messages import Message
from cellrace_protocol.requests import Request

FIRST_PAUSE = 0.05
PAUSE_GROWTH = 1.5
LONGEST_PAUSE = 2.0
RETRY_PAUSE = 0.2
HEARTBEAT_SECONDS = 10.0

_BROKEN = (OSError, TimeoutError, WebSocketException)


def error_of(answer: messages.Error | messages.Refused) -> RequestError:
    if isinstance(answer, messages.Refused):
        return RequestError(answer.code, answer.message)
    return RequestError(answer.code, answer.message, answer.reason or None, answer.values or None)


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        """Follow a redirect to another socket. Any other refusal by a proxy ends the run."""
        if not isinstance(exc, InvalidStatus):
            return exc
        if exc.response.headers.get("Location", "").startswith(("ws://", "wss://")):
            return super().process_redirect(exc)
        return proxy_error(exc.response.status_code, exc.response.headers) or exc


class Channel:
    def __init__(
        self,
        url: str,
        token: str | None,
        patience: float,
        on_message: Callable[[Message], None],
        on_reconnect: Callable[[], None],
        headers: Mapping[str, str],
    ) -> None:
        self.welcome: asyncio.Future[messages.Welcome] = asyncio.Future()
        self._url = url
        self._headers = headers
        self._token = token
        self._patience = patience
        self._on_message = on_message
        self._on_reconnect = on_reconnect
        self._socket: ClientConnection | None = None
        self._refusal: messages.Error | None = None
        self._refs = itertools.count(1)
        self._unanswered: dict[object, tuple[Request, asyncio.Future[Message]]] = {}

    async def run(self) -> None:
        """Stay connected until cancelled. It raises only where the server or its proxy refuses."""
        pause = FIRST_PAUSE
        while True:
            with suppress(*_BROKEN):
                async with _Connect(
                    self._url,
                    additional_headers=self._headers,
                    subprotocols=[Subprotocol(MSGPACK.subprotocol)],
                    compression=None,
                    ping_interval=HEARTBEAT_SECONDS,
                    ping_timeout=HEARTBEAT_SECONDS,
                    close_timeout=1,
                ) as socket:
                    if await self._greet(socket):
                        pause = FIRST_PAUSE
                        await self._listen(socket)
            await asyncio.sleep(pause * random.uniform(0.5, 1.5))
            pause = min(PAUSE_GROWTH * pause, LONGEST_PAUSE)

    async def send(self, request: Request) -> None:
        """Send once, if there is a connection."""
        # With no `ref`, its failure would be taken for that of a waiting `match`.
        request.ref = request.ref or next(self._refs)
        if self._socket is not None:
            with suppress(*_BROKEN):
                await self._socket.send(MSGPACK.encode(request))

    async def ask(self, request: Request) -> Message:
        """Return the answer, or raise `RequestError` for an `error` or when patience ends."""
        request.ref = next(self._refs)
        is_play = isinstance(request, requests.Play)
        cause = "the server did not answer"
        try:
            async with asyncio.timeout(self._patience):
                while True:
                    answered: asyncio.Future[Message] = asyncio.Future()
                    self._unanswered[request.ref] = (request, answered)
                    if self._refusal is not None:
                        answered.set_result(self._refusal)
                    while not answered.done():
                        await self.send(request)
                        wait = RESEND_SECONDS if is_play else ANSWER_SECONDS + RESEND_SECONDS
                        await asyncio.wait([answered], timeout=wait)
                    answer = answered.result()
                    if not isinstance(answer, messages.Error | messages.Refused):
                        return answer
                    if answer.code != "unavailable" and not (
                        is_play and answer.code == "rate_limited"
                    ):
                        raise error_of(answer)
                    cause = answer.message
                    await asyncio.sleep(RETRY_PAUSE)
        except TimeoutError:
            raise RequestError(
                "unavailable", f"gave up after {self._patience:g} s: {cause}"
            ) from None
        finally:
            self._unanswered.pop(request.ref, None)

    async def _greet(self, socket: ClientConnection) -> bool:
        await socket.send(MSGPACK.encode(requests.Hello(self._token)))
        async with asyncio.timeout(2 * ANSWER_SECONDS):
            answer = MSGPACK.decode_messages(await socket.recv(decode=False))[0]
        if isinstance(answer, messages.Error) and answer.code == "unauthorized":
            self._refusal = answer
            for _, answered in self._unanswered.values():
                if not answered.done():
                    answered.set_result(answer)
            raise error_of(answer)
        if isinstance(answer, messages.Welcome) and not self.welcome.done():
            self.welcome.set_result(answer)
        return isinstance(answer, messages.Welcome)

    async def _listen(self, socket: ClientConnection) -> None:
        self._socket = socket
        try:
            self._on_reconnect()
            for request, _ in list(self._unanswered.values()):
                await self.send(request)
            while True:
                for message in MSGPACK.decode_messages(await socket.recv(decode=False)):
                    self._on_message(message)
                    _, answered = self._unanswered.get(message.ref, (None, None))
                    if answered is not None and not answered.done():
                        answered.set_result(message)
        finally:
            self._socket = None
