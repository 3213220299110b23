"""Days' deals and the pools."""

from cellrace_store.data.deals import POOL_FLOOR, POOL_SIZE


async def test_the_first_writer_of_a_day_wins_and_no_number_serves_twice(store):
    written = [await store.deals.set_day(*each) for each in [("d1", 5), ("d1", 6), ("d2", 5)]]
    assert written == [True, False, False]
    assert await store.deals.of_days(["d1", "d2"]) == [5, None]


async def test_no_draw_gives_a_days_number(store):
    await store.deals.fill("bakers", [(1, []), (2, [])])
    await store.deals.set_day("d1", 1)
    await store.deals.fill("bakers", [(1, [])])
    assert {await store.deals.draw("bakers") for _ in range(20)} == {2}
    assert await store.deals.draw("bakers", other_than=2) is None


async def test_a_pool_is_bounded_and_a_rush_does_not_empty_it(store):
    await store.deals.fill("freecell", [(deal, ["1a"]) for deal in range(1, 1000)])
    drawn = [await store.deals.draw("freecell") for _ in range(POOL_SIZE + 10)]
    assert set(drawn) <= set(range(1, POOL_SIZE + 1))
    assert len(set(drawn[: POOL_SIZE - POOL_FLOOR])) == POOL_SIZE - POOL_FLOOR
    assert (await store.deals.pool_sizes())["freecell"] == POOL_FLOOR
