"""`Wire` under the real uvicorn, beneath an app that only collects its messages."""

import asyncio
import hashlib
import inspect
import socket
from random import Random

import pytest
import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed
from websockets.frames import Close, Frame, Opcode

from cellrace_gateway.transport import wire
from cellrace_protocol.limits import FRAME_BYTES, UNSENT_BYTES
from tests.support.services import eventually

REVIEWED_SOURCE = "ba6d513a81559231"


class Link:
    """Both ends of one WebSocket. `taken` has the messages that reached the app."""

    def __init__(self):
        self.taken = []
        self.ended = asyncio.Event()

    async def app(self, scope, receive, send):
        self.wire = scope["extensions"][wire.EXTENSION]["wire"]
        self.wire.on_frame = lambda payload, binary: self.taken.append((payload, binary))
        await receive()
        await send({"type": "websocket.accept"})
        assert (await receive())["type"] == "websocket.disconnect"
        self.ended.set()

    async def close_code(self):
        with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
            while True:
                await self.client.recv()
        await self.ended.wait()
        return closed.value.rcvd.code


@pytest.fixture
async def link():
    link = Link()
    config = uvicorn.Config(
        link.app,
        interface="asgi3",
        http="httptools",
        ws=wire.Wire,
        ws_max_size=FRAME_BYTES,
        ws_per_message_deflate=False,
        log_config=None,
    )
    config.load()
    state = uvicorn.server.ServerState()
    listening = await asyncio.get_running_loop().create_server(
        lambda: config.http_protocol_class(config, state, {}), "127.0.0.1", 0
    )
    address = f"ws://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
    async with listening, connect(address, proxy=None, close_timeout=0.1) as link.client:
        yield link
        link.wire.transport.abort()
    await link.ended.wait()


def frame(opcode, payload=b"", fin=True):
    return Frame(opcode, payload, fin).serialize(mask=True)


def test_uvicorn_is_the_one_that_wire_was_read_against():
    leaned_on = (
        WebSocketsSansIOProtocol,
        HttpToolsProtocol.handle_websocket_upgrade,
        HttpToolsProtocol.data_received,
    )
    source = "".join(map(inspect.getsource, leaned_on))
    assert hashlib.sha256(source.encode()).hexdigest()[:16] == REVIEWED_SOURCE, (
        "uvicorn has changed: read transport/ against the new code, then enter its digest here"
    )


async def test_a_message_from_a_real_client_reaches_the_app(link):
    await link.client.send(b"\x00\xff")
    await link.client.send("ход")
    await link.client.send([b"in ", b"parts"])
    await (await link.client.ping())
    assert link.taken == [(b"\x00\xff", True), ("ход".encode(), False), (b"in parts", True)]


@pytest.mark.parametrize("seed", range(30))
async def test_messages_are_the_same_however_the_bytes_are_cut(link, seed):
    random, messages, frames = Random(seed), [], []
    for _ in range(20):
        size = random.choice([0, 1, 60, 125, 126, 127, FRAME_BYTES])
        opcode = random.choice([Opcode.BINARY, Opcode.TEXT])
        text = ("".join(random.choices("ходы", k=size // 2)) + "." * (size % 2)).encode()
        payload = text if opcode is Opcode.TEXT else random.randbytes(size)
        messages.append((payload, opcode is Opcode.BINARY))
        if random.random() < 0.3:
            frames += frame(opcode, payload[:9], fin=False), frame(Opcode.PING, b"between")
            frames.append(frame(Opcode.CONT, payload[9:]))
        else:
            frames.append(frame(opcode, payload))
    # Whole frames come first, since after one cut inside a frame the library parses all the rest.
    whole = random.randrange(len(frames))
    link.wire.data_received(b"".join(frames[:whole]))
    rest = b"".join(frames[whole:])
    while rest:
        size = random.choice([1, 2, 3, 5, 7, 70, 5000])
        link.wire.data_received(rest[:size])
        rest = rest[size:]
    assert link.taken == messages


async def test_whole_frames_go_past_the_librarys_parser(link, monkeypatch):
    link.wire.data_received(frame(Opcode.PONG))
    monkeypatch.setattr(link.wire.conn, "receive_data", None)
    link.wire.data_received(frame(Opcode.BINARY, b"a") + frame(Opcode.TEXT, b"b" * 200))
    assert link.taken == [(b"a", True), (b"b" * 200, False)]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (Frame(Opcode.BINARY, b"no mask").serialize(mask=False), 1002),
        (b"\xc2" + frame(Opcode.BINARY, b"a reserved bit")[1:], 1002),
        (frame(Opcode.BINARY, fin=False) + frame(Opcode.BINARY, b"inside another"), 1002),
        (frame(Opcode.CONT, b"of nothing"), 1002),
        (frame(Opcode.BINARY, bytes(FRAME_BYTES + 1)), 1009),
        (frame(Opcode.BINARY, bytes(70_000))[:20], 1009),
        (frame(Opcode.TEXT, fin=False) + frame(Opcode.CONT, fin=False) * FRAME_BYTES, 1009),
        (frame(Opcode.CLOSE, Close(1000, "").serialize()), 1000),
        (frame(Opcode.TEXT, b"\xff"), 1007),
        (frame(Opcode.TEXT, b"\xd1", fin=False) + frame(Opcode.CONT, b"."), 1007),
    ],
    ids=[
        "unmasked",
        "reserved",
        "nested",
        "stray",
        "long",
        "huge",
        "endless",
        "close",
        "text",
        "parts",
    ],
)
async def test_nothing_is_taken_from_or_after_a_frame_that_ends_the_connection(link, data, code):
    link.wire.data_received(data + frame(Opcode.BINARY, b"after"))
    assert await link.close_code() == code
    assert link.taken == []


async def test_frames_of_each_form_of_length_reach_a_real_client(link):
    for size in 0, 125, 126, 65_535, 65_536:
        link.wire.write(bytes(size), binary=True)
        link.wire.write(b"t" * size, binary=False)
        assert [await link.client.recv(), await link.client.recv()] == [bytes(size), "t" * size]


def write_until_dropped(link):
    """Return the most that was ever waiting."""
    transport, most = link.wire.transport, 0
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    link.client.transport.pause_reading()
    for _ in range(10_000):
        link.wire.write(bytes(1000), binary=True)
        most = max(most, transport.get_write_buffer_size())
    return most


async def test_a_slow_reader_is_closed_with_1013_once_the_limit_is_waiting(link):
    assert UNSENT_BYTES < write_until_dropped(link) < UNSENT_BYTES + 2000
    link.client.transport.resume_reading()
    assert await link.close_code() == 1013


async def test_the_socket_of_a_client_that_never_reads_again_is_freed(link, monkeypatch):
    monkeypatch.setattr(wire, "LINGER_SECONDS", 0.05)
    write_until_dropped(link)

    async def is_freed():
        return link.wire.disconnected

    assert await eventually(is_freed)


async def test_a_postponed_ping_comes_later_and_still_comes(link):
    def let_it_fall_due():
        link.wire.ping_timer.cancel()
        link.wire.send_keepalive_ping()

    link.wire.postpone_ping(1000)
    let_it_fall_due()
    assert link.wire.pending_ping_payload is None
    assert link.wire.ping_timer.when() > asyncio.get_running_loop().time() + 500
    link.wire.postpone_ping(0.05)
    let_it_fall_due()

    async def was_answered():
        return link.wire.last_ping_rtt

    await eventually(was_answered, 10)
