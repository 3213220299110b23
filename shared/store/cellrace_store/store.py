"""The store as a whole: its format, its partitions, and the parts that services use."""

from typing import Self

from cellrace_protocol.bodies.study import Par, Review
from cellrace_store import keys
from cellrace_store.clock import Clock
from cellrace_store.data.action_log import ActionLog
from cellrace_store.data.allowances import Allowances
from cellrace_store.data.cases import Cases
from cellrace_store.data.days import Days
from cellrace_store.data.deals import Deals
from cellrace_store.data.devices import Devices
from cellrace_store.data.directory import Directory
from cellrace_store.data.games import Games
from cellrace_store.data.listings import Listings
from cellrace_store.data.logs import Logs
from cellrace_store.data.notices import Notices
from cellrace_store.data.players import Players
from cellrace_store.data.processes import Processes
from cellrace_store.data.ratings import Ratings
from cellrace_store.data.searches import Searches
from cellrace_store.errors import StoreUnusable
from cellrace_store.format import FORMAT, RESTORING, check_format
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.partition.roster import Roster
from cellrace_store.redis.connection import Connection

DEFAULT_PARTITIONS = 4


class Store:
    def __init__(self, connection: Connection, clock: Clock, lifetimes: Lifetimes) -> None:
        self.connection = connection
        self.clock = clock
        self.lifetimes = lifetimes
        self.partitions = 0
        # With an archive, a commit marks each ended log for it.
        self.has_archive = False
        self.players = Players(connection, clock, lifetimes)
        self.devices = Devices(connection, clock, self.players)
        self.directory = Directory(connection, clock, self.players)
        self.cases = Cases(connection, clock, self.players)
        self.action_log = ActionLog(connection)
        self.games = Games(connection, self.players, lifetimes)
        self.logs = Logs(connection)
        self.notices = Notices(connection)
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

    async def disown(self, player: str) -> None:
        """Take a player off the leaderboards and the ladder."""
        for day in {*await self.games.days(player), *self.clock.open_days()}:
            await self.days.strike(day, player)
            await self.games.forget_day(player, day)
        await self.ratings.forget(player)
