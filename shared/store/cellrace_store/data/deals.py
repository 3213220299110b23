"""Proved deals: one for each day, and a pool for each variant and difficulty."""

import time
from collections.abc import Sequence
from typing import NamedTuple, get_args

from cellrace_protocol.shapes import Difficulty, Variant
from cellrace_store import keys, topics
from cellrace_store.clock import DAY, day_of
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection

DAYS_AHEAD = 3
POOL_FLOOR = 32
REMEMBERED_SECONDS = 1.0
# A player is not dealt again any of their last drawn deals, until a day after the last of them.
RECENT_DEALS = 100
RECENT_MS = DAY

# A deal, with the line that won it.
Proved = tuple[int, list[str]]


class Pool(NamedTuple):
    """With no `difficulty`, it holds deals of every difficulty, as often as they occur."""

    variant: str
    difficulty: Difficulty | None = None

    @property
    def key(self) -> str:
        return keys.pool(self.variant) + (f":{self.difficulty}" if self.difficulty else "")


VARIANTS: tuple[Variant, ...] = get_args(Variant)
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
# Quick matches draw from the first. The others are drawn less often, and cost more to prove.
POOL_SIZES: dict[Pool, int] = {
    **{Pool(variant): 768 if variant == "freecell" else 64 for variant in VARIANTS},
    **{Pool("freecell", difficulty): 64 for difficulty in DIFFICULTIES},
}


class Deals:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # A day's deal changes only where a Redis that is not durable has come back empty.
        self._known: dict[str, int] = {}
        self._known_since = 0.0

    async def of_day(self, day: str) -> int | None:
        if time.monotonic() - self._known_since > REMEMBERED_SECONDS:
            self._known, self._known_since = {}, time.monotonic()
        deal = self._known.get(day) or (await self.of_days([day]))[0]
        if deal is not None:
            self._known[day] = deal
        return deal

    async def of_days(self, days: list[str]) -> list[int | None]:
        topics.depend_on(topics.DAILY_DEALS)
        stored = await self._connection.call("HMGET", keys.DAILY_DEALS, *days) if days else []
        return [None if deal is None else int(deal) for deal in stored]

    async def coming(self, now: int) -> dict[str, int | None]:
        """Today and each day that is proved ahead, with its deal if it has one yet."""
        days = [day_of(now + ahead * DAY) for ahead in range(DAYS_AHEAD + 1)]
        return dict(zip(days, await self.of_days(days), strict=True))

    async def set_day(self, day: str, deal: int) -> bool:
        """The first writer wins, and no number serves two days."""
        touched = (keys.DAILY_DEALS, keys.DAILY_NUMBERS, [pool.key for pool in POOL_SIZES])
        is_set = await lua.set_daily(self._connection, *touched, day=day, deal=deal)
        topics.announce(self._connection, topics.DAILY_DEALS)
        return is_set

    async def stock(self) -> dict[Pool, int]:
        """How many deals each pool holds."""
        sizes = await self._connection.many(("HLEN", pool.key) for pool in POOL_SIZES)
        return dict(zip(POOL_SIZES, sizes, strict=True))

    async def pool_sizes(self) -> dict[Variant, int]:
        """How many deals each variant has for a draw that names no difficulty."""
        stock = await self.stock()
        return {variant: stock[Pool(variant)] for variant in VARIANTS}

    async def is_stocked(self, today: str) -> bool:
        """Whether the daily game, and a drawn game of every kind, can start."""
        return await self.of_day(today) is not None and all((await self.stock()).values())

    async def fill(
        self, variant: str, proved: Sequence[Proved], difficulty: Difficulty | None = None
    ) -> None:
        pool = Pool(variant, difficulty)
        flat = [part for deal, line in proved for part in (str(deal), " ".join(line))]
        touched = (pool.key, keys.DAILY_NUMBERS)
        await lua.fill_pool(
            self._connection, *touched, bound=POOL_SIZES[pool], deals_and_lines=flat
        )

    async def draw(
        self,
        variant: str,
        players: Sequence[str] = (),
        difficulty: Difficulty | None = None,
    ) -> int | None:
        """A deal that none of the players has lately had, and that they now count as having had.

        None where no such deal is proved yet. Only `freecell` has difficulties.
        """
        drawn = await self._draw(Pool(variant, difficulty), 1, players)
        return drawn[0][0] if drawn else None

    async def draw_many(
        self,
        variant: str,
        count: int,
        players: Sequence[str] = (),
        difficulty: Difficulty | None = None,
    ) -> list[int] | None:
        """As `draw`, for `count` distinct deals, up to `POOL_FLOOR`. It takes all or none."""
        drawn = await self._draw(Pool(variant, difficulty), count, players)
        return [deal for deal, _ in drawn] or None

    async def draw_with_line(self, variant: str) -> Proved | None:
        drawn = await self._draw(Pool(variant), 1, ())
        return drawn[0] if drawn else None

    async def forget(self, player: str) -> None:
        """Erase which deals a player has lately had."""
        await self._connection.call("DEL", keys.recent_deals(player))

    async def _draw(self, pool: Pool, count: int, players: Sequence[str]) -> list[Proved]:
        if pool not in POOL_SIZES:
            raise ValueError(f"{pool.variant} has no pool of {pool.difficulty or 'drawn'} deals")
        drawn = await lua.draw(
            self._connection,
            pool.key,
            list(map(keys.recent_deals, set(players))),
            wanted=count,
            floor=POOL_FLOOR,
            remembered=RECENT_DEALS,
            lifetime=RECENT_MS,
        )
        return [(deal, line.split()) for deal, line in drawn or ()]
