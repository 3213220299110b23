"""Ratings and the ladder."""

from msgspec import Struct

from cellrace_protocol.shapes import Player


class RatingChange(Struct):
    player: str
    room: str
    at: int
    before: int
    after: int


class RatingChanges(Struct):
    """Empty until the race has ended and has been rated."""

    changes: list[RatingChange]


class Rung(Struct):
    """A rating is `provisional` while it is uncertain. Those come after all the settled ones."""

    rank: int
    player: Player
    rating: int
    races: int
    provisional: bool = False


class Ladder(Struct):
    total: int
    entries: list[Rung]
    you: Rung | None = None
