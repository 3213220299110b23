"""Lets old games go, except each player's best, and finishes deletions."""

from functools import cache
from typing import TYPE_CHECKING

from cellrace_store import keys
from cellrace_store.store import Store

if TYPE_CHECKING:
    from cellrace_archive.transaction import Transaction

AT_ONCE = 200


async def prune(store: Store) -> int:
    """Delete some logs that have had their life, and the totals of guests who have expired.

    Return how many of both were looked at.
    """
    now = store.clock.now()
    before = now - store.lifetimes.game
    unseen = await store.archive.read(lambda sql: sql.totals.unseen(before, AT_ONCE))
    seen = list(await store.players.accounts(unseen))

    def write(sql: "Transaction") -> int:
        @cache
        def best(player: str) -> list[str]:
            return [game.room for game in sql.games.best(player)] if sql.totals.of([player]) else []

        if unseen:
            sql.totals.note_accounts(seen, set(unseen) - set(seen), now)
        return sql.logs.prune(before, now, AT_ONCE, best)

    return len(unseen) + await store.archive.write(write)


async def finish_erasures(store: Store) -> int:
    """Finish some deletions that were interrupted or found the archive down. Return how many."""
    due = ("-inf", store.clock.now(), "BYSCORE", "LIMIT", 0, AT_ONCE)
    for player in await store.connection.call("ZRANGE", keys.ERASURES, *due):
        await store.erase_in_redis(player.decode())
    players = await store.connection.call("ZRANGE", keys.ERASED, *due)
    for player in players:
        await store.erase_in_archive(player.decode())
    return len(players)
