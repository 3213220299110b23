"""When Redis or the workers are away, full or behind."""

import asyncio
import resource

import msgspec
import pytest

from cellrace_store import keys
from cellrace_store.partition.sender import STREAM_ENTRIES
from cellrace_store.schema.commands import Join, Person, Play
from loadtests.support.processes import RedisServer, service, wait_for
from tests.support.services import eventually
from tests.support.sockets import call, greeted_socket

KEYS = keys.PartitionKeys(0)


@pytest.fixture
async def player(fragile):
    """Has played `6a` in a game of deal 1, the `room`."""
    async with greeted_socket(fragile.url) as socket:
        socket.room = (await socket.ask("create", mode="solo", deal=1))["room"]
        await socket.play(socket.room, ["6a"])
        yield socket


async def expect_unavailable(fragile, player):
    refused = await player.ask("play", room=player.room, seq=2, move="6b")
    assert (refused["t"], refused["code"]) == ("refused", "unavailable")
    assert (await player.ask("create", mode="solo", deal=2))["code"] == "unavailable"
    answer = await call(fragile.url, "POST", "/api/players")
    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
    await fragile.until_readyz(503)
    assert (await call(fragile.metrics_url, "GET", "/metrics")).status_code == 200
    for path in "/healthz", "/":
        assert (await call(fragile.url, "GET", path)).status_code == 200


async def expect_recovery(fragile, player):
    """On the same connection, and with no process but Redis started again."""
    await fragile.until_readyz(200)
    answer = await player.ask("play", room=player.room, seq=2, move="6b")
    assert answer.get("code", answer["t"]) in ("played", "duplicate")
    await player.play(player.room, ["7b"], first=3)
    assert (await fragile.store.logs.record(player.room)).seats[0].commands == ["6a", "6b", "7b"]


async def test_with_redis_away_all_is_unavailable_until_it_returns(fragile, player):
    fragile.server.kill()
    await expect_unavailable(fragile, player)
    await fragile.restart_redis()
    await expect_recovery(fragile, player)


async def test_with_redis_out_of_memory_all_is_unavailable_until_it_has_some(fragile, player):
    await fragile.redis("CONFIG", "SET", "maxmemory", 1)
    await expect_unavailable(fragile, player)
    assert (await fragile.store.logs.record(player.room)).seats[0].commands == ["6a"]
    await fragile.redis("CONFIG", "SET", "maxmemory", 0)
    await expect_recovery(fragile, player)


async def test_a_move_that_the_disk_cannot_take_is_not_acknowledged(fragile, player, tmp_path):
    (journal,) = (tmp_path / "redis").rglob("*.incr.aof")
    # The limit falls inside the next write, so that Redis leaves half a record behind.
    limit = journal.stat().st_size + 20
    resource.prlimit(fragile.server.popen.pid, resource.RLIMIT_FSIZE, (limit, limit))
    await player.send("play", room=player.room, seq=2, move="6b")
    await asyncio.to_thread(wait_for, lambda: fragile.server.popen.poll(), "Redis to give up")
    await expect_unavailable(fragile, player)
    await fragile.restart_redis()
    await expect_recovery(fragile, player)


async def test_with_no_worker_the_stream_stays_bounded_and_the_gateway_refuses(fragile, player):
    await fragile.stop_worker()
    backlog = msgspec.msgpack.encode([Play(player.room, None, player.id, 1, "6a")])
    room_left = STREAM_ENTRIES - 2 - await fragile.redis("XLEN", KEYS.commands)
    await fragile.store.connection.many([("XADD", KEYS.commands, "*", "c", backlog)] * room_left)

    async def is_full():
        await player.send("play", room=player.room, seq=1, move="6a")
        return await fragile.redis("XLEN", KEYS.commands) >= STREAM_ENTRIES

    await eventually(is_full)
    for _ in range(20):
        refused = await player.ask("play", room=player.room, seq=2, move="6b")
        assert (refused["code"], "behind" in refused["message"]) == ("unavailable", True)
    await fragile.until_readyz(503)
    assert await fragile.redis("XLEN", KEYS.commands) == STREAM_ENTRIES

    await fragile.start_worker()
    await expect_recovery(fragile, player)
    assert await fragile.redis("XLEN", KEYS.commands) < 10


