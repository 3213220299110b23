"""How a busy server takes its connections."""

import asyncio
import socket
from contextlib import ExitStack

import pytest
import uvloop
from starlette.responses import Response

from cellrace_gateway.transport.listening import serve_app
from tests.support.services import running

CROWD = 100


async def turns_to_answer_a_crowd(listener):
    answered, turns = [], 0

    async def app(scope, receive, send):
        await Response()(scope, receive, send)
        answered.append(scope)

    with ExitStack() as sockets:
        for _ in range(CROWD):
            client = sockets.enter_context(socket.create_connection(listener.getsockname()))
            client.sendall(b"GET / HTTP/1.0\r\n\r\n")
        async with running(serve_app(app, [listener])), asyncio.timeout(10):
            while len(answered) < CROWD:
                await asyncio.sleep(0)
                turns += bool(answered)
    return turns


def test_a_crowd_does_not_wait_a_turn_of_the_loop_each():
    listener = socket.create_server(("127.0.0.1", 0))
    address = listener.getsockname()
    assert uvloop.run(turns_to_answer_a_crowd(listener)) < CROWD / 4
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(address)
