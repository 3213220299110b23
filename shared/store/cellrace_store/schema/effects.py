"""Work that a room asks for outside itself. It is stored by the commit, and harmless to repeat.

Class names and the order of fields are part of the stored format.
"""

from msgspec import Struct

from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.shapes import Difficulty, Pace, Tally, Variant
from cellrace_store.schema.commands import Command
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.room_log import TimedLine


class _Effect(Struct, array_like=True, tag=True):
    room: str


class Claim(_Effect):
    """Claim the day's attempt of each player. Those who may not rank (False) forfeit it."""

    day: str
    players: dict[str, bool]
    origin: Origin | None = None


class Index(_Effect):
    """Put a game among its player's running ones, or take it out once it has ended."""

    player: str
    game: GameSummary


class Guard(_Effect):
    """Note that the room keeps its deal's solutions from these players. None is everyone."""

    deal: int
    ends_at: int
    against: list[str | None]


class Listing(_Effect):
    """Put the room in the list of open rooms, or of `ended` ones, or (None) in neither."""

    at: int
    ended: bool | None


class Advise(_Effect):
    seat: int
    variant: Variant
    deal: int
    commands: list[str]
    player: str = ""


class Send(_Effect):
    """Put commands into the streams of their partitions. Each must be harmless to repeat."""

    commands: list[Command]


class Draw(_Effect):
    """Draw a race's deal."""

    variant: Variant
    difficulty: Difficulty | None
    players: list[str]


class Script(_Effect):
    """Write a bot's game."""

    seat: int
    variant: Variant
    deal: int
    pace: Pace


class Carry(_Effect):
    """Pass the score of a series on to its next room."""

    to: str
    wins: dict[str, int]
    places: dict[str, dict[int, int]] = {}


class ListEvent(_Effect):
    """Put the event that `room` names among the listed ones and its club's, or take it out."""

    at: int
    listed: bool
    club: str | None
    is_cancelled: bool


class NoteEntry(_Effect):
    """Put the event among a player's events, or with no time take it out."""

    player: str
    at: int | None


class DealDuel(_Effect):
    """Ask the duel for its deal. From then on, this room's game counts."""

    duel: str


class ReportDuel(_Effect):
    """Give the duel this room's ended game."""

    duel: str
    tally: Tally
    script: TimedLine


Effect = (
    Claim
    | Index
    | Guard
    | Listing
    | Advise
    | Script
    | Carry
    | Draw
    | Send
    | ListEvent
    | NoteEntry
    | DealDuel
    | ReportDuel
)
