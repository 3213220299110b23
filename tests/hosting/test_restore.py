import gzip
import hashlib
import io
import subprocess
import zlib

import pytest

from cellrace_store import keys
from cellrace_store.backup.file import End, Keys, Reader, Writer
from cellrace_store.backup.items import NEVER, Item
from cellrace_store.errors import StoreUnusable
from cellrace_store.format import FORMAT
from loadtests.support.processes import CELLRACE, archive_of
from tests.hosting.tools import client_of, contents, output_of, refusal_of

META = Item(keys.META.encode(), "hash", NEVER, [b"format", b"1", b"partitions", b"4"])


def backup_of(*items):
    file = io.BytesIO()
    writer = Writer(file)
    for record in (Keys([], [META, *items]), End(0)):
        writer.write(record)
    return file.getvalue()


def signed(data):
    return data + hashlib.sha256(data).digest()


def test_every_cut_and_every_changed_byte_is_noticed():
    whole = backup_of(Item(b"cr:list", "list", NEVER, [b"a", b"b"]))
    assert len(next(Reader(io.BytesIO(whole), "it").records()).items) == 2
    cut = [whole[:length] for length in range(len(whole))]
    changed = [whole[:at] + bytes([byte ^ 1]) + whole[at + 1 :] for at, byte in enumerate(whole)]
    converted = [whole.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + whole, gzip.compress(whole)]
    for data in [*cut, *changed, *converted, whole + b"\n", whole + whole]:
        with pytest.raises(StoreUnusable, match=r"is (empty|not a cellrace backup|cut or damaged)"):
            Reader(io.BytesIO(data), "it")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (backup_of()[:-1], "cut or damaged"),
        (signed(b"cellrace backup 1\n" + zlib.compress(b"\x92\x00\x91\x07")), "is damaged"),
        (signed(b"cellrace backup 2\n" + zlib.compress(b"")), "is damaged"),
        (signed(b"cellrace backup %d\nanything" % (FORMAT + 1)), "upgrade cellrace"),
    ],
    ids=["cut", "not items", "no end", "newer"],
)
def test_a_bad_file_is_refused_before_the_folder_is_even_made(data, cause, tmp_path):
    (tmp_path / "file").write_bytes(data)
    assert cause in refusal_of("restore", tmp_path / "file", "--data", tmp_path / "data")
    assert not (tmp_path / "data").exists()


def test_a_store_with_one_key_is_refused_and_untouched(new_redis, tmp_path):
    target, file = new_redis(), tmp_path / "file"
    file.write_bytes(backup_of())
    with client_of(target.url) as client:
        client.set("cr:anything", 1)
        assert "not empty" in refusal_of("restore", file, "--redis", target.url)
        assert contents(client) == {b"cr:anything": b"1"}


def test_a_restore_that_fails_midway_starts_no_service_and_can_be_run_again(new_redis, tmp_path):
    target, file = new_redis(maxmemory="3mb"), tmp_path / "file"
    lists = [Item(b"cr:%d" % n, "list", NEVER, [bytes(1000)] * 4) for n in range(1500)]
    file.write_bytes(backup_of(*lists))
    assert "maxmemory" in refusal_of("restore", file, "--redis", target.url)
    assert "restore into this store has not finished" in refusal_of("game", "--redis", target.url)
    with client_of(target.url) as client:
        assert 1 < client.dbsize() < 1500
        client.config_set("maxmemory", 0)
        client.set(keys.RESTORE_LOCK, 1)
        assert "another restore" in refusal_of("restore", file, "--redis", target.url)
        client.delete(keys.RESTORE_LOCK)
        output_of("restore", file, "--redis", target.url)
        assert client.dbsize() == 1501
        assert {client.llen(item.key) for item in lists} == {4}
        assert client.hgetall(keys.META) == {b"format": b"1", b"partitions": b"4"}


def test_a_backup_may_come_through_a_pipe(redis_url):
    command = [*CELLRACE, "restore", "/dev/stdin", "--redis", redis_url]
    command += ["--archive", archive_of(redis_url)]
    assert b"Restored 1 keys" in subprocess.check_output(command, input=backup_of())
