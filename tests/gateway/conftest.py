import asyncio
import itertools
from contextlib import AsyncExitStack, ExitStack
from dataclasses import dataclass

import pytest
import redis

from cellrace_store import keys
from cellrace_store.clock import Clock
from loadtests.support.processes import RedisServer, free_port, service, wait_for
from tests.support.deals import stock
from tests.support.sockets import call, greeted_socket, is_ready
from tests.support.stack import COUNTDOWN_SECONDS


@dataclass
class Site:
    """Two gateways, each on a port of its own, and two workers."""

    urls: list[str]
    redis: redis.Redis

    @property
    def todays_deal(self):
        return int(self.redis.hget(keys.DAILY_DEALS, Clock().today()))


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with ExitStack() as stack:
        store = stack.enter_context(RedisServer(folder))
        ports = [free_port(), free_port()]
        log = folder / "services.log"
        for name in ("daily", "game", "game"):
            stack.enter_context(
                service(name, store.url, log, par_seconds=0.2, countdown=COUNTDOWN_SECONDS)
            )
        for port in ports:
            stack.enter_context(service("gateway", store.url, log, port=port, rate_limits="off"))
        urls = [f"http://127.0.0.1:{port}" for port in ports]
        client = stack.enter_context(redis.Redis(port=store.port, protocol=2))
        stock(client)
        wait_for(lambda: all(map(is_ready, urls)), "the gateways")
        wait_for(lambda: client.hlen(keys.pool("seahaven")), "proved deals")
        yield Site(urls, client)
        assert "Traceback" not in log.read_text()


@pytest.fixture
async def connect(site):
    """Opens greeted sockets, on the two gateways and with the two codecs in turn."""
    ways = itertools.cycle(zip(site.urls, ["json", "msgpack"], strict=True))
    async with AsyncExitStack() as stack:

        async def connect(**options):
            url, codec = next(ways)
            return await stack.enter_async_context(greeted_socket(url, codec=codec, **options))

        yield connect


@pytest.fixture
def http(site):
    async def http(route, who=None, **options):
        method, path = route.split()
        return await call(site.urls[0], method, path, who and who.token, **options)

    return http


@pytest.fixture
def race(connect):
    """Starts a race, and gives its first `room` in play and its racers."""

    async def race(racers=2, **options):
        sockets = [await connect() for _ in range(racers)]
        room = (await sockets[0].ask("create", mode="race", seats=racers, **options))["room"]
        for socket in sockets[1:]:
            await socket.ask("join", room=room)
        for socket in sockets:
            await socket.ask("ready", room=room)
        dealt = await asyncio.gather(*(each.next("room", phase="playing") for each in sockets))
        return dealt[0], *sockets

    return race
