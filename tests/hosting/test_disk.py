"""What Redis's disk keeps of a deleted player, and what a host is told when it is full."""

import asyncio
import json
import socket
from types import SimpleNamespace

import pytest

from cellrace import private_redis
from cellrace.private_redis import PrivateRedis
from cellrace_gateway.server import serve
from cellrace_store.errors import StoreUnavailable
from cellrace_store.store import Store
from loadtests.support.processes import wait_for
from tests.hosting.tools import cellrace, client_of, refusal_of
from tests.support.services import eventually, open_store, running
from tests.support.sockets import call

NAME = "Zebedee Quux"


def is_named_in(folder):
    try:
        return any(
            NAME.encode() in file.read_bytes() for file in folder.rglob("*.*") if file.is_file()
        )
    except FileNotFoundError:
        return True


async def come_and_go(private):
    store = await Store.open(private.url, private.archive_url)
    await store.prepare()
    player = await store.players.create(NAME)
    assert is_named_in(private.folder)
    await store.erase(player.id)
    await store.close()


async def test_a_deleted_name_leaves_the_folder_at_a_start_then_regularly_and_at_a_stop(
    tmp_path, monkeypatch
):
    async def has_gone():
        return not is_named_in(tmp_path)

    private = PrivateRedis(tmp_path)
    async with private.running():
        await come_and_go(private)
    assert is_named_in(tmp_path), "as after a crash"
    (tmp_path / "temp-rewriteaof-bg-7.aof").write_text(NAME)
    (tmp_path / "before-repair-1").mkdir()
    (tmp_path / "before-repair-1" / "old.aof").write_text(NAME)
    monkeypatch.setattr(private_redis, "REPAIR_COPY_HOURS", 0)
    monkeypatch.setattr(private_redis, "REWRITE_SECONDS", 1)
    async with private.running(may_delete=True):
        async with running(private.keep_rewriting()):
            await eventually(has_gone)
            await come_and_go(private)
            await eventually(has_gone)
        await come_and_go(private)
    assert await has_gone()


async def test_a_redis_that_cannot_save_is_named_wherever_a_host_looks(new_redis, caplog):
    server = new_redis(save="3600 1")
    store = await open_store(server.url)
    await store.prepare(1)
    (server.log.parent / "dump.rdb").mkdir()
    with client_of(server.url) as client:
        client.bgsave()
        wait_for(lambda: client.info()["rdb_last_bgsave_status"] == "err", "the save to fail")
    words = "cannot write to its disk, which may be full"
    with pytest.raises(StoreUnavailable, match=words):
        await store.players.create("Ann")

    status = cellrace("status", "--json", "--check", redis=server.url)
    (problem,) = json.loads(status.stdout)["problems"]
    assert (status.returncode, words in problem, "MISCONF" in problem) == (1, True, True)
    assert "Gateways        unknown" in cellrace("status", redis=server.url).stdout
    assert words in cellrace("health", "daily", redis=server.url).stderr

    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    async with running(serve(store, listener)):
        assert (await call(url, "GET", "/readyz")).json()["reason"] == "disk_full"
        await eventually(lambda: asyncio.sleep(0, words in caplog.text))
    assert "is running" not in caplog.text
    server.kill()
    await store.close()


async def test_the_full_disk_of_a_private_redis_is_named(tmp_path, monkeypatch, caplog):
    private, words = PrivateRedis(tmp_path), f"the disk of {tmp_path} is full"
    async with private.running() as child:
        store = await Store.open(private.url, private.archive_url)
        await store.prepare(1)
        await store.close()
        monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
        assert f"Problem: {words}" in cellrace("status", data=tmp_path).stdout
        # Redis exits when it cannot append to its file.
        await child.stop()
        assert words in refusal_of("status", data=tmp_path)
        async with running(child.keep()):
            await eventually(lambda: asyncio.sleep(0, words in caplog.text))
