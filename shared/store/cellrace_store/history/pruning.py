"""Lets old games go, except each player's best, and finishes deletions."""

import asyncio
from collections.abc import Iterable

from cellrace_store import keys
from cellrace_store.data import chores
from cellrace_store.store import Store

AT_ONCE = 200


async def prune(store: Store) -> int:
    """Delete some of the archive's logs that have had their life. Return how many were due."""
    now = store.clock.now()
    before = now - store.lifetimes.game
    due = await store.archive.read(lambda sql: sql.logs.due(before, AT_ONCE))
    if due:
        best = await _best_among(store, ((room, each) for room in due for each in due[room]))
        await store.archive.write(lambda sql: sql.logs.prune(due, best, before, now))
    return len(due)


async def renew_best(store: Store) -> int:
    """Put off the expiry in Redis of some logs that are still a player's best games."""
    now, lifetime = store.clock.now(), store.lifetimes.game
    marks = await store.chores.due(chores.BEST, now, AT_ONCE)
    games = {(room, player) for player, room in map(str.split, marks)}
    # Once there is an archive, these logs move there.
    best = set() if await store.archive.is_bound() else await _best_among(store, games)
    await store.connection.many(("PEXPIRE", keys.log(room), lifetime, "GT") for room, _ in best)
    renewed = {f"{player} {room}" for room, player in best}
    await store.chores.add(chores.BEST, renewed, now + lifetime // 4)
    await store.chores.clear(chores.BEST, set(marks) - renewed)
    return len(marks)


async def finish_erasures(store: Store) -> int:
    for player in await store.chores.due(chores.ERASURES, store.clock.now(), AT_ONCE):
        await store.erase_in_redis(player)
    players = await store.chores.due(chores.ERASED, store.clock.now(), AT_ONCE)
    for player in players:
        await store.erase_in_archive(player)
    return len(players)


async def _best_among(store: Store, games: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """Those (room, player) in which the player has one of their best games."""
    games = set(games)
    players = list({player for _, player in games})
    totals = await asyncio.gather(*map(store.games.totals, players))
    best = zip(players, totals, strict=True)
    return games & {(room, player) for player, each in best for room in each.best_rooms}
