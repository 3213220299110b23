"""From format 1, whose processes are imitated by what they write."""

import asyncio
import json
import time
from contextlib import ExitStack

import httpx
import msgspec
import pytest

from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.format import FORMAT
from cellrace_store.migrations import upgrade
from cellrace_store.redis import lua
from loadtests.support.processes import free_port, service, wait_for
from tests.hosting.tools import ROOT, cellrace, client_of, contents, output_of, refusal_of
from tests.support.sockets import is_ready

STATES = [keys.PartitionKeys(partition).state for partition in range(4)]


def report_of_format_1(name, process, age):
    return msgspec.msgpack.encode([name, process, time.time() - age, b""])


def lasting(client):
    return {key: value for key, value in contents(client).items() if key != keys.PROCESSES.encode()}


def test_new_services_wait_in_good_health_for_an_older_one_and_then_upgrade(redis_url, tmp_path):
    port, names = free_port(), ("gateway", "game", "daily")
    url, logs = f"http://127.0.0.1:{port}", [tmp_path / f"{name}.log" for name in names]
    output_of("restore", ROOT / "tests" / "fixtures" / "store-1.backup", redis=redis_url)
    with ExitStack() as stack:
        client = stack.enter_context(client_of(redis_url))
        client.hset(keys.PROCESSES, "old-1-a", report_of_format_1("daily", "old-1-a", -3600))
        before = lasting(client)
        for name, log in zip(names, logs, strict=True):
            stack.enter_context(service(name, redis_url, log, port=port, par_seconds=0.2))
        wait_for(lambda: all("daily old-1-a" in log.read_text() for log in logs), "its name")

        assert httpx.get(f"{url}/healthz", trust_env=False).status_code == 200
        assert httpx.post(f"{url}/api/players", trust_env=False).status_code == 503
        for name in names:
            assert cellrace("health", name, redis=redis_url, port=port).returncode == 0
        status = json.loads(output_of("status", "--json", redis=redis_url))
        assert (status["format"], status["older"]) == (1, ["daily old-1-a"])
        assert len(status["waiting"]) == 3
        assert "daily old-1-a" in refusal_of("admin", "ban", "jfttnc77sam5", redis=redis_url)
        assert lasting(client) == before

        client.hdel(keys.PROCESSES, "old-1-a")
        wait_for(lambda: is_ready(url), "the upgraded server")
        assert client.hmget(keys.META, "format", upgrade.UNFINISHED) == [b"%d" % FORMAT, None]
    assert not any("Traceback" in log.read_text() for log in logs)


@pytest.fixture
async def old(store):
    await store.connection.call("HSET", keys.META, "format", 1)
    await store.connection.many(("HSET", state, "epoch", 7) for state in STATES)
    return store


async def epochs_of(store):
    return [int(await store.connection.call("HGET", state, "epoch")) for state in STATES]


async def test_a_frozen_older_worker_can_neither_commit_nor_take_a_partition_again(old):
    redis = old.connection.call
    await redis("HSET", keys.PROCESSES, "frozen", report_of_format_1("game", "frozen", 60))
    await redis("SET", "cr:{0}:lease", "frozen", "PX", 60_000)
    assert await asyncio.gather(upgrade.upgrade(old), upgrade.upgrade(old)) == [[], []]
    assert await epochs_of(old) == [9] * 4
    for lease in (f"cr:{{{n}}}:{name}" for n in range(4) for name in ("lease", "owner")):
        assert await redis("GET", lease) not in (None, b"frozen")
        assert await redis("TTL", lease) == -1


async def test_an_older_worker_whose_clock_is_behind_is_still_waited_for(old):
    await old.connection.call(
        "HSET", keys.PROCESSES, "slow", report_of_format_1("game", "slow", 60)
    )
    await old.connection.call("ZADD", keys.WORKERS, old.clock.now() + 600_000, "slow")
    assert await upgrade.upgrade(old) == ["game slow"]
    assert await epochs_of(old) == [7] * 4


@pytest.mark.parametrize("scripts", [0, 3, 7])
async def test_an_upgrade_that_is_interrupted_anywhere_is_finished_by_the_next(
    old, scripts, monkeypatch
):
    fence, left = lua.fence, iter(range(scripts))

    async def fence_and_die(*call):
        await fence(*call)
        if next(left, None) is None:
            raise StoreUnavailable("the process died here")

    with monkeypatch.context() as patched:
        patched.setattr(lua, "fence", fence_and_die)
        with pytest.raises(StoreUnavailable):
            await upgrade.upgrade(old)
    assert await upgrade.upgrade(old) == []
    assert await epochs_of(old) == [9] * 4
    stamp = await old.connection.call("HMGET", keys.META, "format", upgrade.UNFINISHED)
    assert stamp == [b"%d" % FORMAT, None]


async def test_commands_that_no_longer_exist_leave_the_streams_and_all_others_stay(old):
    stream, call = keys.PartitionKeys(0).commands, old.connection.call
    play = ["Play", "0-room", None, "ann", 1, "1a"]
    entries = [[play], [["Create", "0-new", None, 1], play], [["Seek", "0-queue", None]]]
    ids = [await call("XADD", stream, "*", "c", msgspec.msgpack.encode(each)) for each in entries]
    await upgrade.upgrade(old)
    left = await call("XRANGE", stream, "-", "+")
    assert [entry for entry, _ in left] == ids
    assert [msgspec.msgpack.decode(fields[1]) for _, fields in left] == [[play], [play], []]
