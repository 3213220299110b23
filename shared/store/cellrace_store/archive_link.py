"""A store's tie to its archive: which archive it is, and calls to it."""

from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from cellrace_archive.errors import ArchiveFailure, ArchiveLost, ArchiveMismatch
from cellrace_archive.urls import without_secrets
from cellrace_store import keys, topics
from cellrace_store.errors import ArchiveUnavailable, StoreUnusable
from cellrace_store.redis.connection import Connection

if TYPE_CHECKING:
    from cellrace_archive.transaction import Transaction

# The field of the store's meta key that holds the archive's id.
FIELD = "archive"
WAY_OUT = "Put it back, restore a backup, or go on without that history: cellrace new-archive"

Answer = TypeVar("Answer")


class ArchiveLink:
    """A store is bound to the first archive that a service reaches, and refuses any other."""

    def __init__(self, connection: Connection, url: str) -> None:
        # SQLAlchemy takes a process longer to import than all the rest of the store.
        from cellrace_archive.archive import Archive

        try:
            self._archive = Archive(url)
        except ValueError as error:
            raise StoreUnusable(f"the archive's URL cannot be used: {error}") from None
        self.name = without_secrets(url)
        self.id: str | None = None
        # While older history is being converted, this converts that of the given players at once.
        self.catch_up: Callable[[Collection[str]], Awaitable[None]] | None = None
        self._connection = connection
        self._is_set_up = False

    def close(self) -> None:
        self._archive.close()

    async def check(
        self, work: "Callable[[Transaction], Answer | None]" = lambda _: None
    ) -> Answer | None:
        """Refuse an archive that is not the store's own. Unlike `read`, it sets nothing up."""
        if recorded := await self._connection.call("HGET", keys.META, FIELD):
            self.id = recorded.decode()
        with self._failures(StoreUnusable):
            return await self._archive.read(self.id, work) if self.id else None

    async def bind(self) -> None:
        """Bring the archive's schema up to date, and make it the store's if that has none."""
        await self.check()
        with self._failures(StoreUnusable):
            found = await self._archive.set_up()
        await self._connection.call("HSETNX", keys.META, FIELD, found)
        await self.check()
        self._is_set_up = True

    async def start_anew(self) -> None:
        """Give the store an empty archive, in place of one that is lost."""
        with self._failures(StoreUnusable):
            found = await self._archive.set_up_anew()
        await self._connection.call("HSET", keys.META, FIELD, found)

    async def read(
        self, work: "Callable[[Transaction], Answer]", players: Collection[str] = ()
    ) -> Answer:
        """`players` are those whose games, totals or rating history the work touches."""
        topics.depend_on(*(topics.PLAYER + player for player in players))
        archive_id = await self._ready(players)
        with self._failures(ArchiveUnavailable):
            return await self._archive.read(archive_id, work)

    async def write(
        self, work: "Callable[[Transaction], Answer]", players: Collection[str] = ()
    ) -> Answer:
        archive_id = await self._ready(players)
        with self._failures(ArchiveUnavailable):
            answer = await self._archive.write(archive_id, work)
        topics.announce(self._connection, *(topics.PLAYER + player for player in players))
        return answer

    async def scrub(self) -> None:
        with self._failures(ArchiveUnavailable):
            await self._archive.scrub()

    async def _ready(self, players: Collection[str]) -> str:
        if not self._is_set_up:
            try:
                await self.bind()
            except StoreUnusable as error:
                topics.recheck_in(topics.RETRY_SECONDS)
                raise ArchiveUnavailable(str(error)) from None
        if players and self.catch_up:
            await self.catch_up(players)
        assert self.id is not None
        return self.id

    @contextmanager
    def _failures(self, mismatch: type[Exception]) -> Iterator[None]:
        try:
            yield
        except ArchiveFailure as error:
            # Some routes answer without their history, and must get it back.
            topics.recheck_in(topics.RETRY_SECONDS)
            raise ArchiveUnavailable(f"the archive at {self.name} fails: {error}") from error
        except ArchiveMismatch as error:
            topics.recheck_in(topics.RETRY_SECONDS)
            advice = f". {WAY_OUT}" if isinstance(error, ArchiveLost) else ""
            raise mismatch(f"the archive at {self.name} cannot be used: {error}{advice}") from None
