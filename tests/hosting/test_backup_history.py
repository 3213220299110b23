"""One backup of Redis and the archive."""

import json
import sqlite3
import time
from contextlib import closing

import httpx
import pytest

from cellrace_archive.urls import sqlite_url
from cellrace_store.backup import restore
from cellrace_store.errors import StoreUnavailable
from loadtests.support.processes import free_port, service, wait_for
from tests.hosting.test_fixtures import without_additions
from tests.hosting.tools import ROOT, client_of, contents, output_of, refusal_of
from tests.support.stack import serve

OLD = ROOT / "tests" / "fixtures" / "store-1.backup"
EXPECTED = json.loads(OLD.with_suffix(".json").read_text())


def offset():
    return EXPECTED["now"] - time.time()


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """Of a store of format 1, taken once its history has moved to SQLite."""
    folder = tmp_path_factory.mktemp("history")
    output_of("restore", OLD, data=folder / "data")
    with serve(folder, clock_offset=offset(), archive_linger=0) as server:

        def has_moved():
            history = json.loads(output_of("status", "--json", data=server.data))["history"]
            return history["games"] and not (history["moving_old"] or history["waiting"])

        wait_for(has_moved, "the history to move")
        assert "archive.sqlite" in output_of("status", data=server.data)
        assert "rows of the archive" in output_of("backup", folder / "file", data=server.data)
    return folder / "file"


def check_answers(folder, url, **archive):
    port, log = free_port(), folder / "services.log"
    settings = {"port": port, "clock_offset": offset()} | archive
    headers = {"Authorization": f"Bearer {EXPECTED['token']}"}
    with (
        service("game", url, log, **settings),
        service("gateway", url, folder / f"{port}.log", **settings) as gateway,
        httpx.Client(base_url=gateway.announced_url("Serving "), trust_env=False) as http,
    ):
        wait_for(lambda: "no answer" not in http.get("/readyz", timeout=30).text, "the worker")
        # The waiting result has been ranked since.
        for path in EXPECTED["answers"].keys() - {"/api/days"}:
            recorded, answer = EXPECTED["answers"][path], http.get(path, headers=headers).json()
            assert without_additions(answer, recorded) == recorded, path


def test_history_goes_to_postgresql_and_on_to_sqlite_with_the_same_answers(
    backup, new_redis, postgres, tmp_path
):
    first, archive, file = new_redis().url, postgres.new_database(), tmp_path / "file"
    output_of("restore", backup, redis=first, archive=archive)
    assert "archive" in refusal_of("backup", file, redis=first, archive="")
    output_of("backup", file, redis=first, archive=archive)
    check_answers(tmp_path, first, archive=archive)

    old_archive = sqlite_url(backup.parent / "data" / "archive.sqlite")
    assert "archive" in refusal_of("game", redis=first, archive=old_archive)

    second = new_redis().url
    output_of("restore", file, redis=second)
    check_answers(tmp_path, second)


@pytest.mark.parametrize("kind", ["another store's", "away"])
def test_an_archive_that_cannot_take_the_history_leaves_redis_empty(backup, redis_url, kind):
    archive, cause = {
        "another store's": (sqlite_url(backup.parent / "data" / "archive.sqlite"), "is not empty"),
        "away": (f"postgresql://me:w0rd@127.0.0.1:{free_port()}/none", "Connection refused"),
    }[kind]
    refusal = refusal_of("restore", backup, redis=redis_url, archive=archive)
    assert cause in refusal
    assert "w0rd" not in refusal
    with client_of(redis_url) as client:
        assert contents(client) == {}


@pytest.mark.parametrize("name", ["logs", "ratings", "game_totals"])
def test_a_restore_refuses_a_database_where_another_program_has_a_table_of_our_names(
    backup, redis_url, tmp_path, name
):
    with closing(sqlite3.connect(tmp_path / "shared", isolation_level=None)) as other:
        other.execute(f"CREATE TABLE {name} AS SELECT 'theirs'")
        url = sqlite_url(tmp_path / "shared")
        assert f"({name})" in refusal_of("restore", backup, redis=redis_url, archive=url)
        assert other.execute(f"SELECT * FROM {name}").fetchall() == [("theirs",)]


def test_a_restore_leaves_another_alembic_programs_version_alone(backup, redis_url, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shared", isolation_level=None)) as other:
        other.execute("CREATE TABLE alembic_version AS SELECT 'ae10' AS version_num")
        output_of("restore", backup, redis=redis_url, archive=sqlite_url(tmp_path / "shared"))
        assert other.execute("SELECT * FROM alembic_version").fetchall() == [("ae10",)]


def test_a_restore_that_ends_after_filling_the_archive_can_be_run_again(
    backup, redis_url, postgres, monkeypatch
):
    places, write = {"redis": redis_url, "archive": postgres.new_database()}, restore._write

    async def write_and_die(*arguments):
        await write(*arguments)
        raise StoreUnavailable("killed")

    with monkeypatch.context() as patched:
        patched.setattr(restore, "_write", write_and_die)
        assert "run it again" in refusal_of("restore", backup, **places)
    assert "rows" in output_of("restore", backup, **places)
    assert json.loads(output_of("status", "--json", **places))["history"]["games"]
