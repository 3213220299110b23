"""The attempts and leaderboards of closed days."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, func, select

from cellrace_archive.queries.writing import erased_among, in_parts, put
from cellrace_archive.rows import AttemptRow
from cellrace_archive.tables import attempts, days, gaps

_ROWS = select(*(attempts.c[name] for name in AttemptRow._fields))
_ROWS = _ROWS.where(attempts.c.day == bindparam("day"))
_BETWEEN = _ROWS.where(attempts.c.position.between(bindparam("first"), bindparam("last")))
_BETWEEN = _BETWEEN.order_by(attempts.c.position)
_OF_PLAYERS = _ROWS.where(attempts.c.player.in_(bindparam("players", expanding=True)))
_RESULTS = select(days.c.results).where(days.c.day == bindparam("day"))
_GAPS = select(gaps.c.position).where(gaps.c.day == bindparam("day"))
_UNPLACED = select(func.count()).where(
    attempts.c.day == bindparam("day"), attempts.c.position.is_(None)
)
_WINS = select(attempts.c.day, attempts.c.won).where(attempts.c.player == bindparam("player"))


class DayQueries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def results(self, day: str) -> int:
        """How many positions the leaderboard has, gaps included."""
        return self._connection.scalar(_RESULTS, {"day": day}) or 0

    def players(self, day: str, left_out: Sequence[str]) -> int:
        """How many players have an attempt on this day, with a result or without."""
        unplaced = self._connection.scalar(_UNPLACED, {"day": day}) or 0
        gone = len(self.gaps(day)) + len(self.of_players(day, left_out))
        return self.results(day) + unplaced - gone

    def gaps(self, day: str) -> list[int]:
        return list(self._connection.scalars(_GAPS, {"day": day}))

    def between(self, day: str, first: int, last: int) -> list[AttemptRow]:
        found = self._connection.execute(_BETWEEN, {"day": day, "first": first, "last": last})
        return [AttemptRow(*row) for row in found.all()]

    def of_players(self, day: str, players: Sequence[str]) -> list[AttemptRow]:
        return [
            AttemptRow(*row)
            for part in in_parts(players)
            for row in self._connection.execute(_OF_PLAYERS, {"day": day, "players": part}).all()
        ]

    def wins(self, player: str) -> dict[str, bool | None]:
        """For each day with an attempt, whether it was won; None where it has no result."""
        return {day: won for day, won in self._connection.execute(_WINS, {"player": player}).all()}  # noqa: C416

    def put(self, rows: Sequence[AttemptRow]) -> None:
        """Store some of a day's attempts. An erased player's result leaves a gap."""
        erased = erased_among(self._connection, {row.player for row in rows})
        kept = [row._asdict() for row in rows if row.player not in erased]
        lost = [
            {"day": row.day, "position": row.position}
            for row in rows
            if row.player in erased and row.position is not None
        ]
        put(self._connection, attempts, kept)
        put(self._connection, gaps, lost)

    def complete(self, day: str, results: int) -> None:
        put(self._connection, days, [{"day": day, "results": results}])
