"""The store as a whole: its format, its partitions, and the parts that services use."""

from typing import Self

from cellrace_protocol.bodies import Par, Review
from cellrace_store import keys
from cellrace_store.allowances import Allowances
from cellrace_store.clock import Clock
from cellrace_store.connection import Connection
from cellrace_store.days import Days
from cellrace_store.deals import Deals
from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.listings import Listings
from cellrace_store.logs import RoomRecord, UnreadableLog, decode_log
from cellrace_store.players import Players
from cellrace_store.processes import Processes
from cellrace_store.ratings import Ratings
from cellrace_store.roster import Roster
from cellrace_store.searches import Searches

FORMAT = 1
# Stands in place of the format until a restore has written everything.
RESTORING = b"restoring"
DEFAULT_PARTITIONS = 4
DURABLE_SETTINGS = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}


def check_format(found: int, what: str) -> None:
    if found > FORMAT:
        raise StoreUnusable(
            f"{what} has format {found}, and this version of cellrace reads up to format {FORMAT}: "
            "upgrade cellrace"
        )


class Store:
    def __init__(self, connection: Connection, clock: Clock, lifetimes: Lifetimes) -> None:
        self.connection = connection
        self.clock = clock
        self.lifetimes = lifetimes
        self.partitions = 0
        self.players = Players(connection, clock, lifetimes)
        self.days = Days(connection, clock)
        self.deals = Deals(connection)
        self.ratings = Ratings(connection, lifetimes)
        self.listings = Listings(connection)
        self.pars = Searches(connection, clock, lifetimes, Par)
        self.reviews = Searches(connection, clock, lifetimes, Review)
        self.allowances = Allowances(connection)
        self.roster = Roster(connection)
        self.processes = Processes(connection)

    @classmethod
    async def open(
        cls, url: str, clock: Clock | None = None, lifetimes: Lifetimes | None = None
    ) -> Self:
        """Connect and check the format. It writes nothing."""
        store = cls(await Connection.open(url), clock or Clock(), lifetimes or Lifetimes())
        try:
            await store.refresh()
        except BaseException:
            await store.close()
            raise
        return store

    async def close(self) -> None:
        await self.connection.close()

    async def prepare(self, partitions: int | None = None) -> None:
        """Stamp a new store, or give an old one more partitions."""
        wanted = partitions or self.partitions or DEFAULT_PARTITIONS
        if wanted > self.partitions:
            await self.connection.run("meta", [keys.META], FORMAT, wanted)
            await self.refresh()

    async def refresh(self) -> None:
        """Learn of partitions that were added since."""
        found, partitions = await self.connection.call("HMGET", keys.META, "format", "partitions")
        if found == RESTORING:
            raise StoreUnusable("a restore into this store has not finished: wait, or run it again")
        try:
            check_format(int(found or FORMAT), "the store")
            self.partitions = max(self.partitions, int(partitions or 0))
        except ValueError:
            raise StoreUnusable(f"the key {keys.META} is damaged") from None
        if found is None and self.partitions:
            # A Redis that is not durable has come back empty.
            await self.connection.run("meta", [keys.META], FORMAT, self.partitions)

    async def record(self, room: str) -> RoomRecord | None:
        """A room's log as it is stored now, or None where it is gone or cannot be read."""
        log = await self.connection.call("GET", keys.room_log(room))
        try:
            return None if log is None else decode_log(log)
        except UnreadableLog:
            return None

    async def disown(self, player: str) -> None:
        """Take a player off the leaderboards and the ladder."""
        for day in {*await self.players.days(player), *self.clock.open_days()}:
            await self.days.strike(day, player)
            await self.players.forget_day(player, day)
        await self.ratings.forget(player)

    async def risks(self) -> list[str]:
        """Each setting of Redis under which an acknowledged move could be lost."""
        found = set()
        for node in await self.connection.nodes():
            link = await self.connection.link(node)
            try:
                for name, wanted in DURABLE_SETTINGS.items():
                    value = (await link.call("CONFIG", "GET", name))[1].decode()
                    if value != wanted:
                        found.add(f"{name} is {value}, not {wanted}")
            except (StoreUnavailable, IndexError):
                found.add("its settings cannot be read (CONFIG GET)")
            finally:
                link.close()
        return sorted(found)
