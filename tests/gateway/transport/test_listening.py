"""How a busy server takes its connections."""

import asyncio
import socket
from contextlib import ExitStack

import httpx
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


async def test_a_request_that_outlasts_the_server_is_answered_unavailable(caplog):
    listener, begun = socket.create_server(("127.0.0.1", 0)), asyncio.Event()

    async def app(scope, receive, send):
        begun.set()
        await asyncio.Future()

    async with httpx.AsyncClient(trust_env=False) as http:
        asking = asyncio.create_task(http.get(f"http://127.0.0.1:{listener.getsockname()[1]}"))
        async with running(serve_app(app, [listener])):
            await begun.wait()
        answer = await asking
    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
    assert not any(record.exc_info for record in caplog.records)
