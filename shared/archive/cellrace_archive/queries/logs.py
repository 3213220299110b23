"""The logs of ended rooms and events."""

from collections.abc import Callable, Collection, Sequence

from sqlalchemy import Connection, bindparam, delete, false, func, select, tuple_, update

from cellrace_archive.queries.writing import in_parts, upsert
from cellrace_archive.rows import LogRow
from cellrace_archive.tables import games, logs

_GET = select(logs.c.id, logs.c.log).where(logs.c.id.in_(bindparam("ids", expanding=True)))
_VERSIONS = _GET.with_only_columns(logs.c.id, logs.c.v)


class LogQueries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, subjects: Sequence[str]) -> dict[str, bytes]:
        """The logs of those of the subjects that have one here."""
        found = (self._connection.execute(_GET, {"ids": part}) for part in in_parts(subjects))
        return {subject: log for rows in found for subject, log in rows}

    def versions(self, subjects: Sequence[str]) -> dict[str, int]:
        found = (self._connection.execute(_VERSIONS, {"ids": part}) for part in in_parts(subjects))
        return {subject: v for rows in found for subject, v in rows}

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

    def prune(
        self, before: int, now: int, limit: int, best: Callable[[str], Collection[str]]
    ) -> int:
        """Delete the oldest logs last used `before`, with their games. Return how many were due.

        A game among its player's `best` rooms stays, and its log is due again a lifetime later.
        """
        run = self._connection.execute
        due = select(logs.c.id).where(logs.c.kept == false(), logs.c.used_at < before)
        rooms = set(self._connection.scalars(due.order_by(logs.c.used_at).limit(limit)))
        won = select(games.c.room, games.c.player).where(
            games.c.room.in_(rooms), games.c.status == "won"
        )
        kept = [(room, player) for room, player in run(won).all() if room in best(player)]
        renewed = {room for room, _ in kept}
        is_kept = tuple_(games.c.room, games.c.player).in_(kept)
        run(delete(games).where(games.c.room.in_(rooms), ~is_kept))
        run(update(logs).where(logs.c.id.in_(renewed)).values(used_at=now))
        run(delete(logs).where(logs.c.id.in_(rooms - renewed)))
        return len(rooms)
