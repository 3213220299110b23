"""One WebSocket's requests: decoded, limited, and handled in the promised order."""

import asyncio
import logging
import time
from collections import deque
from functools import partial

from starlette.types import Scope
from starlette.websockets import WebSocket

from cellrace_gateway.access.addresses import CONNECTIONS, address_of
from cellrace_gateway.gateway import Gateway, as_request_error
from cellrace_gateway.metrics import CONNECTIONS as OPEN_CONNECTIONS
from cellrace_gateway.metrics import ROUTES
from cellrace_gateway.rooms import moves
from cellrace_gateway.rooms.client import POLICY_VIOLATION, Client
from cellrace_gateway.socket.handlers import Handlers
from cellrace_gateway.transport import wire
from cellrace_protocol import limits, requests
from cellrace_protocol.codecs import CODECS, JSON, BadMessage
from cellrace_protocol.errors import RequestError
from cellrace_protocol.messages import Pong
from cellrace_protocol.requests import Request
from cellrace_store.errors import StoreUnavailable

# Messages over the rate limit that a connection may send, in a burst, before it is closed.
FLOOD = 300
WAITING_REQUESTS = 2048
# Nobody would wait for a client that only tracks routes, so its going can be noticed later.
IDLE_PING_SECONDS = 40.0

_OPEN_TO_ALL = (
    requests.Watch,
    requests.Leave,
    requests.Ping,
    requests.Follow,
    requests.Unfollow,
    requests.Track,
    requests.Untrack,
)
_HELLO_LANE, _MATCH_LANE = object(), object()

logger = logging.getLogger(__name__)


class _Bucket:
    __slots__ = ("_burst", "_filled_at", "_tokens")

    def __init__(self, burst: int) -> None:
        self._burst = burst
        self._tokens = float(burst)
        self._filled_at = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        earned = (now - self._filled_at) * limits.MESSAGES_PER_SECOND
        self._tokens, self._filled_at = min(self._burst, self._tokens + earned), now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True


