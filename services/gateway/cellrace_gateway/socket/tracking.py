"""`track`: sends a GET route's answer whenever it has changed, so that no page has to poll."""

import asyncio
import logging
from functools import partial

import msgspec
from msgspec import structs
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match, Route
from starlette.types import Scope

from cellrace_gateway.api.calls import Call, Operation, problem_of
from cellrace_gateway.api.operations import OPERATIONS
from cellrace_gateway.gateway import Gateway, as_request_error
from cellrace_gateway.rooms.client import Client
from cellrace_protocol import messages, requests
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import (
    TRACKED_PATHS,
)
from cellrace_store.errors import StoreUnavailable

CHECK_SECONDS = 1.0
# With many tracked paths each is checked less often, so that moves keep their share of the CPU.
CHECKS_A_SECOND = 300

_ROUTES = [(Route(each.path, each.respond), each) for each in OPERATIONS if each.method == "GET"]

logger = logging.getLogger(__name__)


class Tracking:
    __slots__ = ("_client", "_gateway", "_scope", "_tasks")

    def __init__(self, gateway: Gateway, client: Client, scope: Scope) -> None:
        self._gateway = gateway
        self._client = client
        self._scope = scope
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def track(self, request: requests.Track) -> None:
        path = request.path
        self.untrack(path)
        operation, http = self._route(path)
        message = await self._answer(path, operation, http)
        if len(self._tasks) >= TRACKED_PATHS:
            raise RequestError("rate_limited", f"a connection tracks at most {TRACKED_PATHS} paths")
        self._client.send(structs.replace(message, ref=request.ref))
        self._tasks[path] = asyncio.create_task(self._keep(message, operation, http))
        self._gateway.tracked_paths += 1

    def untrack(self, path: str) -> None:
        if task := self._tasks.pop(path, None):
            task.cancel()
            self._gateway.tracked_paths -= 1

    def close(self) -> None:
        for path in list(self._tasks):
            self.untrack(path)

    async def _keep(self, last: messages.Tracked, operation: Operation, http: Request) -> None:
        while True:
            await asyncio.sleep(max(CHECK_SECONDS, self._gateway.tracked_paths / CHECKS_A_SECOND))
            try:
                message = await self._answer(last.path, operation, http)
            except Exception:
                logger.exception("A tracked %s failed", operation.path)
                return
            if message != last:
                self._client.send(last := message)

    def _route(self, path: str) -> tuple[Operation, Request]:
        route, _, query = path.partition("?")
        scope = {name: self._scope.get(name) for name in ("app", "client")}
        token = self._client.token
        headers = [(b"authorization", f"Bearer {token}".encode())] if token else []
        scope |= {"type": "http", "method": "GET", "path": route, "headers": headers}
        scope["query_string"] = query.encode(errors="replace")
        for candidate, operation in _ROUTES:
            match, found = candidate.matches(scope)
            if match == Match.FULL:
                return operation, Request(scope | dict(found))
        raise RequestError("not_found", "there is no such route")

    async def _answer(self, path: str, operation: Operation, http: Request) -> messages.Tracked:
        person = None if operation.token == "unused" else self._client.person
        try:
            if operation.token == "required" and person is None:
                raise RequestError("unauthorized", "this needs a player's token")
            work = partial(_called, operation, Call(http, b"", person))
            # All who have no player here get the same answer, which is worked out once.
            body = await (
                work()
                if person
                else self._gateway.recent.get(("track", path), CHECK_SECONDS / 2, work)
            )
        except (RequestError, StoreUnavailable) as error:
            return messages.Tracked(path, *problem_of(as_request_error(error)))
        return messages.Tracked(path, operation.status, body)


async def _called(operation: Operation, call: Call) -> object:
    answer = await operation.handler(call)
    if isinstance(answer, Response | msgspec.Raw):
        raise RequestError("bad_message", "this answer is a file: get it over HTTP")
    return answer
