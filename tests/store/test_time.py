"""A store's time, when Redis's clock is set back."""

import asyncio
from types import SimpleNamespace

import pytest

from cellrace_store import clock, keys
from cellrace_store.overview import overview, problems
from cellrace_store.partition.lease import Lease
from tests.support.lines import winning_line
from tests.support.services import open_store, services
from tests.support.sockets import greeted_socket

HOUR = 3_600_000


@pytest.fixture
def read_after(monkeypatch):
    """Lets some seconds pass, reads Redis's clock at the given time, and returns the store's."""
    machine, steady = SimpleNamespace(seconds=0), clock.SteadyTime()
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: machine.seconds))
    steady.follow(10 * HOUR, 0)

    def read_after(seconds, redis_time):
        machine.seconds += seconds
        steady.follow(redis_time, steady.now())
        return steady.now()

    return read_after


def test_time_runs_on_through_a_step_back_and_lets_the_clock_catch_up(read_after):
    assert read_after(2, 9 * HOUR + 2000) == 10 * HOUR + 2000
    assert read_after(100, 9 * HOUR + 102_000) == 10 * HOUR + 101_900
    assert read_after(1000 * 3600, 1009 * HOUR + 102_000) == 1009 * HOUR + 102_000


def test_a_step_back_that_is_undone_leaves_no_trace(read_after):
    read_after(2, 9 * HOUR + 2000)
    assert read_after(2, 10 * HOUR + 4000) == 10 * HOUR + 4000


async def test_a_restart_of_everything_finds_the_time_that_the_store_had_reached(new_redis):
    server = new_redis()
    store = await open_store(server.url)
    await store.prepare()
    store.connection.time.reach(reached := store.clock.now() + 24 * HOUR)
    await store.refresh()
    await store.connection.call("GET", keys.RESTORE_LOCK)
    await store.close()
    server.kill()
    server.start()
    store = await open_store(server.url)
    assert store.clock.now() >= reached
    assert store.clock.today() == clock.day_of(reached)
    await store.close()


async def test_a_game_has_its_true_time_on_a_store_that_is_an_hour_past_the_clock(store, redis_url):
    # A backup has no more than this to tell the time by.
    reached = store.clock.now() + HOUR
    await store.connection.call("HSET", keys.PartitionKeys(3).state, "cursor", f"{reached}-0")
    async with services(redis_url) as site, greeted_socket(site.url) as player:
        room, line = (await player.ask("create", mode="solo", deal=1))["room"], winning_line(1)
        await player.play(room, line[:1])
        await asyncio.sleep(0.2)
        await player.play(room, line[1:], first=2)
        record = await site.store.logs.record(room)
        assert record.starts_at >= reached
        assert 190 < record.seats[0].times[-1] < 60_000
        found = await overview(site.store)
        assert any("clock has been set back" in note for note in found.notes)
        assert not [text for _, text in problems(found) if "behind" in text or "running" in text]


async def test_a_worker_that_died_before_the_step_keeps_no_partition(store):
    await store.connection.call("SET", keys.PartitionKeys(0).lease, "dead", "PX", HOUR)
    await store.connection.call("ZADD", keys.WORKERS, store.clock.now() + HOUR, "dead")
    assert await store.roster.workers(heartbeat_of="live") == ["live"]
    assert await Lease.acquire(store.connection, 0, "live")
