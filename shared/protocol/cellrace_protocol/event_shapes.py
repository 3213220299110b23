"""The parts of an event's messages and bodies."""

from msgspec import Struct

from cellrace_protocol.shapes import Player, SeatKind, Tally


class Standing(Struct, gc=False):
    """An entrant's line in the standings. Equal entrants share a `rank`.

    `win_time` is the total time of the wins, in seconds, which parts equal points and wins.
    """

    rank: int
    player: Player
    points: float
    wins: int
    kind: SeatKind
    win_time: float


class ToBeat(Struct, gc=False):
    """Somebody else's game that a challenge began with. `time` is in seconds."""

    tally: Tally
    time: float


class Placing(Struct, gc=False):
    """A game in its round: wins in the event's order, then the rest by `progress`.

    `time` is in seconds, and null while the game runs.
    """

    place: int
    player: Player
    kind: SeatKind
    room: str
    tally: Tally
    time: float | None
