"""An archive that an event loop can use: each transaction runs in a thread, for a bounded time."""

import asyncio
import secrets
import shutil
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from threading import Thread
from typing import TypeVar

from sqlalchemy import Connection, exc, insert

from cellrace_archive import database, tables
from cellrace_archive.errors import ArchiveFailure, ArchiveLost, ArchiveMismatch
from cellrace_archive.migrations import schema
from cellrace_archive.transaction import Transaction

READ_SECONDS = 4.0
WRITE_SECONDS = 60.0
MOST_WAITING = 1000
LEAST_FREE_BYTES = 1 << 16

Answer = TypeVar("Answer")


class Archive:
    def __init__(self, url: str) -> None:
        self._engine = database.open_engine(url)
        address = self._engine.url
        self.file = Path(address.database or "") if address.drivername == "sqlite" else None
        self._threads = asyncio.Semaphore(database.CONNECTIONS)
        self._is_closed = False
        self._waiting = 0

    def close(self) -> None:
        self._is_closed = True
        self._engine.dispose()

    async def set_up(self) -> str:
        """Create or migrate the schema, and return the archive's id."""
        found = await self._run(
            database.begin_reading, _identify_if_current, READ_SECONDS, may_create=True
        )
        return found or await self._run(database.begin_writing, _set_up, WRITE_SECONDS)

    async def set_up_anew(self) -> str:
        """Like `set_up`, but refuse a database that holds an archive."""
        if self.file and not self.file.exists():
            # Processes may still have the lost file's companions open.
            for suffix in ("-wal", "-shm"):
                Path(f"{self.file}{suffix}").unlink(missing_ok=True)
        if await self._run(
            database.begin_reading, schema.archive_id, READ_SECONDS, may_create=True
        ):
            raise ArchiveMismatch("it holds an archive, and a new one needs an empty database")
        return await self.set_up()

    async def read(self, archive_id: str, work: Callable[[Transaction], Answer]) -> Answer:
        return await self._run(database.begin_reading, _within(archive_id, work), READ_SECONDS)

    async def write(self, archive_id: str, work: Callable[[Transaction], Answer]) -> Answer:
        """It returns once the commit is on the disk."""
        return await self._run(database.begin_writing, _within(archive_id, work), WRITE_SECONDS)

    async def scrub(self) -> None:
        """Empty SQLite's write-ahead log, which still has the pages of deleted rows."""
        if self.file is not None and await self._run(lambda _: None, _checkpoint, WRITE_SECONDS):
            raise ArchiveFailure("a reader keeps its write-ahead log from being emptied")

    async def _run(
        self,
        begin: Callable[[Connection], None],
        work: Callable[[Connection], Answer],
        seconds: float,
        may_create: bool = False,
    ) -> Answer:
        def transact() -> Answer:
            if self.file and not may_create:
                _inode(self.file)  # Connecting would make an empty file in its place.
            with self._engine.connect() as connection:
                self._check_file(connection)
                begin(connection)
                answer = work(connection)
                connection.commit()
                self._check_file(connection)
                if self._is_closed:
                    connection.invalidate()
                return answer

        if self._waiting >= MOST_WAITING:
            raise ArchiveFailure("too many requests are waiting for it")
        self._waiting += 1
        try:
            async with asyncio.timeout(seconds):
                await self._threads.acquire()
                # A transaction keeps its turn to the end, even if its caller has stopped waiting.
                done = _in_thread(transact)
                done.add_done_callback(lambda _: self._threads.release())
                return await asyncio.shield(done)
        except (TimeoutError, exc.TimeoutError):
            raise ArchiveFailure("it did not answer in time") from None
        except exc.DBAPIError as error:
            raise ArchiveFailure(self._cause(error)) from error
        finally:
            self._waiting -= 1

    def _check_file(self, connection: Connection) -> None:
        """SQLite goes on committing to a file that has been deleted, and says nothing."""
        if self.file is None:
            return
        inode = _inode(self.file)
        if connection.info.setdefault("inode", inode) != inode:
            connection.invalidate()
            raise ArchiveFailure("its file has been replaced")

    def _cause(self, error: exc.DBAPIError) -> str:
        cause = " ".join(str(error.orig).split())
        # SQLite often calls a full disk an I/O error.
        folder = self.file and self.file.parent
        is_full = folder and folder.is_dir() and shutil.disk_usage(folder).free < LEAST_FREE_BYTES
        if is_full or "disk is full" in cause or getattr(error.orig, "sqlstate", "") == "53100":
            return f"its disk is full ({cause})"
        return cause


def _inode(file: Path) -> int:
    try:
        return file.stat().st_ino
    except FileNotFoundError:
        raise ArchiveLost("its file is gone") from None
    except OSError as error:
        raise ArchiveFailure(f"its file cannot be read: {error.strerror}") from None


def _checkpoint(connection: Connection) -> bool:
    """Return whether it was kept from finishing. It cannot run inside a transaction."""
    cursor = connection.connection.cursor()
    try:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return bool(cursor.fetchall()[0][0])
    except sqlite3.Error as error:
        raise ArchiveFailure(str(error)) from error


def _in_thread(work: Callable[[], Answer]) -> asyncio.Future[Answer]:
    """Unlike an executor's, this thread cannot keep a process from ending when a database hangs."""
    outcome: Future[Answer] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


def _within(archive_id: str, work: Callable[[Transaction], Answer]) -> Callable[..., Answer]:
    """Each new connection is checked, because the URL may by now lead to another database."""

    def checked(connection: Connection) -> Answer:
        if connection.info.get("archive") != archive_id:
            found = schema.archive_id(connection)
            history = f"the store's history is in the archive {archive_id}"
            if found is None:
                raise ArchiveLost(f"it is empty, and {history}")
            if found != archive_id:
                raise ArchiveMismatch(f"it has the id {found}, and {history}")
            connection.info["archive"] = archive_id
        return work(Transaction(connection))

    return checked


def _identify_if_current(connection: Connection) -> str | None:
    return schema.archive_id(connection) if schema.revision(connection) == schema.REVISION else None


def _set_up(connection: Connection) -> str:
    schema.migrate(connection)
    if (found := schema.archive_id(connection)) is None:
        found = secrets.token_hex(6)
        connection.execute(insert(tables.identity).values(id=found))
    return found
