import asyncio
import itertools
import stat

import msgspec
import pytest

from cellrace_client import Client
from cellrace_store import keys
from cellrace_store.backup import live_copy
from cellrace_store.backup.items import Item, read_items
from cellrace_store.backup.live_copy import take_snapshot
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.connection import Connection
from loadtests.cluster import RedisCluster
from loadtests.processes import CELLRACE
from tests.hosting.tools import client_of, contents, output_of, refusal_of
from tests.support.lines import winning_line
from tests.support.stack import serve

FAR_AHEAD = b"9999999999999-5"


def fill(client):
    """Every kind of key, small and past one page, with awkward values."""
    client.hset(keys.META, mapping={"format": 1, "partitions": 7})
    client.set("cr:bytes", bytes(range(256)) + b"\r\n")
    client.set(b"cr:odd \xff\n", b"")
    client.set("cr:expiring", 1, px=600_000)
    client.hset("cr:hash", mapping={f"field {n}": "Ёж" * (n % 50) for n in range(2500)})
    client.pexpire("cr:hash", 600_000)
    client.sadd("cr:set", *range(2500))
    client.rpush("cr:list", *(n % 7 for n in range(2500)))
    client.zadd("cr:board", {f"player {n}": 252_999_999_999_999 - n for n in range(2500)})
    client.zadd("cr:scores", {"a": 0.1, "b": -1e-7, "c": 2**53 - 1})
    for number in range(250):
        client.xadd("cr:stream", {"r": number}, f"1000-{number}")
    client.xdel("cr:stream", "1000-249", "1000-7")
    client.xadd("cr:trimmed", {"c": 1}, FAR_AHEAD, maxlen=0, approximate=False)


def test_a_backup_goes_through_a_cluster_and_a_folder_unchanged(new_redis, tmp_path):
    with RedisCluster(tmp_path / "cluster") as cluster:
        places = [("--redis", cluster.url), ("--data", tmp_path / "данные 1")]
        check_round_trip(new_redis, tmp_path, places)


def check_round_trip(new_redis, tmp_path, places):
    first, last, file = new_redis(), new_redis(), tmp_path / "store.backup"
    with client_of(first.url) as client:
        fill(client)
        original = contents(client)
    flags = [("--redis", first.url), *places, ("--redis", last.url)]
    for source, target in itertools.pairwise(flags):
        output_of("backup", file, *source)
        assert "Restored 11 keys" in output_of("restore", file, *target)
    assert "not empty" in refusal_of("restore", file, *places[0])
    with client_of(last.url) as client:
        assert contents(client) == original
        lives = {key: life for key in original if (life := client.pttl(key)) != -1}
        assert lives.keys() == {b"cr:expiring", b"cr:hash"}
        assert all(400_000 < life <= 600_000 for life in lives.values())
        assert client.xadd("cr:trimmed", {"c": 2}) == b"9999999999999-6"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_a_snapshot_under_constant_writes_is_one_moment(new_redis):
    await check_snapshots_under_writes(new_redis(appendonly="no").url)


async def test_a_snapshot_of_a_cluster_under_constant_writes_is_one_moment(tmp_path):
    with RedisCluster(tmp_path / "cluster") as cluster:
        await check_snapshots_under_writes(cluster.url)


async def check_snapshots_under_writes(url):
    """Each writer sets its keys in turn, so at any moment they fall by one at most once."""
    connection = await Connection.open(url)
    rings = [[f"cr:ring:{writer}:{place}" for place in range(6)] for writer in range(4)]
    await connection.many(("SET", f"cr:ballast:{n}", n) for n in range(3000))
    await connection.many(("SET", key, 0) for ring in rings for key in ring)

    async def write(ring):
        for lap in itertools.count(1):
            for key in ring:
                await connection.call("SET", key, lap)

    writers = [asyncio.create_task(write(ring)) for ring in rings]
    try:
        taken = [await take_snapshot(connection) for _ in range(4)]
        assert not any(writer.done() for writer in writers)
    finally:
        for writer in writers:
            writer.cancel()
        await asyncio.gather(*writers, return_exceptions=True)
        await connection.close()
    for snapshot in taken:
        items = [msgspec.msgpack.decode(item, type=Item) for item in snapshot.items]
        values = {item.key.decode(): int(item.values[0]) for item in items}
        assert len(values) == 3024
        for ring in rings:
            laps = [values[key] for key in ring]
            assert laps == sorted(laps, reverse=True)
            assert laps[0] - laps[-1] <= 1
    assert laps[-1] > 0


