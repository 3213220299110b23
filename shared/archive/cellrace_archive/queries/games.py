"""Ended games: a player's, a deal's best, and those in which two players met."""

from collections.abc import Collection, Sequence
from typing import Any, Literal

from sqlalchemy import Connection, Executable, bindparam, func, or_, select, tuple_

from cellrace_archive.queries.totals import Totals, TotalsQueries
from cellrace_archive.queries.writing import erased_among, in_parts, put
from cellrace_archive.rows import GameRow, MeetingRow
from cellrace_archive.tables import games, race_meetings

BEST_GAMES = 5
# How many games are read to take struck ones out of a player's streaks.
STREAK_GAMES = 10_000

_game, _met = games.c, race_meetings.c
_OWN = _game.player == bindparam("player")
_ROWS = select(games).where(_OWN)
_NEWEST_FIRST = (_game.ended_at.desc(), _game.room.desc())
_COUNT = select(func.count()).where(_OWN)
# The inner query steps over the offset in the index alone.
_ROOMS = select(_game.room).where(_OWN).order_by(*_NEWEST_FIRST)
_ROOMS = _ROOMS.offset(bindparam("offset")).limit(bindparam("limit")).correlate(None)
_PAGE = _ROWS.where(_game.room.in_(_ROOMS))
_WINS = _ROWS.where(_game.status == "won", _game.counts)
_BEST = _WINS.order_by(_game.score.desc(), _game.ended_at.desc()).limit(bindparam("limit"))
_LATEST_RESULTS = select(_game.status == "won", _game.ranked, _game.day).where(_OWN, _game.counts)
_LATEST_RESULTS = _LATEST_RESULTS.order_by(*_NEWEST_FIRST).limit(STREAK_GAMES)
_OF_ROOMS = select(games).where(_game.room.in_(bindparam("rooms", expanding=True)))

_CONTENDERS = select(games).where(
    _game.deal == bindparam("deal"),
    _game.variant == bindparam("variant"),
    _game.contends,
    _game.player.not_in(bindparam("players", expanding=True)),
    _game.room.not_in(bindparam("rooms", expanding=True)),
)
_TOP_SCORE = _CONTENDERS.with_only_columns(_game.score).order_by(_game.score.desc()).limit(1)
_RECORDS = {
    "score": _CONTENDERS.where(_game.score == _TOP_SCORE.correlate(None).scalar_subquery()),
    "time": _CONTENDERS.where(_game.time.is_not(None)).order_by(_game.time),
}
# Of equal games, the earliest holds the record.
_RECORDS = {by: query.order_by(_game.ended_at).limit(1) for by, query in _RECORDS.items()}
_OWN_ON_DEAL = _ROWS.where(_game.deal == bindparam("deal"))

_LEADS = select(_met.lead, func.count()).group_by(_met.lead)
_LEADS = _LEADS.where(_met.player == bindparam("player"), _met.rival == bindparam("rival"))
_theirs = games.alias("theirs").c
_RESULT = ("status", "hints", "home", "score")
_DAILIES = select(_game.day, *(own[name] for own in (_game, _theirs) for name in _RESULT)).where(
    *(_OWN, _game.ranked, _theirs.player == bindparam("rival"), _theirs.ranked),
    *(_theirs.day == _game.day, _theirs.room != _game.room),
)


