"""An archive that an event loop can use: each transaction runs in a thread, for a bounded time."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from sqlalchemy import Connection, exc, insert, select

from cellrace_archive import database, tables
from cellrace_archive.errors import ArchiveFailure, ArchiveMismatch
from cellrace_archive.transaction import Transaction

READ_SECONDS = 4.0
WRITE_SECONDS = 60.0
MOST_WAITING = 1000

Answer = TypeVar("Answer")


class Archive:
    def __init__(self, url: str) -> None:
        self._engine = database.open_engine(url)
        self._threads = asyncio.Semaphore(database.CONNECTIONS)
        self._is_closed = False
        self._waiting = 0

    def close(self) -> None:
        self._is_closed = True
        self._engine.dispose()

    async def identify(self) -> str | None:
        """The archive's id, or None where it has not been set up. It writes nothing."""
        return await self._run(database.begin_reading, _identify, READ_SECONDS)

    async def set_up(self) -> str:
        """Create or migrate the schema, and return the archive's id."""
        found = await self._run(database.begin_reading, _identify_if_current, READ_SECONDS)
        return found or await self._run(database.begin_writing, _set_up, WRITE_SECONDS)

    async def read(self, archive_id: str, work: Callable[[Transaction], Answer]) -> Answer:
        return await self._run(database.begin_reading, _within(archive_id, work), READ_SECONDS)

    async def write(self, archive_id: str, work: Callable[[Transaction], Answer]) -> Answer:
        """It returns once the commit is on the disk."""
        return await self._run(database.begin_writing, _within(archive_id, work), WRITE_SECONDS)

    async def _run(
        self,
        begin: Callable[[Connection], None],
        work: Callable[[Connection], Answer],
        seconds: float,
    ) -> Answer:
        def transact() -> Answer:
            with self._engine.connect() as connection:
                begin(connection)
                answer = work(connection)
                connection.commit()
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
            raise ArchiveFailure(" ".join(str(error.orig).split())) from error
        finally:
            self._waiting -= 1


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
            check_id(_identify(connection), archive_id)
            connection.info["archive"] = archive_id
        return work(Transaction(connection))

    return checked


def check_id(found: str | None, wanted: str) -> None:
    if found != wanted:
        what = "it is empty" if found is None else f"it has the id {found}"
        raise ArchiveMismatch(f"{what}, and the store's history is in the archive {wanted}")


def _identify(connection: Connection) -> str | None:
    if database.revision(connection) is None:
        return None
    found: str | None = connection.scalar(select(tables.identity.c.id))
    return found


def _identify_if_current(connection: Connection) -> str | None:
    return _identify(connection) if database.revision(connection) == database.REVISION else None


def _set_up(connection: Connection) -> str:
    database.migrate(connection)
    if (found := _identify(connection)) is None:
        found = secrets.token_hex(6)
        connection.execute(insert(tables.identity).values(id=found))
    return found
