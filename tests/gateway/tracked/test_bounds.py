"""Tracked routes and large answers, for clients that fail, do not read, or go."""

import asyncio
import socket
from contextlib import AsyncExitStack, closing
from urllib.parse import urlsplit

import httpx
import pytest
from starlette.routing import compile_path

from cellrace_gateway import app
from cellrace_gateway.api.calls import Api
from cellrace_gateway.api.sending import WHOLE_BYTES, streamed
from cellrace_gateway.server import serve
from cellrace_gateway.tracked import answers, trackers
from cellrace_protocol.limits import TRACKED_BYTES, UNSENT_BYTES
from cellrace_store import keys, topics
from cellrace_store.errors import StoreUnavailable
from tests.support.services import eventually, running
from tests.support.sockets import call, greeted_socket


class Probe:
    """Two routes on a real gateway. Their `answer` is the test's to set."""

    def __init__(self, store):
        self.store, self.answer, self.runs, self.parts = store, "first", 0, 0
        self.ended = asyncio.Event()
        self.api = Api()
        self.api("GET /api/probe")(self.get)
        self.api("GET /api/probe.txt", heavy=True)(self.get_file)

    def change(self, answer):
        self.answer = answer
        topics.announce(self.store.connection, "probe")

    async def get(self, call):
        topics.depend_on("probe")
        self.runs += 1
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer

    async def get_file(self, call):
        async def parts():
            while not isinstance(self.answer, Exception):
                self.parts += 1
                yield b"x" * WHOLE_BYTES
                await asyncio.sleep(0)
            raise self.answer

        asyncio.current_task().add_done_callback(lambda _: self.ended.set())
        return await streamed(parts(), {}, "text/plain")


@pytest.fixture
async def probe(store, monkeypatch):
    probe, listener = Probe(store), socket.create_server(("127.0.0.1", 0))
    operations = probe.api.operations
    routes = [(compile_path(each.path)[0], each) for each in operations]
    monkeypatch.setattr(app, "OPERATIONS", [*app.OPERATIONS, *operations])
    monkeypatch.setattr(answers, "_ROUTES", answers._ROUTES + routes)
    monkeypatch.setattr(trackers, "GAP_SECONDS", 0.02)
    monkeypatch.setattr(topics, "RETRY_SECONDS", 0.02)
    answers._route.cache_clear()
    probe.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    async with running(serve(store, listener)):
        await eventually(lambda: _is_subscribed(store))
        yield probe


async def _is_subscribed(store):
    channel = keys.CHANGES + store.connection.channel_suffix
    return (await store.connection.call("PUBSUB", "SHARDNUMSUB", channel))[1]


async def test_all_who_track_a_public_route_share_the_work_for_a_change(probe):
    async with AsyncExitStack() as stack:
        tabs = [await stack.enter_async_context(greeted_socket(probe.url)) for _ in range(12)]
        for tab in tabs:
            await tab.ask("track", path="/api/probe")
        before = probe.runs
        probe.change("second")
        for tab in tabs:
            await tab.next("tracked", body="second")
        # The sweep that follows a new subscription may add one.
        assert probe.runs - before <= 2


async def test_a_tracked_route_that_fails_says_so_and_recovers_with_no_announcement(probe):
    async with greeted_socket(probe.url) as tab:
        await tab.ask("track", path="/api/probe")
        for failure in StoreUnavailable("away"), ValueError("a fault"):
            probe.change(failure)
            assert (await tab.next("tracked", status=503))["body"]["code"] == "unavailable"
            probe.answer = "mended"
            await tab.next("tracked", status=200, body="mended")


async def test_the_sweep_finds_a_change_whose_announcement_was_lost(probe, monkeypatch):
    monkeypatch.setattr(trackers, "SWEPT_AGE_SECONDS", 0)
    async with greeted_socket(probe.url) as tab:
        await tab.ask("track", path="/api/probe")
        for answer in "second", "third":
            probe.answer = answer
            await tab.next("tracked", body=answer)


async def test_a_stranger_who_then_names_a_player_is_sent_that_player_s_answers(probe):
    token = (await call(probe.url, "POST", "/api/players")).json()["token"]
    async with greeted_socket(probe.url, anonymous=True) as tab:
        assert (await tab.ask("track", path="/api/me/devices"))["status"] == 401
        await tab.ask("hello", token=token)
        await tab.next("tracked", status=200)


async def test_large_answers_never_make_a_slow_reader_and_it_ends_with_the_latest(probe):
    probe.answer = "a" * 3 * UNSENT_BYTES
    async with greeted_socket(probe.url) as tab:
        tab.socket.transport.pause_reading()
        for number in range(3):
            await tab.send("track", path=f"/api/probe?{number}")
        await tab.send("ping")

        async def has_tried_again():
            return probe.runs > 10

        await eventually(has_tried_again)
        probe.change("b" * 3 * UNSENT_BYTES)
        tab.socket.transport.resume_reading()
        latest = [await tab.next("tracked", body=probe.answer) for _ in range(3)]
        assert len({message["path"] for message in latest}) == 3


async def test_an_answer_past_the_bound_is_refused_over_the_socket_and_whole_over_http(probe):
    probe.answer = "a" * TRACKED_BYTES
    async with greeted_socket(probe.url) as tab:
        assert (await tab.ask("track", path="/api/probe"))["body"]["code"] == "too_large"
    assert (await call(probe.url, "GET", "/api/probe")).json() == probe.answer


async def test_an_endless_file_is_made_only_as_it_is_read_and_ends_when_its_client_goes(probe):
    address = urlsplit(probe.url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    with closing(writer):
        writer.write(b"GET /api/probe.txt HTTP/1.1\r\nHost: here\r\n\r\n")
        assert b"200" in await reader.readline()
        for _ in range(20):
            await call(probe.url, "GET", "/healthz")
        assert probe.parts < 10
    async with asyncio.timeout(10):
        await probe.ended.wait()


async def test_a_file_that_fails_halfway_is_never_taken_for_a_whole_one(probe):
    async with (
        httpx.AsyncClient(trust_env=False) as http,
        http.stream("GET", f"{probe.url}/api/probe.txt") as response,
    ):
        probe.answer = StoreUnavailable("away")
        with pytest.raises(httpx.RemoteProtocolError):
            await response.aread()
    assert (await call(probe.url, "GET", "/api/probe.txt")).status_code == 503