class Session:
    """A request that has to wait holds a lane: later ones for its room queue up behind it."""

    __slots__ = (
        "_client",
        "_flood",
        "_gateway",
        "_handlers",
        "_is_idle",
        "_lanes",
        "_rate",
        "_tasks",
    )

    def __init__(self, gateway: Gateway, client: Client, scope: Scope) -> None:
        self._gateway = gateway
        self._client = client
        self._handlers = Handlers(gateway, client, scope)
        self._rate = _Bucket(limits.MESSAGE_BURST) if gateway.addresses.is_on else None
        self._flood = _Bucket(FLOOD)
        # True for as long as the client has done nothing but track routes.
        self._is_idle = True
        self._lanes: dict[object, deque[Request]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def receive(self, frame: bytes, binary: bool) -> None:
        client = self._client
        is_allowed = self._rate is None or self._rate.take()
        if not is_allowed and not self._flood.take():
            client.drop(POLICY_VIOLATION, "far too many messages")
            return
        try:
            request = client.codec.decode_request(frame, binary)
        except BadMessage as error:
            client.error(RequestError("bad_message", str(error)), error.ref)
            return
        if is_allowed:
            self._route(request)
        else:
            rate = f"{limits.MESSAGES_PER_SECOND} messages a second"
            self._deny(request, RequestError("rate_limited", f"a connection may send {rate}"))

    def drop_if_silent(self) -> None:
        if not self._handlers.is_welcome:
            self._client.drop(POLICY_VIOLATION, f"no hello in {limits.HELLO_SECONDS:g} s")

    def close(self) -> None:
        self._client.is_open = False
        for task in self._tasks:
            task.cancel()
        self._handlers.close()

    def _route(self, request: Request) -> None:
        client, lanes = self._client, self._lanes
        if lanes:
            queue = lanes.get(_HELLO_LANE, lanes.get(_lane_of(request)))
            if len(lanes) + sum(map(len, lanes.values())) >= WAITING_REQUESTS:
                self._deny(
                    request, RequestError("rate_limited", "too many of your requests are waiting")
                )
                return
            if queue is not None:
                queue.append(request)
                return

        if type(request) is requests.Play and client.person and request.room in client.following:
            moves.play(self._gateway.workers, client, client.person.id, request)
            client.postpone_ping()
        elif denial := self._unauthorized(request):
            client.error(RequestError("unauthorized", denial), request.ref)
        elif isinstance(request, requests.Ping):
            feeds = self._gateway.feeds
            rooms = {room: feeds.followed_by(client, room).v for room in client.following}
            client.send(Pong(self._gateway.store.clock.now(), rooms, ref=request.ref))
            client.postpone_ping(IDLE_PING_SECONDS if self._is_idle else wire.PING_SECONDS)
        else:
            self._is_idle &= isinstance(request, requests.Hello | requests.Track | requests.Untrack)
            lane = _lane_of(request)
            lanes[lane] = deque()
            task = asyncio.create_task(self._handle(request, lane))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def _unauthorized(self, request: Request) -> str | None:
        if self._client.person is not None or isinstance(request, requests.Hello):
            return None
        if not self._handlers.is_welcome:
            return "the first message must be `hello`"
        return None if isinstance(request, _OPEN_TO_ALL) else "with no token you may only watch"

    async def _handle(self, request: Request, lane: object) -> None:
        try:
            if isinstance(request, requests.Play):
                await self._handlers.handle(request)
            else:
                gateway, address, began = self._gateway, self._client.address, time.monotonic()
                async with gateway.asking.admit(address):
                    await gateway.turns.run(address, partial(self._handlers.handle, request))
                ROUTES.of(f"socket {request.__struct_config__.tag}").observe(
                    time.monotonic() - began
                )
        except (RequestError, StoreUnavailable) as error:
            self._deny(request, as_request_error(error))
        except Exception:
            logger.exception("A %s request failed", type(request).__name__)
            self._deny(request, RequestError("unavailable", "the server failed on this request"))
        for waiting in self._lanes.pop(lane):
            self._route(waiting)

    def _deny(self, request: Request, error: RequestError) -> None:
        if isinstance(request, requests.Play):
            self._client.refuse(request, error.code, error.message)
        else:
            self._client.error(error, request.ref)


def _lane_of(request: Request) -> object:
    if isinstance(request, requests.Hello):
        return _HELLO_LANE
    if isinstance(request, requests.Match | requests.Unmatch):
        return _MATCH_LANE
    subjects = (getattr(request, name, None) for name in ("room", "event", "path"))
    return next(filter(None, subjects), id(request))


async def endpoint(socket: WebSocket) -> None:
    gateway: Gateway = socket.app.state.gateway
    # The wire holds its scope, so it is taken out: a circle would outlive the connection.
    link: wire.Wire = socket.scope["extensions"].pop(wire.EXTENSION)["wire"]
    offered = socket.scope["subprotocols"]
    chosen = next((name for name in offered if name in CODECS), None)
    if offered and chosen is None:
        await socket.close()
        return
    client = Client(
        link, CODECS[chosen] if chosen else JSON, address_of(socket), gateway.deliveries
    )
    session = Session(gateway, client, socket.scope)
    silence = asyncio.get_running_loop().call_later(limits.HELLO_SECONDS, session.drop_if_silent)
    OPEN_CONNECTIONS.inc()
    try:
        is_admitted = await gateway.addresses.admit(client.address)
        await socket.accept(chosen)
        if is_admitted:
            link.on_frame = session.receive
            if gateway.addresses.has_many_connections(client.address):
                link.intake = (gateway.intake, client.address)
        else:
            cause = f"an address may have {CONNECTIONS} connections"
            client.error(RequestError("rate_limited", cause))
            client.drop(POLICY_VIOLATION, cause)
        await socket.receive()
    finally:
        OPEN_CONNECTIONS.dec()
        silence.cancel()
        session.close()
        gateway.addresses.release(client.address)
        link.on_frame = None
        link.free_soon()
