"""A store keeps to its own archive, and the archive to its schema."""

import asyncio
import threading
from unittest.mock import patch

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from cellrace_archive import archive, database, tables
from cellrace_archive.urls import sqlite_url
from cellrace_store.errors import ArchiveUnavailable, StoreUnusable
from cellrace_store.history.progress import progress
from cellrace_store.store import Store
from loadtests.support.processes import free_port


def test_the_migrations_make_the_schema(archive_url):
    engine = database.open_engine(archive_url)
    with engine.begin() as connection:
        assert database.revision(connection) is None
        database.migrate(connection)
        assert database.revision(connection) == database.REVISION
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
    engine.dispose()


async def test_a_store_refuses_no_archive_an_empty_one_and_another_stores(
    past, open_past, quick_redis, new_redis, tmp_path
):
    others = sqlite_url(tmp_path / "other.sqlite")
    await open_past(others, new_redis().url)
    for url, reason in (
        (None, "none was given"),
        (sqlite_url(tmp_path / "empty.sqlite"), "it is empty"),
        (others, "it has the id"),
    ):
        with pytest.raises(StoreUnusable, match=reason) as refusal:
            await Store.open(quick_redis, archive=url)
        assert past.store.archive.id in str(refusal.value)


async def test_a_service_without_the_archive_stops_when_another_brings_one(open_past, tmp_path):
    without = await open_past(None)
    await open_past(sqlite_url(tmp_path / "archive.sqlite"))
    with pytest.raises(StoreUnusable, match="--archive"):
        await without.store.refresh()


async def test_an_archive_out_of_reach_is_checked_when_it_answers(open_past, tmp_path):
    past = await open_past(sqlite_url(tmp_path / "archive.sqlite"))
    room = (await past.game(await past.player())).room
    await past.archive()
    store = (await open_past(sqlite_url(tmp_path / "unmounted" / "archive.sqlite"))).store
    with pytest.raises(ArchiveUnavailable, match="unable to open"):
        await store.logs.get(room)
    (tmp_path / "unmounted").mkdir()
    with pytest.raises(ArchiveUnavailable, match="it is empty"):
        await store.logs.get(room)
    with pytest.raises(StoreUnusable, match="it is empty"):
        await store.archive.bind()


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
    newer = text("UPDATE alembic_version SET version_num = '9999'")
    await past.store.archive.write(lambda sql: sql.connection.execute(newer).rowcount)
    with pytest.raises(StoreUnusable, match="upgrade cellrace"):
        await open_past(archive_url)


@pytest.mark.parametrize("url", ["", "archive.sqlite", "sqlite://", "mysql://ann:secret@db/x"])
async def test_a_url_that_cannot_work_is_refused(quick_redis, url):
    with pytest.raises(StoreUnusable, match="the archive's URL cannot be used") as refusal:
        await Store.open(quick_redis, archive=url)
    assert "secret" not in str(refusal.value)


async def test_a_problem_is_reported_without_the_password(open_past):
    past = await open_past(f"postgresql://ann:secret@127.0.0.1:{free_port()}/history")
    await past.game(await past.player())
    found = await progress(past.store)
    assert (found.waiting, found.games) == (2, None)
    assert "refused" in found.problem
    assert "secret" not in repr(found)
