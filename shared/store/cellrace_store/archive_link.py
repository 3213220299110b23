"""A store's tie to its archive: which archive it is, and calls to it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from cellrace_archive.errors import ArchiveFailure, ArchiveMismatch
from cellrace_archive.urls import without_secrets
from cellrace_store import keys
from cellrace_store.errors import ArchiveUnavailable, StoreUnusable
from cellrace_store.redis.connection import Connection

if TYPE_CHECKING:
    from cellrace_archive.archive import Archive
    from cellrace_archive.transaction import Transaction

# The field of the store's meta key that holds the archive's id.
FIELD = "archive"

Answer = TypeVar("Answer")


class ArchiveLink:
    """A store is bound to the first archive that a service reaches, and refuses any other."""

    def __init__(self, connection: Connection, url: str | None) -> None:
        self.name = None if url is None else without_secrets(url)
        self.id: str | None = None
        self._connection = connection
        self._archive = None if url is None else _open(url)
        self._is_set_up = False

    def close(self) -> None:
        if self._archive is not None:
            self._archive.close()

    def note(self, recorded: bytes | None) -> None:
        """Take note of the id that the store has recorded."""
        if recorded is None:
            return
        if self._archive is None:
            raise StoreUnusable(
                f"this store keeps its history in an archive ({recorded.decode()}), and none was "
                "given: pass the --archive that its other services have"
            )
        self.id = recorded.decode()

    async def is_bound(self) -> bool:
        """Whether any history can be in the archive."""
        if self._archive is not None and self.id is None:
            self.note(await self._connection.call("HGET", keys.META, FIELD))
        return self.id is not None

    async def check(self) -> None:
        """Refuse an archive that is not the store's own. It writes nothing."""
        if self._archive is not None and self.id is not None:
            with self._failures(StoreUnusable):
                await self._archive.read(self.id, lambda _: None)

    async def bind(self) -> None:
        """Bring the archive's schema up to date, and make it the store's if that has none."""
        if self._archive is None or self._is_set_up:
            return
        if await self.is_bound():
            await self.check()
        with self._failures(StoreUnusable):
            found = await self._archive.set_up()
        await self._connection.call("HSETNX", keys.META, FIELD, found)
        await self.is_bound()
        await self.check()
        self._is_set_up = True

    async def read(self, work: "Callable[[Transaction], Answer]") -> Answer:
        archive, archive_id = await self._bound()
        with self._failures(ArchiveUnavailable):
            return await archive.read(archive_id, work)

    async def write(self, work: "Callable[[Transaction], Answer]") -> Answer:
        archive, archive_id = await self._bound()
        with self._failures(ArchiveUnavailable):
            return await archive.write(archive_id, work)

    async def _bound(self) -> "tuple[Archive, str]":
        if self._archive is not None and not await self.is_bound():
            with self._failures(ArchiveUnavailable):
                await self._archive.identify()  # Its failure names the cause.
        if self._archive is None or self.id is None:
            raise ArchiveUnavailable("no service has reached the archive yet")
        return self._archive, self.id

    @contextmanager
    def _failures(self, mismatch: type[Exception]) -> Iterator[None]:
        try:
            yield
        except ArchiveFailure as error:
            raise ArchiveUnavailable(f"the archive at {self.name} fails: {error}") from error
        except ArchiveMismatch as error:
            raise mismatch(f"the archive at {self.name} cannot be used: {error}") from None


def _open(url: str) -> "Archive":
    # SQLAlchemy takes a process longer to import than all the rest of the store.
    from cellrace_archive.archive import Archive

    try:
        return Archive(url)
    except ValueError as error:
        raise StoreUnusable(f"the archive's URL cannot be used: {error}") from None
