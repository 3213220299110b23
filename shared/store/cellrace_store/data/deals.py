"""Proved deals: one for each day, and a pool for each variant."""

import time
from typing import get_args

from cellrace_protocol.shapes import Variant
from cellrace_store import keys
from cellrace_store.clock import DAY, day_of
from cellrace_store.redis.connection import Connection

DAYS_AHEAD = 3
POOL_SIZE = 256
POOL_FLOOR = 32
REMEMBERED_SECONDS = 1.0
VARIANTS: tuple[Variant, ...] = get_args(Variant)
# The other variants are drawn less often, and cost more to prove.
POOL_SIZES: dict[Variant, int] = {**dict.fromkeys(VARIANTS, 64), "freecell": POOL_SIZE}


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
        stored = await self._connection.call("HMGET", keys.DAILY_DEALS, *days) if days else []
        return [None if deal is None else int(deal) for deal in stored]

    async def coming(self, now: int) -> dict[str, int | None]:
        """Today and each day that is proved ahead, with its deal if it has one yet."""
        days = [day_of(now + ahead * DAY) for ahead in range(DAYS_AHEAD + 1)]
        return dict(zip(days, await self.of_days(days), strict=True))

    async def set_day(self, day: str, deal: int) -> bool:
        """The first writer wins, and no number serves two days."""
        touched = [keys.DAILY_DEALS, keys.DAILY_NUMBERS, *map(keys.pool, VARIANTS)]
        return bool(await self._connection.run("set_daily", touched, day, deal))

    async def pool_sizes(self) -> dict[Variant, int]:
        sizes = await self._connection.many(("HLEN", keys.pool(name)) for name in VARIANTS)
        return dict(zip(VARIANTS, sizes, strict=True))

    async def fill(self, variant: Variant, proved: list[tuple[int, list[str]]]) -> None:
        flat = [part for deal, line in proved for part in (str(deal), " ".join(line))]
        touched = [keys.pool(variant), keys.DAILY_NUMBERS]
        await self._connection.run("fill_pool", touched, POOL_SIZES[variant], *flat)

    async def draw(self, variant: str, other_than: int | None = None) -> int | None:
        drawn = await self.draw_with_line(variant, other_than)
        return None if drawn is None else drawn[0]

    async def draw_with_line(
        self, variant: str, other_than: int | None = None
    ) -> tuple[int, list[str]] | None:
        """A drawn deal and the line that proved it."""
        pool = keys.pool(variant)
        drawn = await self._connection.run("draw", [pool], POOL_FLOOR, other_than or 0)
        return None if drawn is None else (int(drawn[0]), drawn[1].decode().split())
