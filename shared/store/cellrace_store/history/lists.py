"""Moves players' ended games and rating changes, once they have lingered in Redis."""

import asyncio
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TYPE_CHECKING

from cellrace_archive.rows import GameRow, RatingRow
from cellrace_store import keys
from cellrace_store.data import chores
from cellrace_store.data.ratings import ARCHIVED_TO, decode_change, decode_changes
from cellrace_store.data.summaries import decode_summary
from cellrace_store.history import logs, steps
from cellrace_store.store import Store

if TYPE_CHECKING:
    from cellrace_archive.transaction import Transaction

PLAYERS_A_MOVE = 100
ROWS_A_PLAYER = 200
# A game waits for its room's log, which ends only with the last of the room's games.
LOOK_AGAIN_MS = 1000


@dataclass
class _Lists:
    """What one player has for the archive. `seats` counts the players of each rated race."""

    player: str
    games: list[GameRow] = field(default_factory=list)
    ratings: list[RatingRow] = field(default_factory=list)
    changes: list[bytes] = field(default_factory=list)
    seats: dict[str, int] = field(default_factory=dict)


async def count_due(store: Store) -> int:
    return await store.chores.count_due(chores.LISTS, store.clock.now())


async def move_lists(store: Store) -> int:
    """Move some of the lists that are due, and return how many."""
    now = store.clock.now()
    marks = await store.chores.due(chores.LISTS, now, PLAYERS_A_MOVE)
    if not marks:
        return 0
    players = {mark.partition(" ")[0] for mark in marks}
    read = await asyncio.gather(
        *(_read(store, each, now - store.lifetimes.linger) for each in players)
    )
    # A log moves from Redis to the archive, so one that is in neither, in that order, is gone.
    in_redis = await store.logs.in_redis(list({row.room for each in read for row in each.games}))
    steps.done("lists read")

    def commit(sql: "Transaction") -> tuple[set[str], dict[str, int]]:
        ratings = [row for each in read for row in each.ratings]
        sql.ratings.put(ratings)
        rated = sql.ratings.counts([row.room for row in ratings])
        return sql.games.put([row for each in read for row in each.games]), rated

    archived, rated = await store.archive.write(commit)
    steps.done("lists committed")
    waiting = in_redis - archived
    await asyncio.gather(*(_release_games(store, each, archived, waiting) for each in read))
    steps.done("games released")
    await asyncio.gather(*(_release_ratings(store, each, rated) for each in read))
    steps.done("ratings released")

    await logs.mark_ended(store, list(waiting))
    unfinished = {mark: due for each in read for mark, due in _next_look(store, each, waiting)}
    for due in set(unfinished.values()):
        again = [mark for mark in unfinished if unfinished[mark] == due]
        await store.chores.add(chores.LISTS, again, now + due)
    await store.chores.clear(chores.LISTS, set(marks) - unfinished.keys())
    return len(players)


def _next_look(store: Store, lists: _Lists, waiting: set[str]) -> list[tuple[str, int]]:
    """A mark for what has to stay, named after its first room so that marks do not multiply."""
    stay = [row for row in lists.games if row.room in waiting]
    is_cut = len(stay) < len(lists.games) == ROWS_A_PLAYER or len(lists.ratings) == ROWS_A_PLAYER
    if is_cut:
        return [(f"{lists.player} {keys.random_id(8)}", 0)]
    return (
        [(f"{lists.player} {stay[0].room}", max(LOOK_AGAIN_MS, store.lifetimes.linger))]
        if stay
        else []
    )


async def _read(store: Store, player: str, before: int) -> _Lists:
    await store.games.totals(player)  # It converts a list of format 1.
    lists, call = _Lists(player), store.connection.call
    oldest = ("-inf", before, "BYSCORE", "LIMIT", 0, ROWS_A_PLAYER)
    for stored in await call("ZRANGE", keys.player(player).games, *oldest):
        game = decode_summary(stored)
        lists.games.append(GameRow(player, game.ended_at or 0, game.room, stored))

    first, stored_changes = await store.ratings.unarchived(player, 0, ROWS_A_PLAYER - 1)
    lists.changes = list(takewhile(lambda each: decode_change(each).at <= before, stored_changes))
    changes = list(map(decode_change, lists.changes))
    races = await store.connection.many(("GET", keys.rated_race(each.room)) for each in changes)
    for number, (change, race) in enumerate(zip(changes, races, strict=True), first):
        seated = [each.player for each in decode_changes(race)] if race else [player]
        lists.seats[change.room] = len(seated)
        lists.ratings.append(
            RatingRow(
                change.room,
                player,
                seated.index(player),
                number,
                change.at,
                change.before,
                change.after,
            )
        )
    return lists


async def _release_games(
    store: Store, lists: _Lists, archived: set[str], waiting: set[str]
) -> None:
    own = keys.player(lists.player)
    newest = max((row.ended_at for row in lists.games if row.room in archived), default=0)
    if leaving := [row.summary for row in lists.games if row.room not in waiting]:
        await store.connection.run("release_games", [own.account, own.games], newest, *leaving)


async def _release_ratings(store: Store, lists: _Lists, rated: dict[str, int]) -> None:
    if lists.ratings:
        whole = [room for room, seats in lists.seats.items() if rated.get(room, 0) >= seats]
        await store.connection.run(
            "release_ratings",
            [ARCHIVED_TO, keys.rating_history(lists.player), *map(keys.rated_race, whole)],
            max(row.at for row in lists.ratings),
            *lists.changes,
        )
