"""The services inside the test's own process, on a real Redis, with a clock that it can move."""

import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from redis import Redis

from cellrace.settings import COMMON, minutes_of
from cellrace_daily.service import DailyService
from cellrace_game.worker import Worker
from cellrace_gateway.server import serve
from cellrace_store.clock import Clock
from cellrace_store.migrations.upgrade import upgrade
from cellrace_store.store import Store
from loadtests.support.processes import archive_of
from tests.support.deals import stock
from tests.support.sockets import call

HEATS = minutes_of(COMMON.heats)


async def open_store(redis_url, **options):
    return await Store.open(redis_url, archive_of(redis_url), **options)


async def eventually(probe, seconds=30):
    """Call the async `probe` until it gives something true, and return that."""
    async with asyncio.timeout(seconds):
        while not (found := await probe()):
            await asyncio.sleep(0.03)
    return found


async def hint_for(socket, room):
    """The solver runs at low priority, so on a busy machine it may need asking again."""

    async def settled():
        hint = await socket.ask("hint", room=room)
        return hint.get("verdict") in ("winnable", "lost") and hint

    return await eventually(settled, 120)


@dataclass
class Services:
    urls: list[str]
    store: Store
    clock: Clock
    workers: list[asyncio.Task]

    @property
    def url(self):
        return self.urls[0]

    def set_time(self, moment):
        self.clock.offset += moment - self.clock.now()


@asynccontextmanager
async def running(work):
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled(), task.exception()


@asynccontextmanager
async def services(
    redis_url, gateways=1, workers=1, start_at=None, archive=None, lifetimes=None, **worker
):
    """`archive` is a URL. With `Lifetimes(linger=0)`, what has ended leaves Redis at once."""
    clock = Clock()
    clock.offset = start_at - clock.now() if start_at else 0
    store = await Store.open(redis_url, archive or archive_of(redis_url), clock, lifetimes)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(store.close)
        assert not await upgrade(store)
        await store.prepare()
        with Redis.from_url(redis_url, protocol=2) as client:
            if not store.connection.is_cluster:
                stock(client)
        listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(gateways)]
        urls = [f"http://127.0.0.1:{listener.getsockname()[1]}" for listener in listeners]
        for work in [
            DailyService(store, daily_par_budget=0.05).run(),
            *(serve(store, listener, rate_limits=False, heats=HEATS) for listener in listeners),
        ]:
            await stack.enter_async_context(running(work))
        tasks = [
            await stack.enter_async_context(running(Worker(store, **worker).run()))
            for _ in range(workers)
        ]

        async def is_ready():
            if not await store.deals.of_day(clock.today()):
                return False
            ready = [(await call(url, "GET", "/readyz")).is_success for url in urls]
            return all(ready) and (await store.deals.pool_sizes())["freecell"]

        await eventually(is_ready, 120)
        yield Services(urls, store, clock, tasks)
