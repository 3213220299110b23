"""Keeps the next days' deals, and a pool for each variant and difficulty, proved ahead."""

import secrets
import time

from cellrace_daily.metrics import POOLED_DEALS, SOLVER_SECONDS
from cellrace_engine import MAX_DEAL
from cellrace_solver import tasks
from cellrace_solver.pool import SolverPool
from cellrace_store.data.deals import POOL_FLOOR, POOL_SIZES, VARIANTS, Pool, Proved
from cellrace_store.store import Store

DEALS_A_ROUND = 16
# Quick matches draw from this pool, in rushes. Its proofs are by far the cheapest.
BUSIEST = Pool("freecell")
BUSIEST_A_ROUND = 128
# The pause between rounds that no draw is waiting for.
LEISURE_SECONDS = 3.0


class Dealer:
    def __init__(self, store: Store, solver: SolverPool) -> None:
        self._store = store
        self._solver = solver
        self._rested_at = 0.0

    async def step(self) -> bool:
        """Prove what is needed most. Return whether there was anything to do."""
        deals = self._store.deals
        coming = await deals.coming(self._store.clock.now())
        if missing := [day for day, deal in coming.items() if deal is None]:
            proved = await self._prove("freecell", len(missing))
            for day, (deal, _) in zip(missing, proved, strict=False):
                await deals.set_day(day, deal)
            return True
        stock = await deals.stock()
        for variant in VARIANTS:
            POOLED_DEALS.labels(variant).set(stock[Pool(variant)])
        pool = most_needed(stock, at_leisure=time.monotonic() >= self._rested_at)
        if pool is None:
            return False
        await self._top_up(pool)
        self._rested_at = time.monotonic() + LEISURE_SECONDS
        return True

    async def _top_up(self, pool: Pool) -> None:
        deals = self._store.deals
        if pool.difficulty is None:
            await deals.fill(pool.variant, await self._prove(pool.variant, _round_of(pool)))
            return
        with SOLVER_SECONDS.labels("proof").time():
            graded = await self._solver.run(tasks.grade, _candidates(DEALS_A_ROUND))
        for difficulty, proved in graded.items():
            await deals.fill(pool.variant, proved, difficulty)

    async def _prove(self, variant: str, count: int) -> list[Proved]:
        with SOLVER_SECONDS.labels("proof").time():
            return await self._solver.run(tasks.prove, variant, _candidates(count))


def most_needed(stock: dict[Pool, int], at_leisure: bool) -> Pool | None:
    """An empty pool; else the busiest; else one that has begun to repeat its deals; else any."""
    # A pool is topped up by the round, not after every draw.
    low = [pool for pool, size in stock.items() if size <= POOL_SIZES[pool] - _round_of(pool)]
    due = [pool for pool in low if at_leisure or pool == BUSIEST or stock[pool] <= POOL_FLOOR]
    return min(due, key=lambda pool: (stock[pool] > 0, pool != BUSIEST, stock[pool]), default=None)


def _round_of(pool: Pool) -> int:
    return BUSIEST_A_ROUND if pool == BUSIEST else DEALS_A_ROUND


def _candidates(count: int) -> list[int]:
    return [1 + secrets.randbelow(MAX_DEAL) for _ in range(count)]
