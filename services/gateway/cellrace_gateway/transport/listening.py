"""Runs an application under uvicorn, on sockets that are already listening."""

import asyncio
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ipaddress import ip_network
from typing import Any

import msgspec
import uvicorn
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from cellrace_gateway.transport.http_bounds import HANDSHAKE_HEADERS, BoundedHttp
from cellrace_gateway.transport.wire import PING_SECONDS, Wire
from cellrace_protocol.bodies.problem import Problem
from cellrace_protocol.limits import FRAME_BYTES

BACKLOG = 4096
# uvloop accepts one connection from each socket in a turn, so a crowd would starve behind a busy
# loop. Each copy of a listener takes one more, and moves wait for all of a turn's handshakes.
ACCEPTS_A_TURN = 6
# The kernel would otherwise hold megabytes for a slow reader before our own limit saw any.
SEND_BUFFER_BYTES = 64 * 1024
# The key in a request's scope that says whether its connection is from a trusted proxy.
FROM_PROXY = "cellrace.from_proxy"
_STOPPING = msgspec.json.encode(Problem("unavailable", "the server is stopping: try again"))


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The caller stops the server by cancelling it."""
        yield


class _Stoppable:
    """uvicorn cancels what outlasts its stop, and would log that as a fault and answer 500."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_answered = False

        async def answer(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        try:
            await self._app(scope, receive, answer)
        except asyncio.CancelledError:
            if scope["type"] == "http" and not has_answered:
                await Response(_STOPPING, 503, media_type="application/json")(scope, receive, send)


class _BehindProxies:
    """Notes who has connected, before uvicorn puts the forwarded address in their place."""

    def __init__(self, app: Any, proxies: Sequence[str]) -> None:
        self._app = app
        self._forwarding: Any = ProxyHeadersMiddleware(app, [*proxies, *_as_ipv6(proxies)])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        peer = scope["client"][0] if scope.get("client") else None
        scope[FROM_PROXY] = peer in self._forwarding.trusted_hosts
        await (self._forwarding if scope[FROM_PROXY] else self._app)(scope, receive, send)


async def serve_app(
    app: ASGIApp,
    listeners: list[socket.socket],
    proxies: Sequence[str] = (),
    websockets: bool = True,
    user_header: str | None = None,
) -> None:
    """Serve until cancelled, and then close the sockets."""

    class Http(BoundedHttp):
        if user_header:
            handshake_headers = (*HANDSHAKE_HEADERS, user_header.lower().encode())

    for listener in listeners:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    config = uvicorn.Config(
        _BehindProxies(_Stoppable(app), proxies),
        http=Http,
        ws=Wire if websockets else "none",
        ws_max_size=FRAME_BYTES,
        ws_ping_interval=PING_SECONDS,
        ws_per_message_deflate=False,
        lifespan="off",
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        backlog=BACKLOG,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    copies = [listener.dup() for listener in listeners for _ in range(ACCEPTS_A_TURN - 1)]
    serving = asyncio.create_task(server.serve([*listeners, *copies]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        await asyncio.wait([serving])


def _as_ipv6(proxies: Sequence[str]) -> Iterator[str]:
    """The IPv4 ones, as a socket that listens on both families shows them."""
    for network in map(ip_network, proxies):
        if network.version == 4:
            yield f"::ffff:{network.network_address}/{96 + network.prefixlen}"
