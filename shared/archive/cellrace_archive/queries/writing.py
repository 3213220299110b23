"""What all writes share: upserts in either dialect, and the refusal of erased players."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from sqlalchemy import Connection, Table, select
from sqlalchemy.dialects import postgresql, sqlite

from cellrace_archive import tables

# Both databases bound the parameters of one statement.
VALUES_A_STATEMENT = 1000

Value = TypeVar("Value")


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


def put(
    connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]], replace: bool = False
) -> None:
    """Insert the rows. One whose key is there already is left out, unless it is to `replace`."""
    statement = upsert(connection, table)
    others = {c.name: statement.excluded[c.name] for c in table.columns if not c.primary_key}
    if rows and replace:
        connection.execute(
            statement.on_conflict_do_update(index_elements=table.primary_key, set_=others), rows
        )
    elif rows:
        connection.execute(statement.on_conflict_do_nothing(), rows)


def in_parts(values: Sequence[Value]) -> Iterator[Sequence[Value]]:
    for start in range(0, len(values), VALUES_A_STATEMENT):
        yield values[start : start + VALUES_A_STATEMENT]


def digest(player: str) -> str:
    return hashlib.sha256(player.encode()).hexdigest()[:24]


def erased_among(connection: Connection, players: set[str]) -> set[str]:
    by_digest, column = {digest(player): player for player in players}, tables.erased.c.digest
    return {
        by_digest[found]
        for part in in_parts(list(by_digest))
        for found in connection.scalars(select(column).where(column.in_(part)))
    }
