"""Converts one player's games, totals and rating history of format 1 or 2 into rows.

Their old totals have counted their old games, so those are stored without being counted. Each step
may be repeated, also by several processes at once, and the old keys are deleted last.
"""

from collections.abc import AsyncIterator, Collection, Sequence
from functools import partial

import msgspec
from sqlalchemy import delete, func, select

from cellrace_archive.queries.totals import Sums, Totals
from cellrace_archive.queries.writing import erased_among, put
from cellrace_archive.rows import GameRow, MeetingRow, RatingRow
from cellrace_archive.tables import games, ratings, unconverted_games
from cellrace_archive.transaction import Transaction
from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_store import keys
from cellrace_store.data.logs import record_of
from cellrace_store.data.ratings import decode_changes
from cellrace_store.data.summaries import counts, decode_summary, meetings_of, row_of
from cellrace_store.migrations import old_keys
from cellrace_store.store import Store

AT_ONCE = 200
# The variant under which games are counted of which nothing but their number is known.
UNKNOWN_KIND = ("", "")

_old = unconverted_games.c
# The streak, the best streak, the best games, and each kind's games, wins and best time.
_OldTotals = tuple[int, int, object, list[tuple[str, str | None, int, int, int | None]]]


async def unconverted(store: Store, players: Collection[str]) -> list[str]:
    found = await store.connection.many(
        call
        for player in players
        for call in (
            ("HEXISTS", keys.player(player).account, "played"),
            ("EXISTS", old_keys.games(player), old_keys.totals(player)),
            ("EXISTS", old_keys.rating_history(player)),
        )
    )
    return [player for n, player in enumerate(players) if any(found[3 * n : 3 * n + 3])]


async def convert(store: Store, player: str) -> int:
    """Return how many of the player's games were in the archive's old table."""
    account, call = keys.player(player).account, store.connection.call
    name, played, won = await call("HMGET", account, "name", "played", "won")
    stored = await call("GET", old_keys.totals(player))
    totals, moved = Totals(), 0
    if name is not None:
        async for part in _listed(store, player):
            for game in await _store_games(store, player, part):
                _add(totals, game)
        await _store_ratings(store, player)
    query = select(_old.summary).where(_old.player == player).limit(AT_ONCE)
    while rows := await store.archive.read(lambda sql: sql.connection.scalars(query).all()):
        moved += len(await _store_games(store, player, list(map(decode_summary, rows))))
    if name is not None:
        counted = (int(played or 0), int(won or 0))
        await store.archive.write(
            partial(_store_totals, player, stored, totals, counted, store.clock.now())
        )
    await call("DEL", old_keys.rating_history(player))
    await call("HDEL", account, *old_keys.ACCOUNT_FIELDS)
    await call("UNLINK", old_keys.games(player), old_keys.totals(player))
    return moved


async def enter_unlisted(store: Store, game: GameSummary) -> None:
    """Count a game that its player's old list may lack. A log of format 1 has no tally for it."""
    record = await store.logs.record(game.room)
    if not (record and game.tally):
        return
    row = row_of(game.room, record, game.seat, game.tally, game.ended_at or 0)
    meetings = await _of_present_players(store, meetings_of(game.room, record))

    def write(sql: Transaction) -> None:
        sql.games.enter([row], store.clock.now())
        sql.games.meet(meetings)

    if await store.players.account(row.player):
        await store.archive.write(write, [row.player])


async def _of_present_players(store: Store, meetings: list[MeetingRow]) -> list[MeetingRow]:
    """A store that had no archive kept no note of whom it deleted, and its logs still name them."""
    present = await store.players.accounts(player for row in meetings for player in row[:2])
    return [row for row in meetings if row.player in present and row.rival in present]


async def _listed(store: Store, player: str) -> AsyncIterator[list[GameSummary]]:
    key = old_keys.games(player)
    for start in range(0, await store.connection.call("ZCARD", key), AT_ONCE):
        part = await store.connection.call("ZRANGE", key, start, start + AT_ONCE - 1)
        yield list(map(decode_summary, part))


