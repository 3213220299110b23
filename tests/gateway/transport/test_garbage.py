"""A closed connection is freed at once. Circles would pile up until a long pause freed them."""

import gc
import socket
from collections import Counter

from cellrace_gateway.metrics import open_connections
from cellrace_gateway.server import serve
from tests.support.services import eventually, running
from tests.support.sockets import greeted_socket

# The client in this test is of the same library as the server, but has classes of its own.
OF_A_CONNECTION = {"Wire", "Http", "ServerProtocol", "Session", "Client", "Watch", "_Tracker"}


async def test_a_closed_connection_leaves_no_circles_of_references(store):
    listener = socket.create_server(("127.0.0.1", 0))
    url, before = f"http://127.0.0.1:{listener.getsockname()[1]}", open_connections()

    async def has_closed():
        return open_connections() == before

    async with running(serve(store, listener, False)):
        gc.collect()
        gc.set_debug(gc.DEBUG_SAVEALL)
        try:
            for _ in range(2):
                async with greeted_socket(url) as player:
                    for path in ("/api/me/entries", "/api/events", "/api/rooms"):
                        assert (await player.ask("track", path=path))["status"] == 200
                await eventually(has_closed)
            gc.collect()
            left = Counter(type(each).__name__ for each in gc.garbage)
        finally:
            gc.set_debug(0)
            gc.garbage.clear()
    assert {name: left[name] for name in OF_A_CONNECTION if left[name]} == {}
