"""The limits on one connection or request. The numbers are those of docs/protocol.md."""

import asyncio
import json
import socket
import time
from contextlib import closing, suppress
from urllib.parse import urlsplit

import httpx
import msgpack
import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from cellrace_protocol import limits
from cellrace_store import keys
from cellrace_store.schema.purposes import Solo
from cellrace_store.schema.room_log import RoomRecord, Rules, SeatRecord, encode_record
from tests.support.services import eventually
from tests.support.sockets import bare_socket, call, greeted_socket


async def close_code(player):
    with pytest.raises(ConnectionClosed) as closed:
        await player.next("nothing of this type")
    return closed.value.rcvd.code


@pytest.mark.parametrize("codec", ["json", "msgpack"])
async def test_a_frame_of_4_kib_is_taken_and_one_byte_more_closes_with_1009(guarded, codec):
    def ping(size):
        encode = json.dumps if codec == "json" else msgpack.packb
        overhead = len(encode({"t": "ping", "pad": "x" * 1000})) - 1000
        return encode({"t": "ping", "pad": "x" * (size - overhead)})

    async with greeted_socket(guarded.url, anonymous=True, codec=codec) as player:
        await player.socket.send(ping(4096))
        await player.next("pong")
        await player.socket.send(ping(4097))
        assert await close_code(player) == 1009


@pytest.mark.parametrize("piece", ["x" * 1000, ""], ids=["large", "empty"])
async def test_a_message_in_too_many_pieces_closes_with_1009(guarded, piece):
    async with greeted_socket(guarded.url, anonymous=True) as player:
        with suppress(ConnectionClosed):
            await player.socket.send([piece] * (5 if piece else 5000))
        assert await close_code(player) == 1009


async def test_a_body_of_64_kib_is_taken_and_one_byte_more_gets_413(guarded):
    async def in_chunks():
        for _ in range(65):
            yield b" " * 1024

    for body, status in [(b"{}".ljust(65536), 201), (b"{}".ljust(65537), 413), (in_chunks(), 413)]:
        answer = await call(guarded.url, "POST", "/api/players", content=body)
        assert answer.status_code == status
    assert answer.json()["code"] == "too_large"


@pytest.mark.parametrize("start", [b"GET / HTTP/1.1\r\nX-Pad: ", b"GET /"], ids=["header", "path"])
def test_a_request_head_without_an_end_is_cut_off(guarded, start):
    with socket.create_connection(("127.0.0.1", urlsplit(guarded.url).port), 30) as link:
        link.sendall(start)
        with pytest.raises(ConnectionError):  # noqa: PT012
            for _ in range(512):
                link.sendall(b"x" * 65536)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("я" * 25, "at most 24"),
        ("two\nlines", "control"),
        ("a\x00b", "control"),
        ("a\u202eb", "text-direction"),
        (" \u3164 ", "visible"),
    ],
)
async def test_a_bad_name_is_refused_with_its_cause(guarded, name, cause):
    made = await call(guarded.url, "POST", "/api/players", json={"name": "я猫🂡<" * 6})
    assert made.json()["name"] == "я猫🂡<" * 6
    for method, path in ("POST", "/api/players"), ("PATCH", "/api/me"):
        answer = await call(guarded.url, method, path, made.json()["token"], json={"name": name})
        assert (answer.status_code, cause in answer.json()["message"]) == (400, True)


async def test_a_frame_that_is_no_message_is_answered_and_the_connection_stays(guarded):
    frames = ["", "{", "[" * 4000, '{"t":"play","ref":7}', '{"t":"\\ud800"}', b"\x81\xa1t\xa4ping"]
    async with greeted_socket(guarded.url) as player:
        for frame in frames:
            await player.socket.send(frame)
            error = await player.next()
            assert (error["code"], error.get("ref")) == (
                "bad_message",
                7 if "7" in str(frame) else None,
            )
        assert (await player.ask("ping"))["t"] == "pong"


async def test_a_connection_gets_a_burst_of_120_and_then_30_messages_a_second(guarded):
    began = time.monotonic()
    async with bare_socket(guarded.url) as player:
        await player.ask("hello")
        await player.next("welcome")
        for _ in range(299):
            await player.send("ping")
        answers = [await player.next() for _ in range(299)]
        kinds = [answer.get("code", answer["t"]) for answer in answers]
        assert kinds[:119] == ["pong"] * 119
        assert kinds.count("pong") <= 119 + 30 * (time.monotonic() - began)
        assert set(kinds) == {"pong", "rate_limited"}

        async def is_answered():
            return (await player.ask("ping"))["t"] == "pong"

        await eventually(is_answered)


@pytest.mark.parametrize("frame", ['{"t":"ping"}', "rubbish"])
async def test_a_flood_is_closed_with_1008(guarded, frame):
    async with greeted_socket(guarded.url, anonymous=True) as player:
        with suppress(ConnectionClosed):
            for _ in range(2000):
                await player.socket.send(frame)
        assert await close_code(player) == 1008
        assert "too many" in player.socket.close_reason


async def test_a_connection_follows_16_rooms_even_when_it_asks_for_more_at_once(guarded):
    async with greeted_socket(guarded.url) as player:
        for _ in range(20):
            await player.send("create", mode="solo", deal=1)
        answers = [await player.next() for _ in range(20)]
        assert [each["code"] for each in answers if each["t"] != "room"] == ["rate_limited"] * 4
        rooms = list((await player.ask("ping"))["rooms"])
        assert len(rooms) == 16
        assert (await player.ask("join", room=rooms[0]))["t"] == "room"
        await player.send("leave", room=rooms[0])
        await player.ask("join", room="0-nosuchroom00")
        assert (await player.ask("create", mode="solo", deal=1))["t"] == "room"


