"""Results on their way from a partition to the daily service.

Class names and the order of fields are part of the stored format.
"""

from msgspec import Struct

from cellrace_protocol.shapes import Tally


class _Result(Struct, array_like=True, tag=True):
    room: str
    at: int


class Attempted(_Result):
    """A ranked attempt has ended."""

    seat: int
    player: str
    day: str
    commands: list[str]
    tally: Tally
    times: list[int] = []


class Raced(_Result):
    """A rated race has ended; each player has a place."""

    places: dict[str, int]


Result = Attempted | Raced


class UnusableResult(Exception):
    """Handling this result again would fail again."""