class GameQueries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def page(self, player: str, offset: int, limit: int) -> tuple[int, list[GameRow]]:
        """How many games the player has, and a page of them, newest first."""
        rows = self._rows(_PAGE, player=player, offset=offset, limit=limit)
        rows.sort(key=lambda row: (row.ended_at, row.room), reverse=True)
        return self._connection.scalar(_COUNT, {"player": player}) or 0, rows

    def older(self, player: str, than: GameRow, limit: int) -> list[GameRow]:
        query = _ROWS.where(tuple_(_game.ended_at, _game.room) < (than.ended_at, than.room))
        return self._rows(query.order_by(*_NEWEST_FIRST).limit(limit), player=player)

    def best(self, player: str, struck: Collection[str] = ()) -> list[GameRow]:
        """The wins with the highest scores, without the attempts of the `struck` days."""
        rows = self._rows(_BEST, player=player, limit=BEST_GAMES + len(struck))
        return [row for row in rows if not (row.ranked and row.day in struck)][:BEST_GAMES]

    def totals(self, player: str, struck: Collection[str]) -> Totals:
        """The player's totals, as if they had not played the attempts of the `struck` days."""
        totals = TotalsQueries(self._connection).of([player]).get(player, Totals())
        if not struck:
            return totals
        latest = self._connection.execute(_LATEST_RESULTS, {"player": player}).all()
        totals.strike_from_streaks(
            [(won, ranked and day in struck) for won, ranked, day in reversed(latest)]
        )
        for game in self._rows(_ROWS.where(_game.ranked, _game.day.in_(struck)), player=player):
            totals.shift(game, -1)
            if (sums := totals.sums_of(game)).best_time == game.time:
                fastest = _WINS.with_only_columns(func.min(_game.time)).where(
                    _game.variant == game.variant,
                    _game.difficulty == game.difficulty,
                    or_(~_game.ranked, _game.day.not_in(struck)),
                )
                sums.best_time = self._connection.scalar(fastest, {"player": player})
        totals.best_streak = min(totals.best_streak, totals.won)
        return totals

    def record(
        self,
        variant: str,
        deal: int,
        by: Literal["score", "time"],
        players: Sequence[str],
        rooms: Sequence[str],
    ) -> GameRow | None:
        """The deal's best game, leaving out those of these players and those in these rooms."""
        found = self._rows(_RECORDS[by], variant=variant, deal=deal, players=players, rooms=rooms)
        return found[0] if found else None

    def on_deal(self, player: str, deal: int) -> list[GameRow]:
        return self._rows(_OWN_ON_DEAL, player=player, deal=deal)

    def leads(self, player: str, rival: str) -> dict[int, int]:
        """For each `lead` of the player over the rival, how many of their races had it."""
        first, second = sorted((player, rival))
        found = self._connection.execute(_LEADS, {"player": first, "rival": second})
        return {lead if first == player else -lead: count for lead, count in found}

    def shared_dailies(self, player: str, rival: str) -> Sequence[Sequence[Any]]:
        """The days that both played, other than in one race.

        Each has the day, and then the status, hints, cards home and score of one and of the other.
        """
        return self._connection.execute(_DAILIES, {"player": player, "rival": rival}).all()

    def enter(self, rows: Sequence[GameRow], now: int) -> list[GameRow]:
        """Store games with their players' totals, and return those that are new to the totals.

        A game that is here already is brought up to date, and keeps the time of its end.
        """
        players, stored = {row.player for row in rows}, TotalsQueries(self._connection)
        players -= erased_among(self._connection, players)
        totals, changed, new = stored.of(list(players)), [], []
        known = {
            (row.room, row.player): row
            for part in in_parts(list({row.room for row in rows}))
            for row in self._rows(_OF_ROOMS, rooms=part)
        }
        for row in sorted(rows, key=lambda row: (row.ended_at, row.room)):
            if row.player not in players:
                continue
            own = totals.setdefault(row.player, Totals())
            if old := known.get((row.room, row.player)):
                row = row._replace(ended_at=old.ended_at)
            # A duel's game is stored when it ends, and counts from when the duel is decided.
            if old and (old.counts or not row.counts):
                own.shift(old, -1)
                own.shift(row, 1)
            else:
                own.add(row)
                new.append(row)
            if row != old:
                changed.append(row)
        put(self._connection, games, [row._asdict() for row in changed], replace=True)
        stored.put({row.player: totals[row.player] for row in changed}, now)
        return new

    def meet(self, rows: Sequence[MeetingRow]) -> None:
        """Store how pairs were placed. In each row, `player` must be the lesser id."""
        erased = erased_among(self._connection, {each for row in rows for each in row[:2]})
        wanted = [row._asdict() for row in rows if erased.isdisjoint(row[:2])]
        put(self._connection, race_meetings, wanted, replace=True)

    def _rows(self, query: Executable, **values: object) -> list[GameRow]:
        return [GameRow(*row) for row in self._connection.execute(query, values).all()]
