"""Finds pars and reviews: those that players ask for, and the daily's par ahead of its day."""

import dataclasses

import msgspec

from cellrace_daily.metrics import SOLVER_SECONDS
from cellrace_engine import replay
from cellrace_protocol.bodies.study import Par, Review
from cellrace_solver import Solution, review, tasks
from cellrace_solver.pool import SolverPool
from cellrace_store.clock import DAY, day_of
from cellrace_store.store import Store

PAR_BUDGET = 1.0
POSITIONS_A_STEP = 5


class Analyst:
    """Each `step` does one search, and returns whether there was one to do."""

    def __init__(self, store: Store, solver: SolverPool) -> None:
        self._store = store
        self._solver = solver

    async def step_par(self) -> bool:
        subject = await self._store.pars.take()
        if subject is None:
            return False
        variant, _, deal = subject.partition(":")
        await self._find_par(variant, int(deal), PAR_BUDGET)
        return True

    async def step_daily_par(self, budget: float) -> bool:
        now = self._store.clock.now()
        for deal in await self._store.deals.of_days([day_of(now), day_of(now + DAY)]):
            if deal and await self._store.pars.get(f"freecell:{deal}") is None:
                await self._find_par("freecell", deal, budget)
                return True
        return False

    async def step_review(self) -> bool:
        reviews = self._store.reviews
        subject = await reviews.take()
        if subject is None:
            return False
        room, _, seat = subject.partition(":")
        record = await self._store.logs.record(room)
        if record is None or record.deal is None:
            await reviews.drop(subject)
            return True
        game = (record.variant, record.deal, record.seats[int(seat)].commands)
        total = len(game[2]) + 1
        solutions: list[Solution] = []
        with SOLVER_SECONDS.labels("review").time():
            for start in range(0, total, POSITIONS_A_STEP):
                await reviews.put(subject, Review("working", start, total))
                stop = min(start + POSITIONS_A_STEP, total)
                solutions += await self._solver.run(tasks.review_positions, *game, start, stop)
            summary = await self._solver.run(review.summarize, *game, solutions)
        fields = {"state": "done", "done": total, "total": total, **dataclasses.asdict(summary)}
        await reviews.put(subject, msgspec.convert(fields, Review))
        return True

    async def _find_par(self, variant: str, deal: int, budget: float) -> None:
        with SOLVER_SECONDS.labels("par").time():
            solution = await self._solver.run(tasks.shortest, variant, deal, budget)
        line = solution.commands
        score = None if line is None else replay(deal, variant, line).score
        subject = f"{variant}:{deal}"
        known = await self._store.pars.get(subject)
        if known is not None and (known.score or 0) > (score or 0):
            await self._store.pars.drop(subject)
        else:
            await self._store.pars.put(subject, Par("done", solution.verdict, line, score))
