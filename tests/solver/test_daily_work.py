"""How the daily service spends its solver: which pool first, and how long on each search."""

from cellrace_daily.analyst import budget_for
from cellrace_daily.dealer import BUSIEST, most_needed
from cellrace_store.data.deals import POOL_FLOOR, POOL_SIZES, Pool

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
