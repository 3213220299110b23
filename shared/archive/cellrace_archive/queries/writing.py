"""What all writes share: upserts in either dialect, and the refusal of erased players."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import TypeVar

from sqlalchemy import Connection, Table, select
from sqlalchemy.dialects import postgresql, sqlite

from cellrace_archive import tables

# Both databases bound the parameters of one statement.
VALUES_A_STATEMENT = 1000

Value = TypeVar("Value")


def upsert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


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
