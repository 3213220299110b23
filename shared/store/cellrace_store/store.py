"""The store as a whole: its format, its partitions, and the parts that services use."""

import asyncio
from contextlib import AsyncExitStack, suppress
from typing import Self

from cellrace_protocol.bodies.study import Par, Review
from cellrace_store import archive_link, keys
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.clock import Clock
from cellrace_store.data.action_log import ActionLog
from cellrace_store.data.allowances import Allowances
from cellrace_store.data.cases import Cases
from cellrace_store.data.colleagues import Colleagues
from cellrace_store.data.days import Days
from cellrace_store.data.deals import Deals
from cellrace_store.data.devices import Devices
from cellrace_store.data.directory import Directory
from cellrace_store.data.duels import Duels
from cellrace_store.data.games import Games
from cellrace_store.data.guards import Guards
from cellrace_store.data.listings import Listings
from cellrace_store.data.logs import Logs
from cellrace_store.data.notices import Notices
from cellrace_store.data.pairs import Pairs
from cellrace_store.data.players import Players
from cellrace_store.data.processes import Processes
from cellrace_store.data.ratings import Ratings
from cellrace_store.data.records import Records
from cellrace_store.data.searches import Searches
from cellrace_store.errors import ArchiveUnavailable, StoreUnavailable, StoreUnusable
from cellrace_store.format import FORMAT, RESTORING, check_format
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.partition.roster import Roster
from cellrace_store.partition.stream import place_of
from cellrace_store.redis import lua, marks
from cellrace_store.redis.connection import Connection

DEFAULT_PARTITIONS = 4
DAYS_AT_ONCE = 100
# A deletion waits this long for the archive, and otherwise leaves that part to the daily service.
ERASE_SECONDS = 3


