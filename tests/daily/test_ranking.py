"""Results are replayed before they rank, and count once."""

import pytest
from msgspec.structs import replace

from cellrace_daily import ranking
from cellrace_engine import replay
from cellrace_protocol.from_engine import tally_of
from cellrace_store.history import ratings
from cellrace_store.schema.results import Attempted, Raced, UnusableResult
from tests.support.lines import winning_line

DAY, ROOM = "2031-01-01", "0-aaaaaaaaaaaa"


@pytest.fixture
async def result(store):
    player = (await store.players.create("Ann")).id
    await store.deals.set_day(DAY, 1)
    await store.days.claim(DAY, player, ROOM)
    line = winning_line(1)
    game = replay(1, "freecell", line)
    return Attempted(ROOM, 1, 0, player, DAY, line, tally_of(game))


async def test_a_result_handled_twice_counts_once(store, result):
    for _ in range(2):
        await ranking.handle(store, result)
    total, (entry,) = await store.days.page(DAY, 0, 10)
    assert (total, entry.rank, entry.standing.tally) == (1, 1, result.tally)
    assert await store.days.of_player(result.player) == {DAY: True}


async def test_a_result_that_does_not_replay_is_not_ranked(store, result):
    for forged in (
        replace(result, commands=result.commands[1:]),
        replace(result, tally=replace(result.tally, score=result.tally.score + 1)),
    ):
        with pytest.raises(UnusableResult):
            await ranking.handle(store, forged)
    await ranking.handle(store, replace(result, room="0-bbbbbbbbbbbb"))
    assert await store.days.page(DAY, 0, 10) == (0, [])


async def test_a_struck_result_does_not_come_back(store, result):
    await ranking.handle(store, result)
    await store.days.strike(DAY, result.player)
    await ranking.handle(store, result)
    assert await store.days.page(DAY, 0, 10) == (0, [])


async def test_a_race_handled_twice_is_rated_once(store):
    winner, loser = [(await store.players.create(name)).id for name in "ab"]
    for _ in range(2):
        await ranking.handle(store, Raced(ROOM, store.clock.now(), {loser: 2, winner: 1}))
    _, ladder = await store.ratings.page(0, 10)
    assert [(each.player, each.skill.races) for each in ladder] == [(winner, 1), (loser, 1)]
    assert await ratings.move_ratings(store) == 1
    assert len(await store.ratings.history(winner)) == 1
