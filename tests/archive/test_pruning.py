"""Old games go, with no dead link left, but totals, best games and ranked games stay."""

from msgspec.structs import replace

from cellrace_store import keys
from cellrace_store.clock import DAY
from cellrace_store.data import chores
from cellrace_store.history import logs, pruning
from tests.archive.past import Past


async def play(past: Past):
    """Returns the player, their games that must stay (best first), and those that may go."""
    ann, bob = await past.player(), await past.player()
    ranked = (await past.attempt(ann, 20)).room
    wins = [(await past.game(ann, score=score)).room for score in range(1100, 1106)]
    lost = (await past.game(ann, bob, score=30)).room
    practice = (await past.game(ann, score=1200, practice=True)).room
    return ann, [*reversed(wins[1:]), ranked], [wins[0], lost, practice]


async def check(store, player, staying):
    total, games = await store.games.ended(player)
    assert (total, [game.room for game in games]) == (len(staying), staying)
    assert [game.room for game in await store.games.best(player)] == staying[:5]
    assert (await store.logs.get_many(staying)).keys() == set(staying)
    account, (kind,) = await store.players.account(player), (await store.games.totals(player)).kinds
    assert (account.played, account.won) == (kind.played, kind.won) == (8, 6)


async def test_the_archive_prunes_by_the_lifetime_of_games(past):
    store, event = past.store, keys.new_event_id(0)
    ann, staying, going = await play(past)
    await store.connection.call("SET", keys.log(event), b"anything")
    await store.connection.call("HSET", keys.PartitionKeys(0).unarchived, event, 1)
    await past.archive()
    past.wait(store.lifetimes.game - DAY)
    assert await pruning.prune(store) == 0
    past.wait(2 * DAY)
    assert await pruning.prune(store) == 8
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


async def test_an_old_log_takes_the_life_that_it_had_left_into_the_archive(past):
    store, room = past.store, (await past.game(await past.player(), score=30)).room
    await store.connection.call("PEXPIRE", keys.log(room), DAY)
    await logs.move_logs(store, 0)
    past.wait(2 * DAY)
    await pruning.prune(store)
    assert await store.logs.get(room) is None


async def test_without_an_archive_best_games_are_renewed_and_expired_ones_unlisted(open_past):
    past = await open_past(None)
    store, call = past.store, past.store.connection.call
    ann, staying, going = await play(past)
    for room in past.rooms[1:]:
        await call("PEXPIRE", keys.log(room), DAY)
    await pruning.renew_best(store)
    short_lived = [room for room in past.rooms if 0 < await call("PTTL", keys.log(room)) <= DAY]
    assert short_lived == going
    await call("DEL", *map(keys.log, going))
    await check(store, ann, staying)

    await store.erase(ann)
    past.wait(store.lifetimes.game // 2)
    await pruning.renew_best(store)
    assert await call("ZCARD", chores.BEST) == 0


async def test_a_list_has_no_cap(open_past):
    past = await open_past(None)
    ann = await past.player()
    game = await past.game(ann, score=30)
    for number in range(1, 1002):
        room = keys.new_room_id(0)
        await past.store.connection.call("SET", keys.log(room), b"")
        moments = {"started_at": game.ended_at + number, "ended_at": game.ended_at + number}
        await past.store.games.index(ann, replace(game, room=room, **moments), counted=True)
    assert await past.store.games.ended(ann, 1001, 5) == (1002, [game])
