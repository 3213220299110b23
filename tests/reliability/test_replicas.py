"""One primary with a replica, behind one address."""

import asyncio
import json
import signal
import socket
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from cellrace_game.worker import Worker
from cellrace_gateway.server import serve
from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.replicas import SETTLING_SECONDS, Replicas, replicas_in_sync
from cellrace_store.store import Store
from loadtests.faults.proxy import Proxy
from loadtests.support.cluster import ask
from loadtests.support.processes import archive_of, wait_for
from tests.hosting.tools import cellrace, refusal_of
from tests.reliability.conftest import Fragile
from tests.support.services import eventually, open_store, running
from tests.support.sockets import call, greeted_socket


async def follow(replica, primary):
    await asyncio.to_thread(ask, replica, "REPLICAOF", "127.0.0.1", primary.port)

    def is_in_sync():
        return ask(primary, "INFO").get("slave0", {}).get("state") == "online"

    await asyncio.to_thread(wait_for, is_in_sync, "the replica")


@pytest.fixture
async def pair(new_redis, request):
    """A gateway and a worker. They have no `--replicas`, unless the test gives a number."""
    primary, replica = (new_redis(repl_diskless_sync_delay=0) for _ in range(2))
    await follow(replica, primary)
    async with AsyncExitStack() as stack:
        proxy = Proxy(primary.port)
        stack.push_async_callback(proxy.close)
        store = await Store.open(
            await proxy.url_for("all"),
            archive_of(primary.url),
            replicas=getattr(request, "param", None),
        )
        stack.push_async_callback(store.close)
        await store.prepare(1)
        listener = socket.create_server(("127.0.0.1", 0))
        site = Fragile(primary, store, f"http://127.0.0.1:{listener.getsockname()[1]}")
        await stack.enter_async_context(running(serve(store, listener, rate_limits=False)))
        stack.push_async_callback(site.stop_worker)
        await site.start_worker()
        player = await stack.enter_async_context(greeted_socket(site.url))
        room = (await player.ask("create", mode="solo", deal=1))["room"]
        await player.play(room, ["6a"])
        yield SimpleNamespace(**locals())


async def outcome_of_play(pair, seq, move):
    answer = await pair.player.ask("play", room=pair.room, seq=seq, move=move)
    return answer.get("code", answer["t"])


async def until_stored(pair, seq, move):
    async def is_stored():
        return await outcome_of_play(pair, seq, move) in ("played", "duplicate")

    await eventually(is_stored)


async def status_of(server):
    done = await asyncio.to_thread(cellrace, "status", "--json", redis=server.url)
    return json.loads(done.stdout)


async def test_nothing_is_acknowledged_while_the_replica_hangs(pair):
    pair.replica.popen.send_signal(signal.SIGSTOP)
    # The primary has the move by the second time, and still it is no `duplicate`.
    assert [await outcome_of_play(pair, 2, "6b") for _ in range(2)] == ["unavailable"] * 2
    refused = [
        await call(pair.site.url, "POST", "/api/players"),
        await call(pair.site.url, "GET", f"/api/rooms/{pair.room}"),
        await call(pair.site.url, "GET", "/readyz"),
    ]
    assert [each.status_code for each in refused] == [503] * 3
    status = await status_of(pair.primary)
    assert status["workers"]
    assert "too few replicas" in status["problems"][0]
    assert "0 in sync, and writes wait for 1" in status["problems"][0]

    pair.replica.popen.send_signal(signal.SIGCONT)
    await until_stored(pair, 2, "6b")
    assert (await pair.store.logs.record(pair.room)).seats[0].commands == ["6a", "6b"]


async def test_a_claim_that_another_link_made_is_not_confirmed_by_asking_again(pair):
    other = await open_store(pair.primary.url, replicas=0)
    pair.replica.popen.send_signal(signal.SIGSTOP)
    await other.days.claim("2030-01-01", pair.player.id, pair.room)
    await other.close()
    with pytest.raises(StoreUnavailable, match="replicas"):
        await pair.store.days.claim("2030-01-01", pair.player.id, pair.room)


@pytest.mark.parametrize("pair", [0, None], indirect=True)
async def test_all_goes_on_after_a_switchover_that_leaves_the_old_links_open(pair):
    async def use_every_kind_of_write():
        made = await pair.player.ask("create", mode="solo", deal=2, key=str(pair.proxy.redis_port))
        code = await call(pair.site.url, "POST", "/api/me/transfer", token=pair.player.token)
        return made["t"] == "room" and code.is_success

    assert await use_every_kind_of_write()
    await asyncio.to_thread(ask, pair.primary, "FAILOVER")
    await asyncio.to_thread(wait_for, lambda: ask(pair.replica, "INFO")["role"] == "master", "it")
    pair.proxy.redis_port = pair.replica.port

    await until_stored(pair, 2, "6b")
    await eventually(use_every_kind_of_write)
    assert (await pair.store.logs.record(pair.room)).seats[0].commands == ["6a", "6b"]


