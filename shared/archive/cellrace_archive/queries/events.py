"""Ended events and their final standings."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from cellrace_archive.queries.writing import put
from cellrace_archive.rows import EventRow, StandingRow
from cellrace_archive.tables import ended_events, event_standings

_line = event_standings.c


class EventQueries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, events: Sequence[str]) -> dict[str, EventRow]:
        query = select(ended_events).where(ended_events.c.event.in_(events))
        return {row.event: EventRow(*row) for row in self._connection.execute(query)}

    def page(self, event: str, offset: int, limit: int) -> list[StandingRow]:
        query = select(event_standings).where(_line.event == event).order_by(_line.position)
        query = query.where(_line.position.between(offset, offset + limit - 1))
        return [StandingRow(*row) for row in self._connection.execute(query)]

    def entrants(self, event: str) -> list[str]:
        return list(self._connection.scalars(select(_line.entrant).where(_line.event == event)))

    def lines(self, events: Sequence[str], entrant: str | None) -> dict[str, StandingRow]:
        """The entrant's line in each of those events that they were in."""
        query = select(event_standings).where(_line.event.in_(events), _line.entrant == entrant)
        return {row.event: StandingRow(*row) for row in self._connection.execute(query)}

    def shared(self, entrant: str, rival: str) -> list[tuple[bytes, bytes]]:
        """The games of both, in each event that they were in. Those on a daily are left out."""
        theirs = event_standings.alias("theirs").c
        query = select(_line.games, theirs.games).where(
            *(_line.entrant == entrant, theirs.entrant == rival, theirs.event == _line.event),
            *(ended_events.c.event == _line.event, ~ended_events.c.daily),
        )
        return [(own, other) for own, other in self._connection.execute(query)]

    def put(self, event: EventRow, lines: Sequence[StandingRow]) -> None:
        put(self._connection, ended_events, [event._asdict()], replace=True)
        self._connection.execute(delete(event_standings).where(_line.event == event.event))
        put(self._connection, event_standings, [line._asdict() for line in lines])
