"""One round of an event."""

from msgspec import Struct

from cellrace_protocol.event_shapes import Placing


class RoundEntry(Placing):
    seat: int
    points: float


class RoundPage(Struct):
    """A live round that is running is in the order of progress, and any other in that of points."""

    total: int
    entries: list[RoundEntry]
    you: RoundEntry | None
