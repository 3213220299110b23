"""Converts the record at the start of a room's log of format 1, each time that it is read.

Rewriting every log would keep players out, and archived ones stay for good. The decoder of logs
imports this file, so it imports nothing of the store.
"""

from typing import Any

import msgspec
from msgspec import Struct

# Where a stored seat has its commands' times.
_TIMES = 8


class _Record(Struct, array_like=True):
    """The fields of the type `Any` are stored as they are today."""

    mode: str
    variant: Any
    source: Any
    deal: Any
    day: Any
    rules: Any
    created_at: Any
    v: Any
    phase: Any
    starts_at: Any
    seats: list[list[Any]]
    invited: list[str] | None
    removed: Any
    matched: bool
    practice: bool
    claiming: Any
    rematch: Any
    round: Any
    wins: Any


def upgraded(fields: Any) -> Any:
    """The stored fields of a record in today's order. Only format 1 starts with a string."""
    if not isinstance(fields[0], str):
        return fields
    old = msgspec.convert(fields, _Record)
    purpose: list[object] = [{"race": "Race", "solo": "Solo"}[old.mode]]
    if old.practice:
        # The commands that were taken over are those with no time.
        purpose = ["Practice", list(old.seats[0][_TIMES]).count(0)]
    elif old.invited is not None:
        purpose = ["QuickMatch" if old.matched else "MatchRematch", old.invited]
    return [
        *(purpose, old.variant, old.source, old.deal, old.day, old.rules, old.created_at, old.v),
        *(old.phase, old.starts_at, old.seats, old.removed, old.claiming, old.rematch),
        *(old.round, old.wins),
    ]
