"""The heaviest uses that one address can make of a gateway. Each ends after a set time."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import cycle
from urllib.parse import urlsplit

import msgspec
import uvloop

from cellrace.running import allow_many_sockets
from cellrace_protocol.codecs import MSGPACK
from cellrace_protocol.limits import MESSAGE_BURST, MESSAGES_PER_SECOND
from loadtests.bench import traffic
from loadtests.bench.sockets import Socket

SOCKETS = 470
# A client whose request is refused waits this long before its next.
REFUSED_SECONDS = 0.5


@dataclass(frozen=True)
class Requests:
    """So many connections at once, each of which repeats a request. `{}` takes `values` in turn."""

    path: str
    at_once: int
    body: bytes | None = None
    values: tuple[str, ...] = ("",)
    reads: bool = True


@dataclass(frozen=True)
class Messages:
    """Every socket repeats a request as fast as a connection may, and all do so together."""

    request: dict[str, object]
    reads: bool = True


def run(
    use: Requests | Messages, url: str, source: str, token: str, seconds: float
) -> Counter[str]:
    """Make that use from the loopback address `source`, and count the answers by their kind."""
    allow_many_sockets()
    answers = Counter[str]()

    async def for_a_time() -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                if isinstance(use, Messages):
                    await _send_messages(use, url, source, token, answers)
                else:
                    heads = map(_request_of(use, url, token), cycle(use.values))
                    await asyncio.gather(
                        *(_repeat(use, url, source, heads, answers) for _ in range(use.at_once))
                    )

    uvloop.run(for_a_time())
    return answers


def qr_body(url: str) -> bytes:
    return json.dumps({"link": f"{url}/".ljust(256, "x")}).encode()


def _request_of(use: Requests, url: str, token: str) -> Callable[[str], bytes]:
    method, body = "GET" if use.body is None else "POST", use.body or b""
    headers = f"Host: {urlsplit(url).netloc}\r\nAuthorization: Bearer {token}\r\n"
    headers += f"Content-Length: {len(body)}\r\n\r\n"
    return lambda v: f"{method} {use.path.format(v)} HTTP/1.0\r\n{headers}".encode() + body


async def _repeat(
    use: Requests, url: str, source: str, requests: Iterator[bytes], answers: Counter[str]
) -> None:
    server = urlsplit(url)
    for request in requests:
        reader, writer = await asyncio.open_connection(
            server.hostname, server.port, local_addr=(source, 0)
        )
        with closing(writer):
            writer.write(request)
            status = (await reader.readline())[9:12].decode()
            answers[status] += 1
            if status == "200" and not use.reads:
                await asyncio.Event().wait()
            while await reader.read(1 << 20):
                pass
        if status in ("429", "503"):
            await asyncio.sleep(REFUSED_SECONDS)


async def _send_messages(
    use: Messages, url: str, source: str, token: str, answers: Counter[str]
) -> None:
    def see(frame: bytes) -> None:
        answers["frames with an error" if b"\xa5error" in frame[:32] else "other frames"] += 1

    async def greet(socket: Socket) -> None:
        await socket.open(url, "/ws", MSGPACK.subprotocol, source)
        socket.send(msgspec.msgpack.encode({"t": "hello", "token": token}))
        if not use.reads:
            socket.stop_reading()

    sockets = [Socket(see, lambda: answers.update(["closed"])) for _ in range(SOCKETS)]
    request, burst = msgspec.msgpack.encode(use.request), MESSAGE_BURST - 1
    try:
        await traffic.for_each(sockets, greet)
        while True:
            for socket in sockets:
                socket.send(request, times=burst)
            burst = MESSAGES_PER_SECOND
            await asyncio.sleep(1)
    finally:
        for socket in sockets:
            socket.close()
