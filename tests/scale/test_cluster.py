"""The services on a real cluster of three nodes, which they know only by one node's URL."""

import asyncio
from contextlib import ExitStack

import psutil
import pytest
from redis.crc import key_slot

from cellrace_client import Client
from cellrace_store import keys
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from loadtests.support.cluster import SLOTS, RedisCluster, ask
from tests.client.test_duels import is_rated, play_open_duel
from tests.support.lines import winning_line
from tests.support.services import eventually
from tests.support.sockets import call, greeted_socket
from tests.support.stack import serve


class Site:
    def __init__(self, folder, cluster):
        self.folder = folder
        self.cluster = cluster
        self.running = ExitStack()

    def restart(self, **settings):
        self.running.close()
        self.server = self.running.enter_context(
            serve(self.folder, redis=self.cluster.url, workers=2, **settings)
        )
        self.url = self.server.url


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with RedisCluster(folder) as cluster:
        site = Site(folder, cluster)
        with site.running:
            site.restart(gateways=2)
            yield site
    for log in folder.glob("serve-*.log"):
        assert "Traceback" not in log.read_text()


async def room_in_each_partition(client, partitions):
    rooms = {}
    while len(rooms) < partitions:
        room = await client.create("solo", deal=1)
        rooms.setdefault(keys.partition_of(room.id), room)
    return list(rooms.values())


async def stored_commands(site, room):
    async def seats():
        # A gateway learns that a slot has moved from one refused write, which it answers with 503.
        answer = await call(site.url, "GET", f"/api/rooms/{room.id}")
        return answer.status_code != 503 and answer.json()["seats"]

    return (await eventually(seats))[0]["commands"]


async def play_all(rooms, commands):
    for command in commands:
        await asyncio.gather(*(room.play(command) for room in rooms))


def start_moving_slot(cluster, key):
    """Move a key's slot to the next node, and return the function that makes that final."""
    slot = key_slot(key.encode())
    index = slot * len(cluster.nodes) // SLOTS
    source, target = cluster.nodes[index], cluster.nodes[index - 1]
    source_id, target_id = (ask(node, "CLUSTER", "MYID") for node in (source, target))
    ask(target, "CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
    ask(source, "CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)

    def move_keys():
        while names := ask(source, "CLUSTER", "GETKEYSINSLOT", slot, 1000):
            ask(source, "MIGRATE", "127.0.0.1", target.port, "", 0, 5000, "KEYS", *names)

    def finish():
        move_keys()
        for node in (target, *cluster.nodes):
            ask(node, "CLUSTER", "SETSLOT", slot, "NODE", target_id)

    move_keys()
    return finish


async def test_a_race_on_the_daily_is_played_and_ranked(site):
    async with greeted_socket(site.url) as host, greeted_socket(site.url) as rival:
        room = (await host.ask("create", mode="race", deal="daily"))["room"]
        await rival.ask("join", room=room)
        for racer in host, rival:
            await racer.ask("ready", room=room)
        dealt = await host.next("room", phase="playing")
        line = winning_line(dealt["deal"])
        await host.play(room, line)
        await rival.next("progress", seat=0)
        await rival.play(room, [line[0], "resign"])
        ended = await host.next("room", phase="ended")
        assert [(seat["place"], seat["ranked"]) for seat in ended["seats"]] == [
            (1, True),
            (2, True),
        ]
        again = await host.ask("create", mode="solo", deal="daily")
        assert (again["deal"], again["seats"][0]["ranked"]) == (dealt["deal"], False)

    async def both_results():
        board = (await call(site.url, "GET", f"/api/daily/{dealt['day']}/leaderboard")).json()
        return board["entries"] if board["total"] == 2 else None

    assert [entry["player"]["id"] for entry in await eventually(both_results)] == [
        host.id,
        rival.id,
    ]


async def test_an_open_duel_is_taken_and_rated(site):
    async with Client(site.url) as ann, Client(site.url) as bob:
        duel = await play_open_duel(ann)
        assert await play_open_duel(bob) == duel
        await is_rated(ann, duel)


async def test_play_goes_on_in_every_partition_when_a_worker_dies(site):
    line = winning_line(1)[:6]
    async with Client(site.url) as client:
        rooms = await room_in_each_partition(client, 4)
        await play_all(rooms, line[:3])
        children = psutil.Process(site.server.process.popen.pid).children()
        next(child for child in children if "game" in child.cmdline()).kill()
        await play_all(rooms, line[3:])
    assert [await stored_commands(site, room) for room in rooms] == [line] * 4
    assert all(ask(node, "KEYS", "cr:*:room:*") for node in site.cluster.nodes)


async def test_play_goes_on_when_a_partition_moves_to_another_node(site):
    line = winning_line(1)[:6]
    async with Client(site.url) as client:
        rooms = await room_in_each_partition(client, 4)
        await play_all(rooms, line[:3])
        start_moving_slot(site.cluster, keys.PartitionKeys(1).commands)()
        await play_all(rooms, line[3:])
    assert [await stored_commands(site, room) for room in rooms] == [line] * 4


async def test_reads_and_scripts_follow_a_key_while_its_slot_moves(site):
    connection, key = await Connection.open(site.cluster.url), "wandering"
    try:

        async def set_and_read(value):
            await lua.set_if_player(connection, key, key, field="field", value=value)
            return await connection.many([("HGET", key, "field"), ("HLEN", "elsewhere")])

        await connection.call("HSET", key, "field", "")
        assert await set_and_read("before") == [b"before", 0]
        finish = start_moving_slot(site.cluster, key)
        assert await set_and_read("during") == [b"during", 0]
        finish()
        assert await set_and_read("after") == [b"after", 0]
    finally:
        await connection.close()


async def test_a_restart_with_more_partitions_keeps_every_game(site):
    line = winning_line(1)[:6]
    async with Client(site.url) as client:
        old = await room_in_each_partition(client, 4)
        await play_all(old, line[:3])
    site.restart(partitions=8)
    async with Client(site.url, token=client.token) as client:
        rooms = [await client.join(room.id) for room in old]
        await play_all(rooms, line[3:])
        new = await room_in_each_partition(client, 8)
        await play_all(new, line)
    assert [await stored_commands(site, room) for room in old + new] == [line] * 12