async def test_games_backed_up_as_they_run_play_on_after_a_restore(tmp_path):
    file = tmp_path / "running.backup"
    with serve(tmp_path / "old") as old:
        async with Client(old.url) as player:
            rooms = [await player.create(deal=1) for _ in range(4)]

            async def play(room):
                for command in itertools.cycle(["1a", "undo"]):
                    await room.play(command)
                    await asyncio.sleep(0.01)

            playing = [asyncio.create_task(play(room)) for room in rooms]
            await asyncio.gather(*(room.until(lambda state: state.seats[0].seq) for room in rooms))
            before = [room.seat.seq for room in rooms]
            backup = await asyncio.create_subprocess_exec(
                *CELLRACE, "backup", file, "--data", old.data
            )
            assert await backup.wait() == 0
            assert not any(task.done() for task in playing)
            for task in playing:
                task.cancel()
            await asyncio.gather(*playing, return_exceptions=True)
        assert "not empty" in refusal_of("restore", file, "--data", old.data)
        assert "Lost partition" not in old.log.read_text()

    output_of("restore", file, "--data", tmp_path / "new" / "data")
    with serve(tmp_path / "new") as new:
        async with Client(new.url, token=player.token) as player:
            for room, acknowledged in zip(rooms, before, strict=True):
                stored = await player.http("GET", f"/api/rooms/{room.id}")
                commands = stored["seats"][0]["commands"]
                assert len(commands) >= acknowledged
                assert commands == (["1a", "undo"] * len(commands))[: len(commands)]
                again = await player.join(room.id)
                if again.seat.seq % 2:
                    await again.play("undo")
                for command in winning_line(1):
                    tally = await again.play(command)
                assert tally.status == "won"


def test_a_backup_leaves_out_leases_limits_codes_and_the_keys_of_others(new_redis, tmp_path):
    source, target, file = new_redis(), new_redis(), tmp_path / "store.backup"
    partition = keys.PartitionKeys(12)
    transient = [partition.lease, keys.WORKERS, keys.PROCESSES, keys.RESTORE_LOCK]
    transient += [keys.allowance("hints", "127.0.0.1"), keys.transfer("CODE")]
    with client_of(source.url) as client:
        client.hset(keys.META, mapping={"format": 1, "partitions": 4})
        client.mset(dict.fromkeys([*transient, partition.state, "theirs"], 1))
    output_of("backup", file, redis=source.url)
    with client_of(target.url) as client:
        client.set("another", 1)
        output_of("restore", file, redis=target.url)
        assert set(client.keys()) == {b"another", keys.META.encode(), partition.state.encode()}


def test_a_failed_backup_leaves_the_earlier_file_and_no_other(new_redis, tmp_path):
    source, file = new_redis(), tmp_path / "backups" / "store.backup"
    file.parent.mkdir()
    file.write_bytes(b"the earlier backup")
    with client_of(source.url) as client:
        fill(client)
        client.execute_command("ACL", "SETUSER", "default", "-zscan")
    assert "zscan" in refusal_of("backup", file, "--redis", source.url)
    assert list(file.parent.iterdir()) == [file]
    assert file.read_bytes() == b"the earlier backup"


async def test_a_store_that_never_holds_still_gives_an_error_and_no_torn_copy(
    new_redis, monkeypatch
):
    """A write slips into every round, as it does when each pause runs out too early."""
    server = new_redis(appendonly="no")
    connection = await Connection.open(server.url)
    monkeypatch.setattr(live_copy, "PAUSE_MS", 1)
    monkeypatch.setattr(live_copy, "PAUSES", 2)
    monkeypatch.setattr(live_copy, "BETWEEN_PAUSES_SECONDS", 0)

    async def read_and_then_write(link, names):
        items = await read_items(link, names)
        await connection.call("INCR", "cr:restless")
        return items

    monkeypatch.setattr(live_copy, "read_items", read_and_then_write)
    try:
        await connection.call("INCR", "cr:restless")
        with pytest.raises(StoreUnavailable, match="services stopped"):
            await take_snapshot(connection)
    finally:
        await connection.close()
