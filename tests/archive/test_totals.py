"""What a player's games add up to."""

import asyncio

from msgspec.structs import replace

from cellrace_protocol.bodies.games import HeadToHead
from cellrace_protocol.shapes import Tally
from cellrace_store import keys
from cellrace_store.data.totals import Kind


async def test_streaks_and_best_times_leave_out_practice_and_deals_left_untouched(open_past):
    past = await open_past(None)
    ann = await past.player()
    for fields in (
        {"time": 80.5},
        {"time": 70.25, "difficulty": "hard"},
        {"time": None},
        {"time": 1.0, "score": 20},
        {"time": 90.0},
        {"time": 2.0, "practice": True},
        {"score": 20, "practice": True},
        {"tally": Tally("resigned", 0, 0, 0, 0, 0)},
    ):
        await past.game(ann, **fields)
    totals = await past.store.games.totals(ann)
    assert (totals.streak, totals.best_streak) == (1, 3)
    assert totals.kinds == [
        Kind("freecell", None, 4, 3, 80_500),
        Kind("freecell", "hard", 1, 1, 70_250),
    ]


async def test_a_game_counts_once_however_its_entries_repeat_and_overlap(open_past):
    past = await open_past(None)
    store, ann = past.store, await past.player()
    first = await past.game(ann)
    ended = [replace(first, room=keys.new_room_id(0)) for _ in range(4)]
    for game in ended:
        await past.write_log(game.room, [ann])
    running = [replace(game, ended_at=None, deal=None, tally=None) for game in ended]
    await store.games.index(ann, running[0], counted=True)
    assert await store.games.running(ann) == running[:1]
    await asyncio.gather(*(store.games.index(ann, game, counted=True) for game in ended * 2))
    for game in running:
        await store.games.index(ann, game, counted=True)
    assert await store.games.running(ann) == []
    assert (await store.players.account(ann)).played == (await store.games.totals(ann)).streak == 5


async def test_a_running_game_whose_log_has_expired_is_not_listed(open_past):
    past = await open_past(None)
    ann = await past.player()
    games = [await past.game(ann, phase="playing", ended_at=None, tally=None) for _ in range(2)]
    await past.store.connection.call("DEL", keys.log(games[1].room))
    assert await past.store.games.running_page(ann, 0, 1) == (1, games[:1])


async def test_a_record_against_a_rival_goes_by_places(open_past):
    past = await open_past(None)
    ann, bob, cat = [await past.player() for _ in range(3)]
    for placed in ((ann, bob), (cat, ann, bob), (bob, cat, ann), (ann, cat)):
        await past.game(*placed, score=20)
    assert await past.store.games.against(ann, bob) == HeadToHead(races=3, ahead=2, behind=1)
