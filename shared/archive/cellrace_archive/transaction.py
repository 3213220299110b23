"""What can be asked of the archive, and written to it, in one transaction."""

from sqlalchemy import Connection, delete, insert, select

from cellrace_archive import tables
from cellrace_archive.queries.days import DayQueries
from cellrace_archive.queries.events import EventQueries
from cellrace_archive.queries.games import GameQueries
from cellrace_archive.queries.logs import LogQueries
from cellrace_archive.queries.ratings import RatingQueries
from cellrace_archive.queries.totals import TotalsQueries
from cellrace_archive.queries.writing import digest, put


class Transaction:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.logs = LogQueries(connection)
        self.games = GameQueries(connection)
        self.totals = TotalsQueries(connection)
        self.events = EventQueries(connection)
        self.days = DayQueries(connection)
        self.ratings = RatingQueries(connection)

    def erase(self, player: str) -> None:
        """Delete a player's rows, and refuse any that come later."""
        run, attempts = self.connection.execute, tables.attempts.c
        put(self.connection, tables.erased, [{"digest": digest(player)}])
        placed = select(attempts.day, attempts.position).where(
            attempts.player == player, attempts.position.is_not(None)
        )
        run(insert(tables.gaps).from_select(["day", "position"], placed))
        for table in tables.metadata.sorted_tables:
            for name in {"player", "rival"}.intersection(table.columns.keys()):
                run(delete(table).where(table.c[name] == player))