async def _store_games(store: Store, player: str, part: list[GameSummary]) -> list[GameSummary]:
    """Store those whose log is left. Return all, with what format 1 left to the log."""
    logs = await store.logs.get_many([game.room for game in part])
    rows: list[GameRow] = []
    meetings = []
    for game in part:
        record = record_of(logs.get(game.room))
        if record and game.tally and game.seat < len(record.seats):
            row = row_of(game.room, record, game.seat, game.tally, game.ended_at or 0)
            rows.append(row._replace(player=player, ended_at=game.ended_at or row.ended_at))
            meetings += meetings_of(game.room, record)
            game.time, game.place = row.time and row.time / 1000, row.place
            game.practice = not record.purpose.counts
    meetings = await _of_present_players(store, meetings)

    def write(sql: Transaction) -> None:
        if not erased_among(sql.connection, {player}):
            put(sql.connection, games, [row._asdict() for row in rows])
            sql.games.meet(meetings)
        converted = (_old.player == player, _old.room.in_([game.room for game in part]))
        sql.connection.execute(delete(unconverted_games).where(*converted))

    await store.archive.write(write)
    return part


def _add(totals: Totals, game: GameSummary) -> None:
    """Format 1 has no totals, so they are made from its list, also where a log is gone."""
    time = None if game.time is None else round(1000 * game.time)
    status = game.tally.status if game.tally else "resigned"
    known = {"variant": game.variant, "difficulty": game.difficulty, "place": game.place}
    known |= {"counts": counts(game), "status": status, "time": time}  # type: ignore[dict-item]
    totals.add(GameRow(**dict.fromkeys(GameRow._fields) | known))  # type: ignore[arg-type]


def _store_totals(
    player: str,
    stored: bytes | None,
    totals: Totals,
    counted: tuple[int, int],
    now: int,
    sql: Transaction,
) -> None:
    """`stored` are the totals of format 2, and `totals` those of the list, for a player with none.

    `counted` are the games and wins in the account, where untouched games were counted too.
    """
    if sql.totals.of([player]) or erased_among(sql.connection, {player}):
        return
    game, own = games.c, select(func.count()).where(games.c.player == player)
    if stored:
        streak, best_streak, _, kinds = msgspec.msgpack.decode(stored, type=_OldTotals)
        totals = Totals(streak, best_streak)
        for variant, difficulty, played, won, best_time in kinds:
            beaten = own.where(game.counts, game.status == "won", game.place > 1)
            beaten = beaten.where(game.variant == variant, game.difficulty == difficulty)
            sums = Sums(played, won, sql.connection.scalar(beaten) or 0, best_time)
            totals.kinds[variant, difficulty or ""] = sums
    # Format 1's list had a cap, and its account counted on. With the totals of format 2 and no
    # win unaccounted for, what the account has over them is untouched games, pruned or not.
    untouched = sql.connection.scalar(own.where(~game.counts, game.purpose != "practice")) or 0
    played, won = counted[0] - totals.played - untouched, max(0, counted[1] - totals.won)
    if won or (played > 0 and not stored):
        totals.kinds[UNKNOWN_KIND] = Sums(max(played, won), won)
    sql.totals.put({player: totals}, now)


async def _store_ratings(store: Store, player: str) -> None:
    key, rating = old_keys.rating_history(player), ratings.c
    for start in range(0, await store.connection.call("LLEN", key), AT_ONCE):
        stored = await store.connection.call("LRANGE", key, start, start + AT_ONCE - 1)
        changes = [msgspec.msgpack.decode(each, type=RatingChange) for each in stored]
        races = await store.connection.many(("GET", keys.rated_race(c.room)) for c in changes)
        seats = [
            [each.player for each in decode_changes(race)].index(player) if race else 0
            for race in races
        ]

        def write(changes: Sequence[RatingChange], seats: list[int], sql: Transaction) -> None:
            earlier = select(func.coalesce(func.max(rating.races), -1)).where(
                rating.player == player, rating.room.not_in([each.room for each in changes])
            )
            first = 1 + sql.connection.scalars(earlier).one()
            sql.ratings.put(
                [
                    RatingRow(each.room, player, seat, number, each.at, each.before, each.after)
                    for number, (each, seat) in enumerate(zip(changes, seats, strict=True), first)
                ]
            )

        await store.archive.write(partial(write, changes, seats))
