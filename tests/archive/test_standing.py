"""Banning and striking hide, and can be undone. Deleting erases, and nothing brings a row back."""

import random
from unittest.mock import patch

import pytest

from cellrace_store.clock import DAY
from cellrace_store.history import days, logs, pruning
from tests.archive.past import FIRST_DAY, Died, dying_after


async def test_every_page_and_rank_is_right_whoever_is_hidden_or_erased(past):
    store, chance = past.store, random.Random(1)
    scores = {await past.player(): chance.choice([50, 1100, 1120, 1140]) for _ in range(14)}
    for player, score in scores.items():
        await past.attempt(player, score)
    struck, banned, erased = set(), set(), set()

    async def change_one():
        player = chance.choice([each for each in scores if each not in erased])
        if (kind := chance.choice([struck, struck, banned, banned, erased])) is erased:
            await store.erase(player)
        elif kind is struck:
            assert await (store.days.unstrike if player in kind else store.days.strike)(
                FIRST_DAY, player
            )
        else:
            await store.players.set_flag(player, "banned", player not in kind)
            await store.apply_ban(player)
        kind ^= {player}
        assert bool(await store.days.of_player(player)) == (player not in struck | erased)

    async def check():
        shown = [
            p for p in sorted(scores, key=lambda p: -scores[p]) if p not in struck | banned | erased
        ]
        ranks = [(1 + sum(scores[o] > scores[p] for o in shown), p) for p in shown]
        for offset in range(len(shown) + 1):
            total, page, own = await store.days.look(FIRST_DAY, offset, 3, list(scores))
            assert total == len(shown)
            assert [(each.rank, each.player) for each in page] == ranks[offset : offset + 3]
        assert {(each.rank, each.player) for each in own} == set(ranks)
        assert await store.days.begun([FIRST_DAY]) == [len(shown)]

    past.wait(DAY)
    for step in ("day sealed", "day's part committed", "day released", None):
        for _ in range(5):
            await change_one()
            await check()
        if step:
            with patch.object(days, "ROWS_A_PART", 4), dying_after(step), pytest.raises(Died):
                await past.archive()
            await check()
    assert all((struck, banned, erased))


async def test_rows_on_their_way_do_not_bring_an_erased_player_back(past):
    store, ann, bob = past.store, await past.player(), await past.player()
    await past.attempt(ann, 1100)
    await past.rated(ann, bob)
    await past.archive()
    await past.rated(ann, bob)
    past.wait(DAY)
    assert await past.rows_of(ann) == 3
    commit = logs.commit

    async def erase_after_the_read(store, read):
        await store.erase(ann)
        return await commit(store, read)

    with patch.object(logs, "commit", erase_after_the_read):
        await logs.move_logs(store)
    await past.archive()
    assert await past.rows_of(ann) == 0
    assert await past.rows_of(bob) == 4
    assert await store.connection.call("KEYS", f"*{ann}*") == []


async def test_a_deletion_that_was_interrupted_is_finished(past):
    store, ann = past.store, await past.player()
    await past.rated(ann, await past.player())
    await past.archive()
    with patch.object(store.ratings, "forget", side_effect=Died), pytest.raises(Died):
        await store.erase(ann)
    past.wait(60_000)
    assert await pruning.finish_erasures(store) == 1
    assert (await past.rows_of(ann), (await store.ratings.page(0, 5))[0]) == (0, 1)
    assert await pruning.finish_erasures(store) == 0


async def test_a_rated_win_counts_when_the_rival_is_deleted_or_banned(open_past):
    past = await open_past(None)
    store, (ann, gone, banned) = past.store, [await past.player() for _ in range(3)]
    await store.erase(gone)
    await store.players.set_flag(banned, "banned", True)
    await store.apply_ban(banned)
    for rival in (gone, banned):
        await past.rated(ann, rival)

    async def ladder():
        return [(each.player, each.skill.races) for each in (await store.ratings.page(0, 5))[1]]

    assert await ladder() == [(ann, 2)]
    assert await store.ratings.ranks([gone, banned]) == []
    await store.players.set_flag(banned, "banned", False)
    await store.apply_ban(banned)
    assert await ladder() == [(ann, 2), (banned, 1)]


async def test_provisional_ratings_come_after_the_settled_ones(open_past):
    past = await open_past(None)
    store, (ann, bob, upstart) = past.store, [await past.player() for _ in range(3)]
    for _ in range(5):
        await past.rated(bob, ann)
        await past.rated(ann, bob)
    for _ in range(3):
        await past.rated(upstart, await past.player())
    _, ladder = await store.ratings.page(0, 3)
    assert [(each.rank, each.player, each.skill.provisional) for each in ladder] == [
        (1, ann, False),
        (2, bob, False),
        (3, upstart, True),
    ]
    assert ladder[2].skill.rating > ladder[0].skill.rating