class Store:
    def __init__(
        self, connection: Connection, clock: Clock, lifetimes: Lifetimes, archive: str
    ) -> None:
        self.connection = connection
        # A service starts with too few replicas too. Each start repeats these writes if need be.
        self._set_up = connection.unconfirmed
        self._is_prepared = False
        self.clock, clock.source = clock, connection.time
        self.lifetimes = lifetimes
        self.partitions = 0
        self.archive = ArchiveLink(self._set_up, archive)
        self.players = Players(connection, clock, lifetimes)
        self.devices = Devices(connection, clock, self.players)
        self.colleagues = Colleagues(connection, self.players, self.devices)
        self.directory = Directory(connection, clock, self.players)
        self.cases = Cases(connection, clock, self.players)
        self.action_log = ActionLog(connection)
        self.logs = Logs(connection, self.archive, lifetimes)
        self.notices = Notices(connection)
        self.days = Days(connection, self.archive, clock)
        self.games = Games(connection, self.archive, self.players, self.logs, self.days, lifetimes)
        self.records = Records(self.archive, self.players, self.days)
        self.deals = Deals(connection)
        self.guards = Guards(connection, clock)
        self.ratings = Ratings(connection, self.archive, clock)
        self.pairs = Pairs(connection, clock)
        self.duels = Duels(connection, clock, self.pairs)
        self.listings = Listings(connection)
        self.pars = Searches(connection, clock, lifetimes, Par)
        self.reviews = Searches(connection, clock, lifetimes, Review)
        self.allowances = Allowances(connection)
        self.roster = Roster(connection)
        self.processes = Processes(connection)

    @classmethod
    async def open(
        cls,
        url: str,
        archive: str,
        clock: Clock | None = None,
        lifetimes: Lifetimes | None = None,
        replicas: int | None = None,
    ) -> Self:
        """Connect, and check the format and, if it answers, the archive. It writes nothing."""
        async with AsyncExitStack() as on_failure:
            connection = await Connection.open(url, replicas)
            on_failure.push_async_callback(connection.close)
            store = cls(connection, clock or Clock(), lifetimes or Lifetimes(), archive)
            on_failure.callback(store.archive.close)
            await store.refresh()
            with suppress(ArchiveUnavailable):
                await store.archive.check()
            on_failure.pop_all()
        return store

    async def close(self) -> None:
        # Announcements leave at the end of a turn of the loop, and a command may end before that.
        await asyncio.sleep(0)
        self.archive.close()
        await self.connection.close()

    async def prepare(self, partitions: int | None = None) -> None:
        """Stamp a new store, or give an old one more partitions, and bind it to its archive."""
        wanted = partitions or self.partitions or DEFAULT_PARTITIONS
        if wanted > self.partitions:
            await lua.meta(self._set_up, keys.META, format=FORMAT, partitions=wanted)
        with suppress(StoreUnavailable):
            if self.connection.replicas.given is not None:
                await marks.forget_replicas(self.connection)
            # A cursor is the time of a partition's last command, which a backup keeps too.
            states = (keys.PartitionKeys(each).state for each in range(self.partitions))
            for cursor in await self._set_up.many(("HGET", state, "cursor") for state in states):
                self.connection.time.reach(place_of(cursor or b"0-0")[0])
        self._is_prepared = True
        await self.refresh()
        # The daily service binds an archive that answers only later.
        with suppress(ArchiveUnavailable):
            await self.archive.bind()

    async def refresh(self) -> None:
        """Learn the time, and of new partitions and replicas. A service calls this every 2 s."""
        fields = ("format", "partitions", archive_link.FIELD)
        (found, partitions, archive), _ = await asyncio.gather(
            self.connection.call("HMGET", keys.META, *fields), marks.read(self.connection)
        )
        if found == RESTORING:
            raise StoreUnusable("a restore into this store has not finished: wait, or run it again")
        try:
            check_format(int(found or FORMAT), "the store")
            self.partitions = max(self.partitions, int(partitions or 0))
        except ValueError:
            raise StoreUnusable(f"the key {keys.META} is damaged") from None
        self.archive.id = archive.decode() if archive else self.archive.id
        # A Redis that is not durable may have come back empty.
        if archive is None and self.archive.id:
            await self._set_up.call("HSETNX", keys.META, archive_link.FIELD, self.archive.id)
        if found is None and self.partitions:
            await lua.meta(self._set_up, keys.META, format=FORMAT, partitions=self.partitions)
        if self._is_prepared:
            self.connection.count_replicas()
            marks.write(self.connection)

    async def erase(self, player: str) -> None:
        """Delete a player for good. The daily service finishes a deletion that is interrupted."""
        await self.connection.call(
            "ZADD", keys.ERASURES, self.clock.now() + 2000 * ERASE_SECONDS, player
        )
        await self.erase_in_redis(player)
        with suppress(ArchiveUnavailable, TimeoutError):
            async with asyncio.timeout(ERASE_SECONDS):
                await self.erase_in_archive(player)

    async def erase_in_redis(self, player: str) -> None:
        await self.colleagues.forget(player)
        # The account goes next: whoever writes a result looks for it again afterwards.
        await self.players.delete(player)
        await self.directory.forget(player)
        await self.cases.close_all(player)
        await self.ratings.forget(player)
        await self.deals.forget(player)
        await self.duels.forget(player)
        days = await self.days.dealt()
        for start in range(0, len(days), DAYS_AT_ONCE):
            some = days[start : start + DAYS_AT_ONCE]
            await asyncio.gather(*(self.days.forget(day, player) for day in some))
        await self.connection.call("ZADD", keys.ERASED, 0, player)
        await self.connection.call("ZREM", keys.ERASURES, player)

    async def erase_in_archive(self, player: str) -> None:
        await self.archive.write(lambda sql: sql.erase(player), [player])
        self.days.announce(await self.days.dealt())
        await self.archive.scrub()
        await self.connection.call("ZREM", keys.ERASED, player)

    async def apply_ban(self, player: str) -> None:
        """Hide a banned player from the leaderboards and the ladder, or show one who is not.

        A ban also withdraws the player's duels that wait.
        """
        applied = None
        while (account := await self.players.account(player)) and account.banned != applied:
            applied = account.banned
            await self.ratings.set_hidden(player, applied)
            await self.days.set_banned(player, applied)
            if applied:
                await self.duels.withdraw(player)
