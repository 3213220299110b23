"""Finds pars and reviews: those that players ask for, and the daily's par ahead of its day."""

import msgspec

from cellrace_daily.metrics import SOLVER_SECONDS
from cellrace_engine import replay
from cellrace_protocol.bodies.study import Par, Review
from cellrace_solver import Solution, review, tasks
from cellrace_solver.pool import SolverPool
from cellrace_store.clock import DAY, day_of
from cellrace_store.store import Store

# The least and the most seconds for a par, and for each position of a review.
PAR_BUDGETS = (0.1, 1.0)
POSITION_BUDGETS = (0.015, 0.1)
# With more searches than this queued, budgets shrink in proportion.
UNHURRIED = 3
# A review's turn, after which the other reviews have theirs.
TURN_SECONDS = 0.5


class Analyst:
    """Each `step` does one search, or one turn of it, and returns whether there was one to do."""

    def __init__(self, store: Store, solver: SolverPool) -> None:
        self._store = store
        self._solver = solver

    async def step_par(self) -> bool:
        turn = await self._store.pars.take()
        if turn is None:
            return False
        variant, _, deal = turn.subject.partition(":")
        await self._find_par(variant, int(deal), budget_for(turn.queued, *PAR_BUDGETS))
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
        turn = await reviews.take()
        if turn is None:
            return False
        room, _, seat = turn.subject.partition(":")
        record, so_far = await self._store.logs.record(room), await reviews.get(turn.subject)
        if record is None or record.deal is None or (so_far and so_far.state == "done"):
            await reviews.drop(turn.subject)
            return True
        game = (record.variant, record.deal, record.seats[int(seat)].commands)
        with SOLVER_SECONDS.labels("review").time():
            if so_far is None or not so_far.positions:
                found, done = await self._solver.run(tasks.review_roughly, *game), 0
            else:
                known = [Solution(each.verdict, each.line) for each in so_far.positions]
                budget = budget_for(turn.queued, *POSITION_BUDGETS)
                found, done = await self._solver.run(
                    tasks.review_further, *game, known, so_far.done, budget, TURN_SECONDS
                )
        await reviews.put(turn.subject, _answer(found, done))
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


def budget_for(queued: int, least: float, most: float) -> float:
    return max(least, most * min(1, UNHURRIED / queued))


def _answer(found: review.Review, done: int) -> Review:
    total = len(found.positions)
    # A proved loss stands. Costs that compare a rough line with a searched one would mislead.
    marks = [mark for mark in found.marks if done == total or mark.kind == "losing"]
    state = "done" if done == total else "working"
    fields = {"state": state, "done": done, "total": total, "positions": found.positions}
    return msgspec.convert({**fields, "marks": marks}, Review, from_attributes=True)
