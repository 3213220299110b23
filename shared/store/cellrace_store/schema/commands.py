"""What a partition's stream carries to its worker. An entry is a list of these.

Class names and the order of fields are part of the stored format.
"""

from typing import Literal

from msgspec import Struct

from cellrace_protocol.shapes import Mode, Pace, Player, ReactionName, Variant
from cellrace_store.schema.room_log import Advice, Rules, Source, TimedLine

# The gateway that awaits the answer, and its number for the request.
Origin = tuple[str, int]
ClaimVerdict = Literal["ranked", "unranked", "elsewhere"]

# Quick match has a queue instead of a room, and partition 0 owns it.
MATCH_QUEUE = "0-queue"


class Person(Struct, array_like=True, frozen=True, gc=False):
    id: str
    name: str
    bot: bool = False


class Ghost(Struct, array_like=True):
    player: Player
    script: TimedLine


class _Command(Struct, array_like=True, tag=True, gc=False):
    room: str
    origin: Origin | None


class Play(_Command):
    """With `echo`, the asker does not follow the room and needs an answer of its own."""

    player: str
    seq: int
    move: str
    echo: bool = False


class Create(_Command):
    """Harmless to repeat. A quick match seats all its `players`, and has no host."""

    players: list[Person]
    mode: Mode
    variant: Variant
    source: Source
    deal: int | None
    rules: Rules
    day: str | None = None
    bot: Pace | None = None
    ghost: Ghost | None = None
    opening: list[str] | None = None
    matched: bool = False


class Look(_Command):
    """Asks for a snapshot; a `full` one has every seat's commands."""

    full: bool = False


class Join(_Command):
    player: Person


class Leave(_Command):
    player: str


class Ready(_Command):
    player: str


class Remove(_Command):
    player: str
    target: str


class AskHint(_Command):
    player: str


class React(_Command):
    player: str
    reaction: ReactionName


class Rematch(_Command):
    """The first asker's `new_room` and `deal` hold for all."""

    player: Person
    new_room: str
    deal: int


class Report(_Command):
    """A gateway says which `v` it has, and who follows the room there."""

    gateway: str
    v: int
    players: list[str]
    watchers: int


class Tick(_Command):
    """Brings a room up to the stream's time, after every command that was sent earlier."""


class Probe(_Command):
    """Answered by the partition's worker, whatever the room."""


class Seek(_Command):
    """Repeated while the player waits. The pair gets the `new_room` and `deal` of one of them."""

    ticket: str
    player: Person
    rating: int
    new_room: str
    deal: int | None


class Withdraw(_Command):
    ticket: str


class Outcome(_Command):
    """An effect is done. It counts only while that effect is pending, so only once."""

    effect: str


class Claimed(Outcome):
    """For each player, a verdict and the room of their attempt."""

    deal: int
    verdicts: dict[str, tuple[ClaimVerdict, str]]


class Advised(Outcome):
    """`advice` is None where the solver had no room for the search."""

    seat: int
    advice: Advice | None


class Scripted(Outcome):
    seat: int
    script: TimedLine


class Credit(Outcome):
    """The score of a series, where a win came after the rematch was made."""

    wins: dict[str, int]


Command = (
    Play
    | Create
    | Look
    | Join
    | Leave
    | Ready
    | Remove
    | AskHint
    | React
    | Rematch
    | Report
    | Tick
    | Probe
    | Seek
    | Withdraw
    | Credit
    | Outcome
    | Claimed
    | Advised
    | Scripted
)
