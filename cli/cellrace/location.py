"""Where the host's short commands find the store: a Redis URL, or a data folder."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import uvloop
from cyclopts import Parameter

from cellrace.errors import StoreAway, UsageError
from cellrace.private_redis import PrivateRedis, default_folder
from cellrace.running import open_store
from cellrace.settings import Common, required_archive
from cellrace.upgrading import in_the_way
from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.migrations.upgrade import upgrade
from cellrace_store.redis.address import without_secrets
from cellrace_store.redis.rights import check_denial
from cellrace_store.store import Store

Outcome = TypeVar("Outcome")


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Location:
    """
    Parameters
    ----------
    redis
        The URL of Redis, or of any node of a Redis Cluster.
    data
        The folder of a private Redis, running or not. By default, cellrace in your data folder.
    archive
        The URL of the store's PostgreSQL or SQLite. --redis needs one.
    replicas
        How many replicas must have a change. By default, the most that its primary has had.
    """

    redis: str | None = None
    data: Path | None = None
    archive: str | None = None
    replicas: int | None = None
    clock_offset: Annotated[float, Parameter(show=False)] = 0

    @property
    def private(self) -> PrivateRedis | None:
        """None where the URL is meant. A flag beats a variable, and else the URL wins."""
        variable = os.environ.get("CELLRACE_DATA")
        if self.data is None or (variable and self.data == Path(variable)):
            is_url = self.redis is not None
        elif self.redis in (None, os.environ.get("CELLRACE_REDIS")):
            is_url = False
        else:
            raise UsageError("give --redis or --data, not both")
        return None if is_url else PrivateRedis(self.data or default_folder())

    @property
    def archive_url(self) -> str:
        private = self.private
        return required_archive(self.archive or (private.archive_url if private else None))

    def disk_fault(self) -> str:
        private = self.private
        return private.disk_fault() if private and private.exists else ""

    @asynccontextmanager
    async def url(self, may_be_new: bool = False) -> AsyncIterator[str]:
        """The store's URL. A private Redis that is not running runs until the exit."""
        private = self.private
        async with AsyncExitStack() as stack:
            if private and not private.is_running:
                if not (may_be_new or private.exists):
                    raise UsageError(f"there is no store in {private.folder}")
                await stack.enter_async_context(private.running(may_delete=not may_be_new))
            yield private.url if private else str(self.redis)

    def use(self, work: Callable[[Store], Awaitable[Outcome]], as_it_is: bool = False) -> Outcome:
        """Do some work on the store, which must exist. Unless `as_it_is`, it is upgraded first."""
        common = Common(
            archive=self.archive_url, replicas=self.replicas, clock_offset=self.clock_offset
        )
        common.check()

        async def run() -> Outcome:
            async with self.url() as url:
                store = await open_store(url, common)
                try:
                    if not store.partitions:
                        raise UsageError(f"there is no store in {without_secrets(url)}")
                    if not as_it_is and (older := await upgrade(store)):
                        raise UsageError(in_the_way(older))
                    return await work(store)
                finally:
                    await store.close()

        return run_briefly(run())


def run_briefly(work: Coroutine[Any, Any, Outcome]) -> Outcome:
    """Run a command that ends by itself. A failure of the store becomes its one line."""
    try:
        try:
            return uvloop.run(work)
        except StoreUnavailable as error:
            check_denial(error)
            raise
    except StoreUnusable as error:
        raise UsageError(str(error)) from None
    except StoreUnavailable as error:
        raise StoreAway(f"Redis failed: {error}") from None


LOCATION = Location()
