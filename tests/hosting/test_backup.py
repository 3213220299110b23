import asyncio
import itertools
import pty
import stat
import subprocess
from collections import defaultdict
from contextlib import closing

import pytest

from cellrace_client import Client
from cellrace_store import keys
from cellrace_store.backup import live_copy
from cellrace_store.backup.items import read_items
from cellrace_store.backup.live_copy import copy_redis
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis.connection import Connection
from loadtests.support.cluster import RedisCluster
from loadtests.support.processes import CELLRACE, environment
from tests.hosting.tools import client_of, contents, output_of, refusal_of
from tests.support.lines import winning_line
from tests.support.services import running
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


async def snapshot_of(connection, meanwhile=None):
    """Each key's values, as a restore would leave them."""
    stored = defaultdict(list)

    def write(record):
        for name in record.erased:
            stored.pop(name.decode(), None)
        for item in record.items:
            stored[item.key.decode()] += item.values

    await copy_redis(connection, write, meanwhile)
    return dict(stored)


async def check_snapshots_under_writes(url):
    """Each writer sets its places in turn, so at any moment they fall by one at most once.

    The places are keys, a score in a large sorted set, and one outside Redis, as the archive is.
    """
    connection = await Connection.open(url)
    rings = [[f"cr:ring:{writer}:{place}" for place in range(6)] for writer in range(4)]
    boards = ["cr:board", "cr:{a}:board", "cr:{b}:board", "cr:{b}:board"]
    outside, seen_outside = [0] * 4, []
    await connection.many(("SET", f"cr:ballast:{n}", n) for n in range(3000))
    await connection.many(("SET", key, 0) for ring in rings for key in ring)
    members = [part for number in range(8000) for part in (0, number)]
    await connection.many(("ZADD", board, *members) for board in boards)

    async def write(writer):
        for lap in itertools.count(1):
            await connection.call("ZADD", boards[writer], lap, writer)
            for key in rings[writer]:
                await connection.call("SET", key, lap)
            outside[writer] = lap

    async def look_outside():
        seen_outside[:] = outside

    writers = [asyncio.create_task(write(writer)) for writer in range(4)]
    try:
        for _ in range(3):
            stored = await snapshot_of(connection, look_outside)
            assert len(stored) == 3027
            for writer, ring in enumerate(rings):
                board = stored[boards[writer]]
                scores = dict(zip(board[1::2], board[::2], strict=True))
                assert len(scores) == 8000
                laps = [int(scores[b"%d" % writer]), *(int(stored[key][0]) for key in ring)]
                laps.append(seen_outside[writer])
                assert laps == sorted(laps, reverse=True)
                assert laps[0] - laps[-1] <= 1
        assert laps[-1] > 0
        assert not any(writer.done() for writer in writers)
        for node in await connection.nodes():
            with closing(await connection.link(node)) as link:
                assert await link.call("KEYS", "cr:backup:*") == []
    finally:
        for writer in writers:
            writer.cancel()
        await asyncio.gather(*writers, return_exceptions=True)
        await connection.close()


async def test_a_large_key_that_keeps_changing_is_never_read_while_writes_wait(
    new_redis, monkeypatch
):
    connection, read = await Connection.open(new_redis(appendonly="no").url), []
    await connection.call("HSET", "cr:large", *range(20_000))

    async def note_and_read(link, names):
        read.extend(names)
        return await read_items(link, names)

    async def change():
        for number in itertools.count():
            await connection.call("HSET", "cr:large", 0, number)

    monkeypatch.setattr(live_copy, "read_items", note_and_read)
    try:
        async with running(change()):
            assert len((await snapshot_of(connection))["cr:large"]) == 20_000
    finally:
        await connection.close()
    assert read.count(b"cr:large") == 1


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
    transient += [
        keys.allowance("hints", "127.0.0.1", "salt"),
        keys.SALT,
        keys.transfer("CODE"),
    ]
    with client_of(source.url) as client:
        client.hset(keys.META, mapping={"format": 1, "partitions": 4})
        client.mset(dict.fromkeys([*transient, partition.state, "theirs"], 1))
        client.hset(keys.MARKS, 0, 0)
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
            await snapshot_of(connection)
    finally:
        await connection.close()


def test_a_folder_keeps_its_newest_backups_and_every_other_file(redis_url, tmp_path):
    folder = tmp_path / "backups"
    folder.mkdir()
    older = [folder / f"cellrace-2001010{day}T000000Z.backup" for day in (1, 2, 3)]
    for file in [*older, folder / "cellrace-mine.backup"]:
        file.touch()
    with client_of(redis_url) as client:
        client.hset(keys.META, mapping={"format": 1, "partitions": 1})
    assert "Last backup     none" in output_of("status", redis=redis_url)
    output_of("backup", folder, "--keep", 2, redis=redis_url)
    left = sorted(folder.iterdir())
    assert [file.name for file in left[::2]] == [older[2].name, "cellrace-mine.backup"]
    assert (len(left), left[1].stat().st_size > 0) == (3, True)
    assert "Last backup     20" in output_of("status", redis=redis_url)


def test_a_terminal_is_shown_a_progress_bar(redis_url, tmp_path):
    with client_of(redis_url) as client:
        fill(client)
    screen, terminal = pty.openpty()
    command = [*CELLRACE, "backup", tmp_path / "file", "--redis", redis_url]
    with open(screen, "rb", 0) as shown, open(terminal, "wb", 0) as errors:
        subprocess.run(
            command, stderr=errors, env=environment(redis=redis_url) | {"TERM": "xterm"}, check=True
        )
        assert b"100%" in shown.read(65_536)
