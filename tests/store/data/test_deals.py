"""Days' deals and the pools."""

import asyncio

import pytest

from cellrace_store.data.deals import POOL_FLOOR, POOL_SIZES, RECENT_DEALS, RECENT_MS, Pool


def proved(*deals):
    return [(deal, ["1a"]) for deal in deals]


async def test_the_first_writer_of_a_day_wins_and_no_number_serves_twice(store):
    written = [await store.deals.set_day(*each) for each in [("d1", 5), ("d1", 6), ("d2", 5)]]
    assert written == [True, False, False]
    assert await store.deals.of_days(["d1", "d2"]) == [5, None]


async def test_no_draw_gives_a_days_number(store):
    await store.deals.fill("bakers", [(1, []), (2, [])])
    await store.deals.set_day("d1", 1)
    await store.deals.fill("bakers", [(1, [])])
    assert {await store.deals.draw("bakers") for _ in range(20)} == {2}
    await store.deals.fill("freecell", proved(3), "hard")
    await store.deals.set_day("d2", 3)
    assert await store.deals.draw("freecell", difficulty="hard") is None


async def test_a_rush_gets_distinct_deals_and_does_not_empty_the_bounded_pool(store):
    size = POOL_SIZES[Pool("freecell")]
    await store.deals.fill("freecell", proved(*range(1, 2 * size)))
    pairs = [(f"a{pair}", f"b{pair}") for pair in range(500)]
    rush = await asyncio.gather(*(store.deals.draw("freecell", pair) for pair in pairs))
    assert len(set(rush)) == 500
    later = await asyncio.gather(*(store.deals.draw("freecell") for _ in range(size)))
    assert {*rush, *later} <= set(range(1, size + 1))
    assert (await store.deals.pool_sizes())["freecell"] == POOL_FLOOR


async def test_a_low_pool_never_repeats_a_deal_to_either_player(store):
    await store.deals.fill("freecell", proved(1, 2, 3))
    anns = [await store.deals.draw("freecell", ["ann"]) for _ in range(2)]
    shared = await store.deals.draw("freecell", ["bob", "ann"])
    assert {*anns, shared} == {1, 2, 3}
    assert await store.deals.draw("freecell", ["ann"]) is None
    assert await store.deals.draw("freecell", ["bob"]) in anns
    await store.deals.forget("ann")
    assert await store.deals.draw("freecell", ["ann"]) in {1, 2, 3}


async def test_the_memory_of_a_players_deals_is_bounded_and_expires(store):
    await store.deals.fill("freecell", proved(*range(1, 300)))
    for _ in range(5):
        assert await store.deals.draw_many("freecell", 24, ["ann"])
    (key,) = await store.connection.call("KEYS", "*ann*")
    assert await store.connection.call("LLEN", key) == RECENT_DEALS
    assert 0 < await store.connection.call("PTTL", key) <= RECENT_MS


async def test_many_deals_are_distinct_even_from_a_low_pool_and_come_all_or_none(store):
    await store.deals.fill("bakers", proved(*range(1, 25)))
    assert await store.deals.draw_many("bakers", 25, ["ann"]) is None
    assert sorted(await store.deals.draw_many("bakers", 24, ["ann"])) == list(range(1, 25))


async def test_a_difficulty_has_its_own_pool_and_only_freecell_has_difficulties(store):
    await store.deals.fill("freecell", proved(1))
    await store.deals.fill("freecell", proved(2), "easy")
    assert await store.deals.draw("freecell", difficulty="easy") == 2
    assert await store.deals.draw("freecell", difficulty="hard") is None
    with pytest.raises(ValueError, match="bakers has no pool of easy deals"):
        await store.deals.draw("bakers", difficulty="easy")


async def test_a_store_is_stocked_once_today_and_every_pool_have_a_deal(store):
    await store.deals.set_day("d1", 1)
    for pool in POOL_SIZES:
        assert not await store.deals.is_stocked("d1")
        await store.deals.fill(pool.variant, proved(2), pool.difficulty)
    assert await store.deals.is_stocked("d1")
    assert not await store.deals.is_stocked("d2")
