"""What can be asked of the archive, and written to it, in one transaction."""

from typing import Any

from sqlalchemy import Connection, delete, insert, select, tuple_

from cellrace_archive import tables
from cellrace_archive.queries.days import DayQueries
from cellrace_archive.queries.games import GameQueries
from cellrace_archive.queries.logs import LogQueries
from cellrace_archive.queries.ratings import RatingQueries
from cellrace_archive.queries.writing import digest, upsert


class Transaction:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.logs = LogQueries(connection)
        self.games = GameQueries(connection)
        self.days = DayQueries(connection)
        self.ratings = RatingQueries(connection)

    def erase(self, player: str) -> None:
        """Delete a player's rows, and refuse any that come later."""
        run, attempts = self.connection.execute, tables.attempts.c
        run(
            upsert(self.connection, tables.erased).on_conflict_do_nothing(),
            {"digest": digest(player)},
        )
        placed = select(attempts.day, attempts.position).where(
            attempts.player == player, attempts.position.is_not(None)
        )
        run(insert(tables.gaps).from_select(["day", "position"], placed))
        for table in (tables.games, tables.attempts, tables.ratings):
            run(delete(table).where(table.c.player == player))

    def scan(self, name: str, after: tuple[Any, ...] | None, limit: int) -> list[dict[str, Any]]:
        """A table's rows in the order of its primary key, from after a value of that key."""
        table = tables.metadata.tables[name]
        query = select(table).order_by(*table.primary_key).limit(limit)
        if after is not None:
            query = query.where(tuple_(*table.primary_key) > after)
        return [dict(row) for row in self.connection.execute(query).mappings()]
