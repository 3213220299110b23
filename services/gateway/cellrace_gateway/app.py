"""The starlette application: every route of a gateway."""

from functools import partial
from time import perf_counter

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send

from cellrace_gateway.access.addresses import address_of
from cellrace_gateway.api import health
from cellrace_gateway.api.calls import problem
from cellrace_gateway.api.operations import OPERATIONS
from cellrace_gateway.api.pages import Pages
from cellrace_gateway.api.private_site import PrivateSite
from cellrace_gateway.api.routing import RouteTable
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.metrics import ROUTES
from cellrace_gateway.socket import session
from cellrace_gateway.tracked.trackers import Trackers


def make_app(gateway: Gateway, trackers: Trackers) -> Starlette:
    pages = Pages(gateway.site)

    async def no_route(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        if error.status_code == 405:
            refusal = problem("bad_message", f"this route does not take {request.method}", 405)
            refusal.headers["Allow"] = ", ".join(table.methods_for(request.scope))
            return refusal
        if request.url.path.startswith("/api/") or request.method != "GET":
            return problem("not_found", "there is no such route")
        return await pages.shell(request, 404)

    async def no_upgrade(request: Request) -> Response:
        # A proxy that drops `Upgrade` still passes the key on. A page tells of any other kind.
        if "Sec-WebSocket-Key" in request.headers or "dropped" in request.query_params:
            gateway.handshakes.note(was_dropped=True)
        cause = "/ws is a WebSocket: a proxy must pass on the headers Upgrade and Connection"
        return problem("bad_message", cause, 426)

    async def failed(request: Request, error: Exception) -> Response:
        return problem("unavailable", "the server failed on this request")

    table = RouteTable(
        [
            *(Route(each.path, each, methods=[each.method]) for each in OPERATIONS),
            Route("/ws", no_upgrade),
            Route("/healthz", health.healthz),
            Route("/readyz", health.readyz),
            *pages.routes(),
        ]
    )
    app = Starlette(
        routes=[table, WebSocketRoute("/ws", session.endpoint)],
        middleware=[Middleware(_in_turns, gateway)],
        exception_handlers={HTTPException: no_route, Exception: failed},
    )
    if gateway.site.user_header:
        app.add_middleware(PrivateSite, gateway.site.user_header)
    app.state.gateway, app.state.trackers = gateway, trackers
    return app


def make_metrics_app(gateway: Gateway) -> Starlette:
    """The metrics need no token, so they are served apart from all that is public."""
    app = Starlette(routes=[Route("/metrics", health.all_metrics)])
    app.state.gateway = gateway
    return app


def _in_turns(app: ASGIApp, gateway: Gateway) -> ASGIApp:
    """Every HTTP request is served in its address's turns, behind moves, and is timed."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        work = partial(app, scope, receive, send)
        if scope["type"] == "http":
            began = perf_counter()
            await gateway.turns.run(address_of(HTTPConnection(scope)), work)
            # The label is the route's own, so nothing that a client sends can add to the labels.
            if (route := scope.get("route")) and scope["method"] in route.methods:
                ROUTES.of(f"{scope['method']} {route.path}").observe(perf_counter() - began)
        else:
            await work()

    return serve
