"""What real HTTP clients send, to a gateway with no other service behind it."""

import asyncio
import json
import socket
import subprocess
from http.client import HTTPResponse

import httpx
import pytest
from websockets.asyncio.client import connect

from cellrace.running import listen
from cellrace_gateway.server import serve
from tests.hosting.tools import program
from tests.support.services import running

BODY = b'{"name":"JavaBot","bot":true}'
OFFER = (
    b"POST /api/players HTTP/1.1\r\nHost: test\r\nConnection: Upgrade, HTTP2-Settings\r\n"
    b"Upgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
)
SIZED = OFFER + b"Content-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
CHUNKED = OFFER + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY)


@pytest.fixture
async def port(store):
    """It listens as `--host ::` does, behind a proxy at 127.0.0.1."""
    (listener,) = listen("::", 0)
    async with running(serve(store, listener, proxies=["127.0.0.1"])):
        yield listener.getsockname()[1]


async def test_curl_s_offer_of_http2_keeps_the_body(port, store):
    url = f"http://127.0.0.1:{port}/api/players"
    command = [program("curl"), "-sS", "--noproxy", "*", "--http2", "-d", BODY, url]
    made = json.loads(await asyncio.to_thread(subprocess.check_output, command))
    person = (await store.players.account(made["id"])).person
    assert (person.name, person.bot) == ("JavaBot", True)


async def test_an_offer_of_h2c_keeps_the_body_and_the_connection_however_it_is_cut(port):
    def names():
        with socket.create_connection(("127.0.0.1", port), timeout=30) as link:
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            for request in (SIZED, CHUNKED):
                for size in (1, 7, request.index(b"\r\n\r\n") + 4, len(request)):
                    for at in range(0, len(request), size):
                        link.sendall(request[at : at + size])
                    with HTTPResponse(link) as response:
                        response.begin()
                        yield json.load(response)["name"]

    assert await asyncio.to_thread(list, names()) == ["JavaBot"] * 8


async def test_a_405_names_every_method_of_its_path(port):
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
        allowed = {path: (await http.put(path)).headers["Allow"] for path in ("/api/me", "/")}
    assert allowed == {"/api/me": "DELETE, GET, HEAD, PATCH", "/": "GET, HEAD"}


async def test_another_site_s_large_cookies_do_not_stop_the_socket(port):
    headers = {"Cookie": "theirs=" + "x" * 30_000} | {f"X-{n}": "1" for n in range(200)}
    async with connect(f"ws://127.0.0.1:{port}/ws", additional_headers=headers, proxy=None) as link:
        await (await link.ping())


async def test_a_gateway_on_every_ipv6_address_takes_ipv4_and_still_knows_its_proxy(port, store):
    async with httpx.AsyncClient(trust_env=False, headers={"X-Forwarded-For": "192.0.2.7"}) as http:
        assert (await http.post(f"http://127.0.0.1:{port}/api/players")).status_code == 201
    assert await store.connection.call(
        "EXISTS", await store.allowances.key("new-players", "192.0.2.7")
    )
