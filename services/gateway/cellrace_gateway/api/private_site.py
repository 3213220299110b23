"""Lets only signed-in colleagues into a private site."""

import logging
import time

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from cellrace_gateway.access.sign_in import COLLEAGUE, read_colleague
from cellrace_gateway.api.calls import refusal
from cellrace_protocol.errors import RequestError

OPEN_PATHS = ("/healthz", "/readyz")
LOG_SECONDS = 60

logger = logging.getLogger(__name__)


class PrivateSite:
    def __init__(self, app: ASGIApp, header: str) -> None:
        self._app = app
        self._header = header
        self._next_log = 0.0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["path"] not in OPEN_PATHS:
            try:
                scope[COLLEAGUE] = read_colleague(HTTPConnection(scope), self._header)
            except RequestError as error:
                self._log(error)
                answer = refusal(error) if scope["type"] == "http" else WebSocketClose()
        await answer(scope, receive, send)

    def _log(self, error: RequestError) -> None:
        if time.monotonic() >= self._next_log:
            self._next_log = time.monotonic() + LOG_SECONDS
            logger.warning("A request was refused: %s", error.message)
