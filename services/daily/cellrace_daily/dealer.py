"""Keeps the next days' deals, and a pool for each variant, proved ahead."""

import secrets

from cellrace_daily.metrics import POOLED_DEALS, SOLVER_SECONDS
from cellrace_engine import MAX_DEAL, replay
from cellrace_solver import tasks
from cellrace_solver.pool import SolverPool
from cellrace_store.data.deals import POOL_SIZES
from cellrace_store.store import Store

PROOF_BUDGET = 0.05
DEALS_A_ROUND = 16


class Dealer:
    def __init__(self, store: Store, solver: SolverPool) -> None:
        self._store = store
        self._solver = solver

    async def step(self) -> bool:
        """Prove what is needed most. Return whether there was anything to do."""
        deals = self._store.deals
        coming = await deals.coming(self._store.clock.now())
        if missing := [day for day, deal in coming.items() if deal is None]:
            for day, (deal, _) in zip(missing, await self._prove("freecell"), strict=False):
                await deals.set_day(day, deal)
            return True
        sizes = await deals.pool_sizes()
        for variant, size in sizes.items():
            POOLED_DEALS.labels(variant).set(size)
        # A pool is topped up by the round, not after every draw.
        low = [name for name in sizes if sizes[name] <= POOL_SIZES[name] - DEALS_A_ROUND]
        if not low:
            return False
        variant = min(low, key=sizes.__getitem__)
        await deals.fill(variant, await self._prove(variant))
        return True

    async def _prove(self, variant: str) -> list[tuple[int, list[str]]]:
        drawn = [1 + secrets.randbelow(MAX_DEAL) for _ in range(DEALS_A_ROUND)]
        with SOLVER_SECONDS.labels("proof").time():
            proved = await self._solver.run(tasks.prove, variant, drawn, PROOF_BUDGET)
        return [
            (deal, line) for deal, line in proved if replay(deal, variant, line).status == "won"
        ]
