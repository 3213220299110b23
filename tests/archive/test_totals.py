"""What a player's games add up to, a deal's records, and the record against a rival."""

import pytest
from msgspec.structs import replace
from sqlalchemy import delete

from cellrace_archive import tables
from cellrace_archive.queries.totals import Sums
from cellrace_protocol.bodies.games import HeadToHead, Meetings
from cellrace_protocol.shapes import Tally
from cellrace_store import keys
from cellrace_store.clock import DAY
from cellrace_store.history import pruning
from cellrace_store.schema.purposes import EventGame, Practice, Solo
from cellrace_store.schema.room_log import Rules
from tests.archive.past import FIRST_DAY, tally_of


async def test_totals_leave_out_practice_and_deals_left_untouched(past):
    ann = await past.player()
    for fields in (
        {"time": 80_500},
        {"time": 70_250, "rules": Rules(difficulty="hard")},
        {"time": 1000, "score": 20},
        {"time": 90_000},
        {"time": 2000, "purpose": Practice(0)},
        {"score": 20, "purpose": Practice(0)},
        {"tally": Tally("resigned", 0, 0, 0, 0, 0)},
        {"purpose": Solo(untimed=True)},
    ):
        await past.game(ann, **fields)
    await past.archive()
    totals = await past.store.games.totals(ann)
    assert (totals.played, totals.won, totals.streak, totals.best_streak) == (5, 4, 2, 2)
    assert totals.kinds == {
        ("freecell", ""): Sums(4, 3, 0, 80_500),
        ("freecell", "hard"): Sums(1, 1, 0, 70_250),
    }


async def test_a_struck_daily_counts_nowhere_until_the_strike_is_undone(past):
    games, ann = past.store.games, await past.player()
    await past.game(ann, time=60_000)
    await past.archive()
    without = await games.totals(ann), await games.best(ann)
    await past.attempt(ann, 1300, time=3000)
    await past.archive()
    with_it = await games.totals(ann), await games.best(ann)
    assert with_it != without
    await past.store.days.strike(FIRST_DAY, ann)
    assert (await games.totals(ann), await games.best(ann)) == without
    assert [game.struck for game in (await games.ended(ann))[1]] == [True, False]
    await past.store.days.unstrike(FIRST_DAY, ann)
    assert (await games.totals(ann), await games.best(ann)) == with_it


@pytest.mark.parametrize("is_pruned", [False, True])
async def test_a_strike_shortens_a_best_streak_that_has_ended(past, is_pruned):
    store, ann = past.store, await past.player()
    await past.game(ann, score=20)
    await past.archive()
    if is_pruned:
        await store.archive.write(lambda sql: sql.connection.execute(delete(tables.games)))
    await past.game(ann)
    await past.attempt(ann, 1300)
    for score in (1100, 20, 1100):
        await past.game(ann, score=score)
    await past.archive()
    assert (await store.games.totals(ann)).best_streak == 3
    await store.days.strike(FIRST_DAY, ann)
    totals = await store.games.totals(ann)
    assert (totals.won, totals.streak, totals.best_streak) == (3, 1, 2)


async def test_a_game_leaves_the_running_list_when_it_ends_or_its_log_expires(open_past):
    past = await open_past()
    games, ann = past.store.games, await past.player()
    ended = [await past.game(ann) for _ in range(3)]
    running = [replace(game, ended_at=None, deal=None, tally=None) for game in ended]
    # The last of these is a displaced worker's late write.
    for game in (*running, ended[1], running[1]):
        await games.index(ann, game)
    await past.store.connection.call("DEL", keys.log(ended[2].room))
    assert await games.running_page(ann, 0, 1) == (1, running[:1])


async def test_a_record_against_a_rival_has_all_races_and_the_dailies_of_both(past):
    store, (ann, bob, cat) = past.store, [await past.player() for _ in range(3)]
    for placed in ((ann, bob), (cat, ann, bob), (bob, cat, ann), (ann, cat)):
        await past.game(*placed, score=20)
    await past.game(ann, bob, day="2030-12-27")
    for day, scores in enumerate([(1100, 1200), (20, 1100), (1100, 1100), (1300, 1100)], 28):
        for player, score in zip((ann, bob), scores, strict=True):
            await past.attempt(player, score, f"2030-12-{day}")
    await past.attempt(ann, 1100)
    await store.days.strike("2030-12-31", ann)
    await past.archive()
    past.wait(store.lifetimes.game + DAY)
    await pruning.prune(store)
    assert await store.records.against(ann, bob) == HeadToHead(4, 3, 1, Meetings(3, 0, 2))
    assert await store.records.against(bob, ann) == HeadToHead(4, 1, 3, Meetings(3, 2, 0))


async def test_a_deals_records_are_the_best_fair_wins_that_anyone_may_see(past):
    store, (ann, bob, banned, cheat) = past.store, [await past.player() for _ in range(4)]
    top = await past.game(bob, score=1200, time=90_000)
    fastest = await past.game(ann, score=1100, time=50_000)
    own = await past.game(ann, score=1200, purpose=Solo(untimed=True))
    better = {"score": 1300, "time": 1000}
    await past.game(ann, tally=replace(tally_of(1300), hints=1))
    await past.game(ann, score=20, time=1000)
    await past.game(ann, purpose=Practice(3), **better)
    await past.game(ann, variant="seahaven", **better)
    await past.game(ann, deal=2, **better)
    await past.game(cheat, kind="bot", **better)
    await past.game(cheat, purpose=EventGame("0-e-x", 1, "club"), **better)
    await past.game(cheat, bob, phase="playing", **better)
    await past.game(banned, **better)
    await past.attempt(cheat, **better)
    await store.days.strike(FIRST_DAY, cheat)
    await store.players.set_flag(banned, "banned", True)
    await past.archive()
    found = await store.records.of_deal("freecell", 1, ann)
    rooms = [each.room for each in (found.score, found.time, found.own_score, found.own_time)]
    assert rooms == [top.room, fastest.room, own.room, fastest.room]
    assert (found.score.player.id, found.time.time) == (bob, 50.0)