@pytest.mark.parametrize("pair", [0, None], indirect=True)
async def test_subscriptions_that_reach_a_replica_while_the_address_changes_are_made_again(pair):
    def are_at(server):
        channels = str(ask(server, "PUBSUB", "SHARDCHANNELS"))
        return ":commands" in channels and pair.room in channels

    pair.proxy.redis_port = pair.replica.port
    await asyncio.to_thread(ask, pair.primary, "CLIENT", "KILL", "TYPE", "pubsub")
    await asyncio.to_thread(wait_for, lambda: are_at(pair.replica), "the stray subscriptions")
    pair.proxy.redis_port = pair.primary.port

    await until_stored(pair, 2, "6b")
    await asyncio.to_thread(wait_for, lambda: are_at(pair.primary), "the subscriptions")


@pytest.mark.parametrize("pair", [0], indirect=True)
async def test_with_replicas_0_nothing_waits_and_status_says_what_is_at_stake(pair):
    status = await status_of(pair.primary)
    assert status["durable"] is False
    assert "can lose the last moves" in " ".join(status["notes"])
    pair.replica.popen.send_signal(signal.SIGSTOP)
    assert await outcome_of_play(pair, 2, "6b") == "played"
    assert "cmdstat_wait" not in ask(pair.primary, "INFO", "commandstats")


async def test_status_names_a_service_that_was_started_with_a_lower_number(pair):
    careless = await open_store(pair.primary.url, replicas=0)
    async with running(Worker(careless).run()):

        async def is_named():
            problems = " ".join((await status_of(pair.primary))["problems"])
            return "has --replicas 0, not 1" in problems

        await eventually(is_named)
    await careless.close()


async def test_a_replica_is_waited_for_from_when_it_joins_until_the_host_lowers_the_number(
    new_redis,
):
    primary, replica = (new_redis(repl_diskless_sync_delay=0) for _ in range(2))

    async def is_acknowledged(**flag):
        store = await open_store(primary.url, **flag)
        try:
            await store.prepare()
            return bool(await store.players.create("Ann"))
        except StoreUnavailable:
            return False
        finally:
            await store.close()

    async def is_remembered():
        await first.refresh()
        return await first.connection.call("HGET", keys.MARKS, 0) == b"1"

    first = await open_store(primary.url)
    await first.prepare()
    await follow(replica, primary)
    await eventually(is_remembered)
    await first.close()
    for server in (replica, primary):
        server.kill()
    primary.start()
    assert not await is_acknowledged()
    assert "restart the services with --replicas 0" in (await status_of(primary))["problems"][0]
    assert await is_acknowledged(replicas=0)
    assert await is_acknowledged()


def test_a_replica_counts_once_and_only_while_it_keeps_up():
    lines = [
        "slave0:ip=10.0.0.1,port=6379,state=online,offset=5,lag=1",
        "slave1:ip=10.0.0.1,port=6379,state=online,offset=9,lag=0",
        "slave2:ip=10.0.0.2,port=6379,state=online,offset=5,lag=30",
        "slave3:ip=10.0.0.3,port=6379,state=wait_bgsave,offset=0,lag=0",
        "slave4:ip=10.0.0.4,port=0,state=online,offset=0,lag=0",
    ]
    assert replicas_in_sync("\r\n".join(lines)) == 1


def test_each_primary_of_a_cluster_keeps_its_own_number_through_a_failover():
    nodes = SimpleNamespace(first_slots={"a": 0, "b": 8192})
    replicas = Replicas(nodes, None)
    for slot, count in [(0, 2), (8192, 1), (8192, 0)]:
        replicas.note(slot, count)
        replicas.settle()
    assert [replicas.awaited(node) for node in ("a", "b", "promoted")] == [2, 1, 2]
    nodes.first_slots = {"a": 0, "promoted": 8192}
    assert replicas.awaited("promoted") == 1


@pytest.mark.parametrize(("seconds", "afterwards"), [(SETTLING_SECONDS, 1), (0, 2)])
def test_an_extra_replica_is_waited_for_and_remembered_only_once_it_has_stayed(
    monkeypatch, seconds, afterwards
):
    monkeypatch.setattr("cellrace_store.redis.replicas.SETTLING_SECONDS", seconds)
    replicas, awaited = Replicas(SimpleNamespace(first_slots={None: 0}), None), []
    for count in (0, 1, 2, 0):
        replicas.note(0, count)
        replicas.settle()
        awaited.append(replicas.awaited(None))
    assert awaited == [0, 1, 2, afterwards]


def test_the_private_redis_takes_no_replicas(tmp_path):
    assert "needs --redis" in refusal_of("serve", "--replicas", 1, data=tmp_path)
