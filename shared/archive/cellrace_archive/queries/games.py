"""Each player's list of ended games. A game is here only while its log is."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, bindparam, func, select, tuple_

from cellrace_archive.queries.logs import LogQueries
from cellrace_archive.queries.writing import erased_among, upsert
from cellrace_archive.rows import GameRow
from cellrace_archive.tables import games

_OWN = games.c.player == bindparam("player")
_NEWEST_FIRST = (games.c.ended_at.desc(), games.c.room.desc())
_COUNT = select(func.count()).where(_OWN)
_SINCE = select(games.c.room).where(_OWN, games.c.ended_at >= bindparam("since"))
# The inner query steps over the offset in the index alone.
_ROOMS = select(games.c.room).where(_OWN).order_by(*_NEWEST_FIRST)
_ROOMS = _ROOMS.offset(bindparam("offset")).limit(bindparam("limit"))
_OF_ROOMS = select(games.c.summary).where(
    _OWN, games.c.room.in_(bindparam("rooms", expanding=True))
)


class GameQueries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def page(
        self, player: str, offset: int, limit: int, newer: Mapping[str, int]
    ) -> tuple[int, list[bytes]]:
        """How many games there are, and a page of them in no order, counted from the newest.

        The rooms of `newer`, which gives each one's `ended_at`, are left out.
        """
        scalars, own = self._connection.scalars, {"player": player}
        doubled: set[str] = set()
        if newer:
            doubled = newer.keys() & scalars(_SINCE, {**own, "since": min(newer.values())}).all()
        query = _ROOMS.where(games.c.room.not_in(doubled)) if doubled else _ROOMS
        rooms = scalars(query, {**own, "offset": offset, "limit": limit}).all()
        return scalars(_COUNT, own).one() - len(doubled), self.of_rooms(player, rooms)

    def older(self, player: str, than: tuple[int, str], limit: int) -> list[bytes]:
        """The games that come after the one with this `ended_at` and room, newest first."""
        query = select(games.c.summary).where(_OWN, tuple_(games.c.ended_at, games.c.room) < than)
        query = query.order_by(*_NEWEST_FIRST).limit(limit)
        return list(self._connection.scalars(query, {"player": player}))

    def of_rooms(self, player: str, rooms: Sequence[str]) -> list[bytes]:
        return list(self._connection.scalars(_OF_ROOMS, {"player": player, "rooms": rooms}))

    def put(self, rows: Sequence[GameRow]) -> set[str]:
        """Store those whose log is here, and return their rooms."""
        held = LogQueries(self._connection).held(list({row.room for row in rows}))
        erased = erased_among(self._connection, {row.player for row in rows})
        statement = upsert(self._connection, games)
        statement = statement.on_conflict_do_update(
            index_elements=[games.c.room, games.c.player],
            set_={name: statement.excluded[name] for name in ("ended_at", "summary")},
        )
        if wanted := [r._asdict() for r in rows if r.room in held and r.player not in erased]:
            self._connection.execute(statement, wanted)
        return held
