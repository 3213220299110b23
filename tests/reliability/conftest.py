import asyncio
import socket
from contextlib import AsyncExitStack, ExitStack
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
import redis

from cellrace_game.worker import Worker
from cellrace_gateway.server import serve
from loadtests.support.processes import RedisServer, free_port, service, wait_for
from tests.support.services import HEATS, eventually, open_store, running
from tests.support.sockets import call


def status_of_moves(readyz):
    """These servers have no daily service, so their deals are never proved."""
    return 200 if readyz.json().get("reason") == "deals_unproved" else readyz.status_code


def is_carrying_moves(url):
    try:
        return status_of_moves(httpx.get(f"{url}/readyz", trust_env=False)) == 200
    except httpx.TransportError:
        return False


@dataclass
class Guarded:
    urls: list[str]
    redis: redis.Redis
    redis_url: str
    folder: Path

    @property
    def url(self):
        return self.urls[0]

    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))


@pytest.fixture(scope="package")
def guarded(tmp_path_factory):
    """Two gateways and a worker as processes, with every limit on and the fullest logs.

    127.0.0.1 is their proxy, so a test chooses its own address with X-Forwarded-For.
    """
    folder = tmp_path_factory.mktemp("guarded")
    with ExitStack() as stack:
        store = stack.enter_context(RedisServer(folder / "redis"))

        def start(name, **settings):
            log = folder / f"{name}{settings.get('port', '')}.log"
            settings |= {"log_level": "debug", "idle_days": 2, "game_days": 30, "countdown": 0}
            return stack.enter_context(service(name, store.url, log, **settings))

        ports = [free_port(), free_port()]
        for port in ports:
            start("gateway", port=port, proxies="127.0.0.1")
        start("game")
        urls = [f"http://127.0.0.1:{port}" for port in ports]
        wait_for(lambda: all(map(is_carrying_moves, urls)), "the gateways to be ready")
        parts = Guarded(urls, stack.enter_context(redis.from_url(store.url)), store.url, folder)
        yield parts
        assert "Traceback" not in parts.logs()


class Fragile:
    """A gateway and a worker in the test's own process, on a Redis that the test may harm."""

    def __init__(self, server, store, url):
        self.server = server
        self.store = store
        self.url = url
        self.redis = store.connection.call
        self._worker = AsyncExitStack()

    async def start_worker(self):
        await self._worker.enter_async_context(running(Worker(self.store).run()))
        await self.until_readyz(200)

    async def stop_worker(self):
        await self._worker.aclose()

    async def until_readyz(self, status):
        async def has_status():
            return status_of_moves(await call(self.url, "GET", "/readyz")) == status

        await eventually(has_status)

    async def restart_redis(self):
        self.server.kill()
        await asyncio.to_thread(self.server.start)


@pytest.fixture
async def fragile(tmp_path):
    async with AsyncExitStack() as stack:
        server = stack.enter_context(RedisServer(tmp_path / "redis"))
        store = await open_store(server.url)
        stack.push_async_callback(store.close)
        await store.prepare(1)
        listener = socket.create_server(("127.0.0.1", 0))
        parts = Fragile(server, store, f"http://127.0.0.1:{listener.getsockname()[1]}")
        metrics = socket.create_server(("127.0.0.1", 0))
        parts.metrics_url = f"http://127.0.0.1:{metrics.getsockname()[1]}"
        gateway = serve(store, listener, rate_limits=False, heats=HEATS, metrics=metrics)
        await stack.enter_async_context(running(gateway))
        stack.push_async_callback(parts.stop_worker)
        await parts.start_worker()
        yield parts
