"""Old games go, with no dead link left, but totals, best games and ranked games stay."""

from cellrace_store import keys
from cellrace_store.clock import DAY
from cellrace_store.history import pruning
from cellrace_store.schema.purposes import Practice
from tests.archive.past import Past


async def play(past: Past):
    """Returns the player, their games that must stay (best first), and those that may go."""
    ann, bob = await past.player(), await past.player()
    ranked = (await past.attempt(ann, 20)).room
    wins = [(await past.game(ann, score=score)).room for score in range(1100, 1106)]
    lost = (await past.game(ann, bob, score=30)).room
    practice = (await past.game(ann, score=1200, purpose=Practice(0))).room
    return ann, [*reversed(wins[1:]), ranked], [wins[0], lost, practice]


async def check(store, player, staying):
    total, games = await store.games.ended(player)
    assert (total, [game.room for game in games]) == (len(staying), staying)
    assert [game.room for game in await store.games.best(player)] == staying[:5]
    assert (await store.logs.get_many(staying)).keys() == set(staying)
    totals = await store.games.totals(player)
    assert (totals.played, totals.won) == (8, 6)


async def test_the_archive_prunes_by_the_lifetime_of_games(past):
    store, event = past.store, keys.new_event_id(0)
    ann, staying, going = await play(past)
    await store.connection.call("SET", keys.log(event), b"anything")
    await store.connection.call("HSET", keys.PartitionKeys(0).unarchived, event, 1)
    await past.archive()
    past.wait(store.lifetimes.game - DAY)
    assert await pruning.prune(store) == 0
    past.wait(2 * DAY)
    assert await pruning.prune(store)
    assert await pruning.prune(store) == 0
    await check(store, ann, staying)
    assert await store.logs.get_many([*going, event]) == {event: b"anything"}
    assert await store.games.ended(past.players[1]) == (0, [])

    better = await past.game(ann, score=1190)
    await past.archive()
    past.wait(store.lifetimes.game + DAY)
    await pruning.prune(store)
    rooms = [game.room for game in (await store.games.ended(ann))[1]]
    assert rooms == [better.room, *staying[:4], staying[5]]


async def test_a_rematch_does_not_bring_back_a_game_that_was_pruned(past):
    store, ann, bob = past.store, await past.player(), await past.player()
    room = (await past.game(ann, bob)).room
    for _ in range(5):
        await past.game(bob, score=1200)
    await past.archive()
    past.wait(store.lifetimes.game + DAY)
    await pruning.prune(store)
    await past.write_log(room, past.records[room])
    await past.archive()
    assert await store.games.played([ann, bob]) == {ann: 1, bob: 6}
    assert (await store.games.ended(bob))[0] == 5


async def test_the_totals_and_best_games_of_an_expired_guest_go(past):
    store, ann = past.store, await past.player()
    room = (await past.game(ann)).room
    await past.archive()
    await store.players.delete(ann)
    past.wait(store.lifetimes.game + DAY)
    await pruning.prune(store)
    assert (await store.logs.get(room), await store.games.played([ann])) == (None, {ann: 0})
