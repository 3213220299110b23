"""A store keeps to its own archive, and the archive to its schema."""

import asyncio
import threading
from contextlib import suppress
from unittest.mock import patch

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from cellrace_archive import archive, database, tables
from cellrace_archive.migrations import schema
from cellrace_archive.urls import postgres_address, sqlite_url
from cellrace_store.errors import ArchiveUnavailable, StoreUnusable
from cellrace_store.history.progress import progress
from cellrace_store.store import Store
from loadtests.support.processes import free_port
from tests.archive.test_routes import down
from tests.hosting.tools import output_of, refusal_of


def test_the_migrations_make_the_schema(archive_url):
    engine = database.open_engine(archive_url)
    with engine.begin() as connection:
        assert schema.revision(connection) is None
        schema.migrate(connection)
        assert schema.revision(connection) == schema.REVISION
        assert (
            compare_metadata(
                MigrationContext.configure(
                    connection, opts={"version_table": schema.VERSION_TABLE}
                ),
                tables.metadata,
            )
            == []
        )
    engine.dispose()


async def test_a_store_refuses_an_empty_archive_and_another_stores(
    past, open_past, quick_redis, new_redis, tmp_path
):
    others = sqlite_url(tmp_path / "other.sqlite")
    await open_past(others, new_redis().url)
    (tmp_path / "empty.sqlite").touch()
    for url, reason in (
        (sqlite_url(tmp_path / "empty.sqlite"), "it is empty"),
        (others, "it has the id"),
    ):
        with pytest.raises(StoreUnusable, match=reason) as refusal:
            await Store.open(quick_redis, archive=url)
        assert past.store.archive.id in str(refusal.value)


async def test_an_archive_out_of_reach_is_checked_when_it_answers(open_past, postgres):
    past, other = await open_past(), postgres.new_database()
    room = (await past.game(await past.player())).room
    await past.archive()
    with down(postgres, other):
        store = (await open_past(other)).store
    with pytest.raises(ArchiveUnavailable, match="it is empty"):
        await store.logs.get(room)


async def test_games_stay_in_redis_when_the_file_is_deleted_until_the_host_starts_a_new_one(
    open_past, quick_redis, tmp_path
):
    url = sqlite_url(tmp_path / "archive.sqlite")
    past = await open_past(url)
    ann = await past.player()
    await past.game(ann)
    await past.archive()
    assert "holds an archive" in refusal_of("new-archive", redis=quick_redis, archive=url)
    (tmp_path / "archive.sqlite").unlink()
    game = await past.game(ann)
    with pytest.raises(ArchiveUnavailable, match=r"its file is gone.*cellrace new-archive"):
        await past.archive()
    assert await past.store.logs.live(game.room)
    assert "cellrace new-archive" in refusal_of("status", redis=quick_redis, archive=url)

    output_of("new-archive", redis=quick_redis, archive=url)
    await past.store.refresh()
    for _ in range(database.CONNECTIONS + 1):
        with suppress(ArchiveUnavailable):
            await past.archive()
    assert await (await open_past(url)).store.games.ended(ann) == (1, [game])


@pytest.mark.parametrize("theirs", [[], ["ae10"]])
def test_an_archive_of_revision_1_moves_to_our_own_version_table(archive_url, theirs):
    engine = database.open_engine(archive_url)
    with engine.begin() as connection:
        schema.migrate(connection, "1")
        connection.execute(text(f"DROP TABLE {schema.VERSION_TABLE}"))
        connection.execute(text("CREATE TABLE alembic_version (version_num text)"))
        for version in ("1", *theirs):
            connection.execute(text("INSERT INTO alembic_version VALUES (:v)"), {"v": version})
        schema.migrate(connection)
        assert schema.revision(connection) == schema.REVISION
        assert inspect(connection).has_table("alembic_version") == bool(theirs)
        if theirs:
            assert connection.scalars(text("SELECT * FROM alembic_version")).all() == theirs
    engine.dispose()


async def test_a_sql_ascii_database_works_and_no_statement_is_left_prepared(open_past, postgres):
    with psycopg.connect(postgres.url, autocommit=True) as admin:
        admin.execute("CREATE DATABASE ascii ENCODING 'SQL_ASCII' TEMPLATE template0")
    past = await open_past(f"{postgres.url.rpartition('/')[0]}/ascii")
    game = await past.game(ann := await past.player())
    await past.archive()

    def prepared(sql):
        """A pooler in transaction mode would hand these to another client."""
        for _ in range(10):
            sql.games.page(ann, 0, 1)
        return sql.connection.scalar(text("SELECT count(*) FROM pg_prepared_statements"))

    assert await past.store.games.ended(ann) == (1, [game])
    assert await past.store.archive.read(prepared) == 0


async def test_a_database_that_hangs_costs_a_bounded_wait_and_few_threads(past):
    released = threading.Event()
    threads = threading.active_count()
    with patch.object(archive, "READ_SECONDS", 0.2):
        hung = (past.store.archive.read(lambda _: released.wait()) for _ in range(20))
        failures = await asyncio.gather(*hung, return_exceptions=True)
    extra = threading.active_count() - threads
    released.set()
    assert {type(each) for each in failures} == {ArchiveUnavailable}
    assert extra <= database.CONNECTIONS
    assert await past.store.archive.read(lambda sql: sql.logs.count()) == 0


async def test_a_newer_archive_is_refused(past, archive_url, open_past):
    newer = text("UPDATE cellrace_version SET version_num = '9999'")
    await past.store.archive.write(lambda sql: sql.connection.execute(newer).rowcount)
    with pytest.raises(StoreUnusable, match="upgrade cellrace"):
        await open_past(archive_url)


@pytest.mark.parametrize(
    "url",
    [
        *("", "archive.sqlite", "sqlite://", "mysql://ann:secret@db/x"),
        *("postgresql://ann:secret/x", "postgresql://ann:1?secret=2@db/x"),
        *("postgresql://db/x?password=a&secret", "postgresql://db/x?password=a&secret=b"),
    ],
)
async def test_a_url_that_cannot_work_is_refused(quick_redis, url):
    with pytest.raises(StoreUnusable, match="the archive's URL cannot be used") as refusal:
        await Store.open(quick_redis, archive=url)
    assert "secret" not in str(refusal.value)


async def test_a_problem_is_reported_with_no_part_of_the_password(open_past):
    place = f"127.0.0.1:{free_port()}/history"
    for password in ("hunter2/ssw0rd", "hunter2@ssw0rd", "hunter2#ssw0rd", "hunter2?ssw0rd"):
        login = f"postgresql://ann:{password}@{place}"
        assert postgres_address(login).password == password
        for url in (login, f"postgresql://{place}?password={password}"):
            store = (await open_past(url)).store
            with pytest.raises(ArchiveUnavailable, match="refused") as failure:
                await store.games.ended("ann")
            said = f"{failure.value} {await progress(store)!r}"
            assert place in said
            assert "hunter2" not in said
            assert "ssw0rd" not in said
