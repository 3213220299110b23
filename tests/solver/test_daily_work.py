"""How the daily service spends its solver: which pool first, and how long on each search."""

from types import SimpleNamespace

from cellrace_daily.analyst import Analyst, budget_for
from cellrace_daily.dealer import BUSIEST, most_needed
from cellrace_solver.pool import SolverPool
from cellrace_store.data.deals import POOL_FLOOR, POOL_SIZES, Pool
from tests.solver.games import FATAL_OPENING

HARD = Pool("freecell", "hard")


def test_an_empty_pool_comes_first_then_the_busiest_and_the_rest_wait_for_leisure():
    assert most_needed(POOL_SIZES | {BUSIEST: 1, HARD: 0}, at_leisure=False) == HARD
    assert most_needed(POOL_SIZES | {BUSIEST: 500, HARD: 1}, at_leisure=False) == BUSIEST
    assert most_needed(POOL_SIZES | {HARD: POOL_FLOOR}, at_leisure=False) == HARD
    assert most_needed(POOL_SIZES | {HARD: POOL_FLOOR + 1}, at_leisure=False) is None
    assert most_needed(POOL_SIZES | {HARD: POOL_FLOOR + 1}, at_leisure=True) == HARD
    assert most_needed(POOL_SIZES, at_leisure=True) is None


def test_a_budget_shrinks_with_the_queue_but_not_to_nothing():
    assert [budget_for(queued, 0.1, 1) for queued in (1, 3, 6, 500)] == [1, 1, 0.5, 0.1]


async def test_every_review_has_its_rough_look_before_any_is_searched_further(store, monkeypatch):
    async def record(room):
        seat = SimpleNamespace(commands=[*FATAL_OPENING, "resign"])
        return SimpleNamespace(variant="freecell", deal=1, seats=[seat])

    monkeypatch.setattr(store.logs, "record", record)
    pool = SolverPool()
    analyst, subjects = Analyst(store, pool), ["first:0", "second:0"]
    try:
        for subject in subjects:
            await store.reviews.ask(subject)
        for _ in subjects:
            assert await analyst.step_review()
        for subject in subjects:
            rough = await store.reviews.get(subject)
            assert (rough.state, rough.done, len(rough.positions)) == ("working", 0, 6)
            assert [mark.kind for mark in rough.marks] == ["losing"]
        while await analyst.step_review():
            pass
    finally:
        await pool.close()
    for subject in subjects:
        review = await store.reviews.get(subject)
        assert (review.state, review.done, review.total) == ("done", 6, 6)