async def test_a_busy_worker_keeps_its_lease_though_another_stands_by(fragile, player, tmp_path):
    await fragile.stop_worker()
    logs = [tmp_path / f"game-{number}.log" for number in range(2)]
    work = msgspec.msgpack.encode([Join(player.room, None, Person("stranger", "Name"))] * 256)

    async def are_settled():
        workers = await fragile.store.roster.workers()
        return len(workers) == 2 and await fragile.redis("GET", KEYS.lease) == workers[0].encode()

    with service("game", fragile.server.url, logs[0]), service("game", fragile.server.url, logs[1]):
        await eventually(are_settled, 120)
        epoch = await fragile.redis("HGET", KEYS.state, "epoch")
        # For longer than a lease lasts, the worker never finds its stream empty.
        until = asyncio.get_running_loop().time() + 2.5
        while asyncio.get_running_loop().time() < until:
            lacking = 256 - await fragile.redis("XLEN", KEYS.commands)
            await fragile.store.connection.many([("XADD", KEYS.commands, "*", "c", work)] * lacking)
            await asyncio.sleep(0.01)
        assert await fragile.redis("XLEN", KEYS.commands) > 0
        await expect_recovery(fragile, player)
        assert await fragile.redis("HGET", KEYS.state, "epoch") == epoch


async def test_an_unreadable_entry_is_set_aside_and_play_goes_on(fragile, player, caplog):
    entries = [b"\xc1 no msgpack", msgspec.msgpack.encode([["NoSuchCommand", 1]]), b"\x91" * 9999]
    for entry in entries:
        await fragile.redis("XADD", KEYS.commands, "*", "c", entry)
    await expect_recovery(fragile, player)
    assert await fragile.redis("LRANGE", KEYS.unreadable, 0, -1) == entries[::-1]
    assert caplog.text.count("Set stream entry") == 3


@pytest.mark.parametrize(
    "tail", [b"\x93\x00", msgspec.msgpack.encode((0, "1h", 5))], ids=["cut short", "illegal move"]
)
async def test_an_unreadable_room_is_set_aside_and_others_play_on(fragile, player, caplog, tail):
    damaged = (await player.ask("create", mode="solo", deal=1))["room"]
    await fragile.stop_worker()
    await fragile.redis("APPEND", KEYS.log(damaged), tail)
    log = await fragile.redis("GET", KEYS.log(damaged))
    await fragile.start_worker()
    for _ in range(2):
        answer = await player.ask("join", room=damaged)
        assert (answer["code"], "damaged" in answer["message"]) == ("no_such_room", True)
    await expect_recovery(fragile, player)
    assert await fragile.redis("LRANGE", KEYS.unreadable, 0, -1) == [log]
    assert await fragile.redis("GET", KEYS.log(damaged)) == log
    assert f"log of {damaged} aside" in caplog.text


def test_a_store_that_is_not_durable_gets_a_warning_that_names_each_setting(tmp_path, guarded):
    settings = {"appendonly": "no", "appendfsync": "everysec", "maxmemory_policy": "allkeys-lru"}
    log = tmp_path / "game.log"
    with RedisServer(tmp_path / "redis", **settings) as redis, service("game", redis.url, log):
        wait_for(lambda: "Took partition" in log.read_text(), "the worker to start")
    (warning,) = (line for line in log.read_text().splitlines() if "not durable" in line)
    for name, value in settings.items():
        assert f"{name.replace('_', '-')} is {value}" in warning
    assert "not durable" not in guarded.logs()


async def test_a_call_to_the_store_never_swallows_a_cancel(store):
    async def keep_calling():
        while not is_over:
            await store.connection.call("HGET", keys.META, "format")

    for turns in range(1, 40):
        is_over, task = False, asyncio.create_task(keep_calling())
        for _ in range(turns):
            await asyncio.sleep(0)
        task.cancel()
        is_over = True
        await asyncio.wait([task])
        assert task.cancelled()
