"""What every JSON route shares: its declaration, its input, and how its failures are worded."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import msgspec
from starlette.datastructures import QueryParams
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from cellrace_gateway.access import addresses
from cellrace_gateway.access.sign_in import colleague_of, token_of
from cellrace_gateway.access.visibility import Viewer
from cellrace_gateway.api.sending import InParts, while_connected
from cellrace_gateway.gateway import Gateway, as_request_error
from cellrace_gateway.metrics import REFUSALS
from cellrace_gateway.rooms.unsent import LARGE_BYTES
from cellrace_protocol.bodies.problem import Problem
from cellrace_protocol.codecs import UNREADABLE
from cellrace_protocol.errors import RequestError
from cellrace_protocol.headers import TOKEN_HEADER
from cellrace_protocol.limits import BODY_BYTES
from cellrace_store import topics
from cellrace_store.errors import StoreUnavailable
from cellrace_store.schema.commands import Person
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.store import Store

BODY_SECONDS = 20.0
# Nobody announces a move, so an answer that shows a running room is worked out this often.
RUNNING_ROOM_SECONDS = 1.0
PAGE = ("offset", "limit")
STATUSES = {
    "bad_message": 400,
    "unauthorized": 401,
    "daily_deal": 403,
    "forbidden": 403,
    "not_host": 403,
    "no_such_room": 404,
    "not_found": 404,
    "too_large": 413,
    "bad_solution": 422,
    "rate_limited": 429,
    "unavailable": 503,
}
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

Body = TypeVar("Body")
Handler = TypeVar("Handler", bound=Callable[["Call"], Awaitable[Any]])


class Call:
    def __init__(self, request: Request, data: bytes, person: Person | None, address: str) -> None:
        self.gateway: Gateway = request.app.state.gateway
        self.store: Store = self.gateway.store
        self.request = request
        self.path: dict[str, str] = request.path_params
        self.data = data
        self.caller = person
        self.address = address

    @property
    def query(self) -> QueryParams:
        return self.request.query_params

    @property
    def person(self) -> Person:
        assert self.caller is not None, "the operation must require a token"
        return self.caller

    @property
    def player(self) -> str | None:
        return self.caller.id if self.caller else None

    async def viewer(self) -> Viewer:
        return await self.gateway.viewers.settle(self.player)

    async def room(self, full: bool = False) -> tuple[Snapshot, Viewer]:
        """The room that the path names, and the caller as its viewer."""
        room, viewer = await self.gateway.viewers.look(self.player, self.path["room"], full)
        if room.phase != "ended":
            topics.recheck_in(RUNNING_ROOM_SECONDS)
        return room, viewer

    async def spend(self, allowance: addresses.Allowance) -> None:
        await self.gateway.addresses.spend(self.address, allowance)

    def body(self, shape: type[Body]) -> Body:
        try:
            return msgspec.json.decode(self.data or b"{}", type=shape)
        except UNREADABLE as error:
            raise RequestError("bad_message", f"the body is wrong: {str(error)[:200]}") from None

    def page(self) -> tuple[int, int]:
        offset = whole_number("offset", self.query.get("offset") or "0", 0, 10**9)
        return offset, whole_number("limit", self.query.get("limit") or "50", 1, 200)


@dataclass(frozen=True)
class Operation:
    """A route. The handler's docstring and return type complete its description in OpenAPI.

    One that `only_looks` changes nothing, so it is dropped if its client goes. A `heavy` one also
    waits in the queue of heavy work.
    """

    method: str
    path: str
    handler: Callable[[Call], Awaitable[Any]]
    token: Literal["required", "optional", "unused"]
    status: int
    body: type | None
    query: tuple[str, ...]
    heavy: bool
    only_looks: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A request keeps its places in the queues until its client has taken the answer.
        async with AsyncExitStack() as held:
            try:
                response = await self._respond(Request(scope, receive), held)
            except (RequestError, StoreUnavailable) as error:
                response = refusal(as_request_error(error))
                # After a 401, a browser forgets the password that it has been giving a proxy.
                if response.status_code == 401 and TOKEN_HEADER in Request(scope).headers:
                    response.status_code = 403
            await response(scope, receive, send)

    async def _respond(self, request: Request, held: AsyncExitStack) -> Response:
        gateway: Gateway = request.app.state.gateway
        address, data = addresses.address_of(request), b""
        if self.method != "GET":
            async with gateway.changing.admit(address):
                data = await _read_body(request)
        gate, allowance = gateway.changing, addresses.WRITES
        if self.only_looks:
            gate, allowance = gateway.heavy if self.heavy else gateway.looking, addresses.READS
            await held.enter_async_context(while_connected(request.receive))
        await held.enter_async_context(gate.admit(address))
        await gateway.addresses.spend(address, allowance)
        call = Call(request, data, await self._caller(gateway, request), address)
        if self.heavy:
            await call.spend(addresses.HEAVY_REQUESTS)
        response = self._response_of(await self.handler(call))
        if (size := len(response.body)) <= LARGE_BYTES or isinstance(response, InParts):
            return response
        if gateway.unsent.hold(address, size):
            held.callback(gateway.unsent.release, address, size)
        elif self.only_looks:
            raise RequestError("unavailable", "too many large answers are being sent: try again")
        return InParts(response)

    def _response_of(self, answer: object) -> Response:
        if isinstance(answer, Response):
            return answer
        if answer is None:
            return Response(status_code=self.status, headers=HEADERS)
        return Response(msgspec.json.encode(answer), self.status, HEADERS, "application/json")

    async def _caller(self, gateway: Gateway, request: Request) -> Person | None:
        token = token_of(request)
        if self.token == "unused" or (token is None and self.token == "optional"):
            return None
        return await gateway.identify(token, colleague_of(request))


@dataclass
class Api:
    operations: list[Operation] = field(default_factory=list)

    def __call__(
        self,
        route: str,
        token: Literal["required", "optional", "unused"] = "unused",
        status: int = 200,
        body: type | None = None,
        query: tuple[str, ...] = (),
        heavy: bool = False,
        only_looks: bool = False,
    ) -> Callable[[Handler], Handler]:
        def declare(handler: Handler) -> Handler:
            method, path = route.split()
            looks = only_looks or method == "GET"
            self.operations.append(
                Operation(method, path, handler, token, status, body, query, heavy, looks)
            )
            return handler

        return declare


def problem(code: str, message: str, status: int | None = None) -> Response:
    return refusal(RequestError(code, message), status)


def refusal(error: RequestError, status: int | None = None) -> Response:
    code = error.code
    REFUSALS.labels(code).inc()
    headers = HEADERS | ({"WWW-Authenticate": "Bearer"} if code == "unauthorized" else {})
    usual, body = problem_of(error)
    return Response(msgspec.json.encode(body), status or usual, headers, "application/json")


def problem_of(error: RequestError) -> tuple[int, Problem]:
    body = Problem(error.code, error.message, error.reason, error.values)
    return STATUSES.get(error.code, 409), body


def whole_number(name: str, text: str, least: int, most: int) -> int:
    if not re.fullmatch("[0-9]{1,10}", text) or not least <= int(text) <= most:
        raise RequestError("bad_message", f"`{name}` must be a whole number from {least} to {most}")
    return int(text)


async def _read_body(request: Request) -> bytes:
    data = b""
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                data += chunk
                if len(data) > BODY_BYTES:
                    raise RequestError("too_large", f"a body has at most {BODY_BYTES // 1024} KiB")
    except (TimeoutError, ClientDisconnect):
        raise RequestError("bad_message", "the body did not arrive whole") from None
    return data
