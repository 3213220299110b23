"""What each rated race did to its players' ratings."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, func, select

from cellrace_archive.queries.writing import erased_among, in_parts, upsert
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

    def counts(self, rooms: Sequence[str]) -> dict[str, int]:
        """How many players' changes each of these races has here."""
        query = select(ratings.c.room, func.count()).group_by(ratings.c.room)
        return {
            room: count
            for part in in_parts(rooms)
            for room, count in self._connection.execute(query.where(ratings.c.room.in_(part)))
        }

    def put(self, rows: Sequence[RatingRow]) -> None:
        erased = erased_among(self._connection, {row.player for row in rows})
        if wanted := [row._asdict() for row in rows if row.player not in erased]:
            statement = upsert(self._connection, ratings).on_conflict_do_nothing()
            self._connection.execute(statement, wanted)
