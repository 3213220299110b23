"""The archive's rows, out of one database and into another, whatever its schema's revision.

All of this blocks, so it is called in a thread.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Index, MetaData, exc, func, insert, select, update

from cellrace_archive import database, tables
from cellrace_archive.errors import ArchiveMismatch
from cellrace_archive.migrations import schema
from cellrace_archive.urls import without_secrets
from cellrace_store.backup.file import Rows
from cellrace_store.errors import StoreUnusable

ROWS_A_RECORD = 200
SQLITE_CACHE_KIB = 64 * 1024


@contextmanager
def connected(url: str) -> Iterator[Connection]:
    """Any failure of the database, until the exit, becomes one line."""
    try:
        engine = database.open_engine(url)
    except ValueError as error:
        raise StoreUnusable(f"the archive's URL cannot be used: {error}") from None
    try:
        with engine.connect() as connection:
            yield connection
    except (exc.DBAPIError, ArchiveMismatch) as error:
        cause = getattr(error, "orig", error)
        raise StoreUnusable(f"the archive at {without_secrets(url)} failed: {cause}") from None
    finally:
        engine.dispose()


class Source:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def fix_moment(self) -> None:
        """Whatever is read afterwards is as it is now."""
        self._connection.rollback()
        database.begin_reading(self._connection)
        self.revision = schema.revision(self._connection)
        self.id = schema.archive_id(self._connection)

    def count(self) -> int:
        counts = (select(func.count()).select_from(t) for t in _own(self._connection).sorted_tables)
        return sum(self._connection.scalar(count) or 0 for count in counts)

    def records(self) -> Iterator[Rows]:
        for table in _own(self._connection).sorted_tables:
            query = select(table).execution_options(yield_per=ROWS_A_RECORD)
            for rows in self._connection.execute(query).partitions():
                columns = list(map(str, table.columns.keys()))
                yield Rows(str(table.name), columns, list(map(tuple, rows)))


class Target:
    """It is filled in one transaction, so it ends up whole or as it was."""

    def __init__(self, connection: Connection, new_id: str) -> None:
        self._connection = connection
        self._new_id = new_id
        self._schema = MetaData()
        self._indexes: list[Index] = []

    def is_empty(self) -> bool:
        """What an unfinished restore into the same store has left counts as empty."""
        with self._connection.begin():
            schema.check_names_are_free(self._connection)
            return schema.archive_id(self._connection) in (None, self._new_id)

    def begin(self, revision: str | None) -> None:
        connection = self._connection
        database.begin_writing(connection)
        _own(connection).drop_all(connection)
        connection.exec_driver_sql(f"DROP TABLE IF EXISTS {schema.VERSION_TABLE}")
        if revision is None:
            return
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql(f"PRAGMA cache_size = -{SQLITE_CACHE_KIB}")
        schema.migrate(connection, revision)
        self._schema = _own(connection)
        # An index is built far sooner over all its rows than row by row.
        self._indexes = [index for table in self._schema.sorted_tables for index in table.indexes]
        for index in self._indexes:
            index.drop(connection)

    def add(self, record: Rows) -> None:
        rows = [dict(zip(record.columns, row, strict=True)) for row in record.rows]
        self._connection.execute(insert(self._schema.tables[record.table]), rows)

    def finish(self) -> None:
        """The id is new, so that neither this store nor the old one takes the other's archive."""
        for index in self._indexes:
            index.create(self._connection)
        if self._schema.tables:
            schema.migrate(self._connection)
            self._connection.execute(update(tables.identity).values(id=self._new_id))
        self._connection.commit()


def _own(connection: Connection) -> MetaData:
    """The archive's tables as they are. The database may hold others."""
    found, own = MetaData(), schema.own_tables(connection)
    found.reflect(connection, only=lambda name, _: name in own)
    return found
