"""What each rated race did to its players' ratings."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select

from cellrace_archive.queries.writing import erased_among, put
from cellrace_archive.rows import RatingRow
from cellrace_archive.tables import ratings

_ROWS = select(*(ratings.c[name] for name in RatingRow._fields))
_OF_ROOM = _ROWS.where(ratings.c.room == bindparam("room")).order_by(ratings.c.seat)
_LATEST = _ROWS.where(ratings.c.player == bindparam("player"))
_LATEST = _LATEST.order_by(ratings.c.races.desc()).limit(bindparam("limit"))


class RatingQueries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def of_room(self, room: str) -> list[RatingRow]:
        return [RatingRow(*row) for row in self._connection.execute(_OF_ROOM, {"room": room})]

    def latest(self, player: str, limit: int) -> list[RatingRow]:
        """Oldest first."""
        found = self._connection.execute(_LATEST, {"player": player, "limit": limit}).all()
        return [RatingRow(*row) for row in reversed(found)]

    def put(self, rows: Sequence[RatingRow]) -> None:
        erased = erased_among(self._connection, {row.player for row in rows})
        put(self._connection, ratings, [r._asdict() for r in rows if r.player not in erased])