async def test_one_reaction_a_second_is_passed_on(guarded):
    async with greeted_socket(guarded.url) as player:
        room = (await player.ask("create", mode="race", deal=1))["room"]
        await player.next("room")
        began = time.monotonic()
        for _ in range(20):
            await player.send("react", room=room, reaction="gg")
        kinds = [(await player.next()).get("code", "passed") for _ in range(20)]
        assert set(kinds) == {"passed", "rate_limited"}
        assert kinds.count("passed") <= 1 + time.monotonic() - began


async def play_ahead(player, room, seqs):
    """Move and undo in turn, a few hundred commands at a time."""
    for start in range(0, len(seqs), 250):
        for seq in seqs[start : start + 250]:
            await player.send("play", room=room, seq=seq, move="1a" if seq % 2 else "undo")
        await player.next("played", seq=seq)


async def test_a_game_takes_10000_commands_and_then_only_resign(fragile):
    async with greeted_socket(fragile.url, codec="msgpack") as player:
        room = (await player.ask("create", mode="solo", deal=1))["room"]
        await play_ahead(player, room, range(1, 10_001))
        assert (await player.ask("play", room=room, seq=10_001, move="1a"))["code"] == "too_long"
        assert (await player.play(room, ["resign"], first=10_001))["tally"]["moves"] == 10_000


async def test_many_requests_for_a_huge_room_do_not_cost_a_gateway_its_events(fragile, caplog):
    room, commands = "0-aaaaaaaaaaaa", ["1a", "undo"] * 5000
    seat = SeatRecord("player", commands=commands, times=[10**6] * len(commands))
    record = RoomRecord(Solo(), "freecell", "chosen", 1, None, Rules(), 1, 1, "playing", 1, [seat])
    await fragile.redis("SET", keys.log(room), encode_record(record))
    # The limit of a real Redis, scaled down with the room: it holds about 25 of these snapshots.
    await fragile.redis("CONFIG", "SET", "client-output-buffer-limit", "pubsub 2mb 0 0")
    async with httpx.AsyncClient(base_url=fragile.url, trust_env=False, timeout=20) as http:
        answers = await asyncio.gather(*(http.get(f"/api/rooms/{room}") for _ in range(60)))
    assert any(each.is_success and each.json()["seats"][0]["seq"] == 10_000 for each in answers)
    assert "Lost the events" not in caplog.text


async def test_a_client_that_stops_reading_is_dropped_and_others_miss_nothing(fragile, monkeypatch):
    monkeypatch.setattr("cellrace_gateway.transport.wire.LINGER_SECONDS", 3)
    port = urlsplit(fragile.url).port

    def narrow_link():
        link = socket.socket()
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        link.connect(("127.0.0.1", port))
        return link

    async def dropped():
        return (await call(fragile.metrics_url, "GET", "/metrics")).text

    def count(page):
        lines = (line for line in page.splitlines() if 'code="1013"' in line)
        return float(next(lines, "0").split()[-1])

    async with (
        greeted_socket(fragile.url, codec="msgpack") as player,
        greeted_socket(fragile.url, anonymous=True) as follower,
        bare_socket(fragile.url, sock=narrow_link()) as slow,
        bare_socket(fragile.url, sock=narrow_link()) as deaf,
    ):
        room = (await player.ask("create", mode="solo", deal=1))["room"]
        v = (await follower.ask("watch", room=room))["v"]
        for client in slow, deaf:
            await client.ask("hello")
            await client.ask("watch", room=room)
            client.socket.transport.pause_reading()
        deaf_address, before, seq = deaf.socket.local_address, count(await dropped()), 0
        while count(await dropped()) < before + 2:
            await play_ahead(player, room, range(seq + 1, seq + 251))
            await follower.next("played", seq=(seq := seq + 250))

        slow.socket.transport.resume_reading()
        assert await close_code(slow) == 1013
        assert sum(len(json.dumps(each, separators=",:")) for each in slow.seen) > 256 * 1024

        async def is_freed():
            return all(each.raddr != deaf_address for each in psutil.Process().net_connections())

        await eventually(is_freed)
        deaf.socket.transport.abort()
        assert [each["v"] for each in follower.seen[2:]] == list(range(v + 1, v + seq + 1))


async def test_ten_seconds_with_no_hello_close_with_1008(fragile, monkeypatch):
    monkeypatch.setattr(limits, "HELLO_SECONDS", limits.HELLO_SECONDS / 50)
    began = time.monotonic()
    async with bare_socket(fragile.url) as silent:
        assert await close_code(silent) == 1008
        assert silent.socket.close_reason == "no hello in 0.2 s"
    assert time.monotonic() - began > 0.19


async def test_a_connection_that_never_finishes_its_request_is_closed(fragile, monkeypatch):
    monkeypatch.setattr("cellrace_gateway.transport.http_bounds.HEAD_SECONDS", 0.2)
    for start in b"", b"GET / HTTP/1.1\r\nHost: ":
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(fragile.url).port)
        with closing(writer), suppress(ConnectionError):
            writer.write(start)
            await asyncio.wait_for(reader.read(), 30)
