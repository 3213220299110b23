"""`cellrace new-archive`: how a store goes on when its archive is lost."""

from contextlib import closing

from cellrace.errors import UsageError
from cellrace.location import LOCATION, Location, run_briefly
from cellrace_store import keys
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.format import check_format
from cellrace_store.migrations import history
from cellrace_store.redis.connection import Connection


def new_archive(*, location: Location = LOCATION) -> int:
    """Give a store whose archive is lost an empty one. Services may be running.

    Past games, totals and closed days are gone with the old one. Players, ratings, clubs, running
    games and all that Redis still holds stay. A database that holds an archive is refused.
    """
    archive = location.archive_url

    async def run() -> str:
        async with location.url() as url:
            connection = await Connection.open(url, location.replicas)
            try:
                found = await connection.call("HGET", keys.META, "format")
                if not (found and found.isdigit()):
                    raise UsageError("there is no store in this Redis")
                check_format(int(found), "the store")
                with closing(ArchiveLink(connection, archive)) as link:
                    await link.start_anew()
                await history.begin(connection)
                return link.name
            finally:
                await connection.close()

    print(f"The store's history now goes to a new archive at {run_briefly(run())}")
    return 0
