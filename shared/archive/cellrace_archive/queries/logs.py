"""The logs of ended rooms and events."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, bindparam, delete, false, func, select, tuple_, update

from cellrace_archive.queries.writing import in_parts, upsert
from cellrace_archive.rows import LogRow
from cellrace_archive.tables import games, logs

_GET = select(logs.c.log).where(logs.c.id == bindparam("id"))


class LogQueries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, subject: str) -> bytes | None:
        log: bytes | None = self._connection.scalar(_GET, {"id": subject})
        return log

    def held(self, subjects: Sequence[str]) -> set[str]:
        """Those of the subjects whose log is here."""
        return {
            subject
            for part in in_parts(subjects)
            for subject in self._connection.scalars(select(logs.c.id).where(logs.c.id.in_(part)))
        }

    def count(self) -> int:
        return self._connection.scalar(select(func.count()).select_from(logs)) or 0

    def put(self, rows: Sequence[LogRow]) -> None:
        """A log replaces only one with a lower `v`."""
        statement = upsert(self._connection, logs)
        new = statement.excluded
        statement = statement.on_conflict_do_update(
            index_elements=[logs.c.id],
            set_={name: new[name] for name in LogRow._fields[1:]},
            where=logs.c.v < new.v,
        )
        if rows:
            self._connection.execute(statement, [row._asdict() for row in rows])

    def due(self, before: int, limit: int) -> dict[str, list[str]]:
        """The oldest logs that may be pruned, each with the players who list its game."""
        oldest = select(logs.c.id).where(logs.c.kept == false(), logs.c.used_at < before)
        found = self._connection.scalars(oldest.order_by(logs.c.used_at).limit(limit))
        players: dict[str, list[str]] = {room: [] for room in found}
        listed = select(games.c.room, games.c.player).where(games.c.room.in_(players))
        for room, player in self._connection.execute(listed):
            players[room].append(player)
        return players

    def prune(
        self, rooms: Collection[str], best: Collection[tuple[str, str]], before: int, now: int
    ) -> None:
        """Delete those logs that are still due, with their games.

        A (room, player) among the `best` stays, and its log is looked at again a lifetime later.
        """
        run = self._connection.execute
        due = select(logs.c.id).where(logs.c.id.in_(rooms), logs.c.used_at < before)
        rooms = set(self._connection.scalars(due))
        renewed = rooms & {room for room, _ in best}
        is_best = tuple_(games.c.room, games.c.player).in_(list(best))
        run(delete(games).where(games.c.room.in_(rooms), ~is_best))
        run(update(logs).where(logs.c.id.in_(renewed)).values(used_at=now))
        run(delete(logs).where(logs.c.id.in_(rooms - renewed)))
