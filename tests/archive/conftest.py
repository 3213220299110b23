from contextlib import AsyncExitStack

import pytest

from cellrace_archive.urls import sqlite_url
from cellrace_store.clock import Clock, day_start
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.store import Store
from loadtests.support.processes import archive_of
from tests.archive.past import FIRST_DAY, Past


@pytest.fixture(params=["sqlite", "postgresql"])
def archive_url(request, tmp_path):
    if request.param == "sqlite":
        return sqlite_url(tmp_path / "archive.sqlite")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def quick_redis(new_redis):
    """None of these tests kills Redis, so they need not wait for its disk."""
    return new_redis(appendonly="no").url


@pytest.fixture
async def open_past(quick_redis):
    """Opens the test's store. All share one clock, which starts at noon on the first day."""
    clock = Clock(day_start(FIRST_DAY) + 12 * 3_600_000 - Clock().now())
    async with AsyncExitStack() as stack:

        async def open_past(archive=None, url=quick_redis, **lifetimes):
            store = await Store.open(
                url, archive or archive_of(url), clock, Lifetimes(**{"linger": 0} | lifetimes)
            )
            stack.push_async_callback(store.close)
            await store.prepare()
            return Past(store)

        yield open_past


@pytest.fixture
async def past(open_past, archive_url):
    return await open_past(archive_url)
