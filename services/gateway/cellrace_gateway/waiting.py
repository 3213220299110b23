"""What a gateway serves while the store's upgrade waits for older processes to stop."""

import socket

import msgspec
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from cellrace_gateway.transport.listening import serve_app
from cellrace_protocol.bodies.problem import Problem

WAITING = Problem("unavailable", "the server is being upgraded: try again soon", "upgrade_waits")


async def serve_waiting(*listeners: socket.socket) -> None:
    """Serve until cancelled, and leave the sockets open. Only /healthz succeeds."""

    async def unavailable(request: Request, error: Exception) -> Response:
        body = msgspec.json.encode(WAITING)
        return Response(body, 503, {"Retry-After": "2"}, "application/json")

    alive = Route("/healthz", lambda request: JSONResponse({"status": "alive"}))
    app = Starlette(routes=[alive], exception_handlers={404: unavailable})
    await serve_app(app, [listener.dup() for listener in listeners], websockets=False)
