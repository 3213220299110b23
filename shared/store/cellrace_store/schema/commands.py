"""What a partition's stream carries to its worker. An entry is a list of these.

Class names and the order of fields are part of the stored format.
"""

from typing import Literal

from msgspec import Struct, field

from cellrace_protocol.ids import PlayerId
from cellrace_protocol.shapes import Pace, Player, ReactionName, Variant
from cellrace_store.schema.envelope import Envelope
from cellrace_store.schema.event_commands import EventCommand, SetGame
from cellrace_store.schema.purposes import Purpose
from cellrace_store.schema.room_log import Advice, Rules, Source, TimedLine

ClaimVerdict = Literal["ranked", "unranked", "elsewhere"]

# Quick match has a queue instead of a room, and partition 0 owns it.
MATCH_QUEUE = "0-queue"


class Person(Struct, array_like=True, frozen=True, gc=False):
    id: PlayerId
    name: str
    bot: bool = False


class Ghost(Struct, array_like=True):
    player: Player
    script: TimedLine


class Play(Envelope):
    """With `echo`, the asker does not follow the room and needs an answer of its own."""

    player: str
    seq: int
    move: str
    echo: bool = False
    line: int | None = None


class Open(Envelope):
    """Makes a room and seats its `players`. It is harmless to repeat."""

    players: list[Person]
    purpose: Purpose
    variant: Variant
    source: Source
    deal: int | None
    rules: Rules
    day: str | None = None
    bot: Pace | None = None
    ghost: Ghost | None = None
    opening: list[str] = field(default_factory=list)


class Look(Envelope):
    """Asks for a snapshot; a `full` one has every seat's commands."""

    full: bool = False


class Join(Envelope):
    player: Person


class Leave(Envelope):
    """The player no longer follows the room on that `gateway`."""

    player: str
    gateway: str = ""


class Ready(Envelope):
    player: str
    ready: bool = True


class StartRace(Envelope):
    player: str


class Refresh(Envelope):
    """A player has another name, or is gone."""

    player: Player


class Remove(Envelope):
    player: str
    target: str


class AskHint(Envelope):
    player: str


class React(Envelope):
    player: str
    reaction: ReactionName


class Rematch(Envelope):
    """The first asker's `new_room` and deal hold for all, unless that room has `expired`.

    An asker with no seat here `had_a_seat` in an earlier room of the series.
    """

    player: Person
    new_room: str
    deal: int | None
    source: Source = "drawn"
    expired: str | None = None
    had_a_seat: bool = False
    rated: bool = False


class KeepSeat(Envelope):
    """Tells a rematch that an awaited player no longer plays the last round, and has `until`."""

    player: str
    until: int


class Report(Envelope):
    """A gateway says which `v` it has, and who follows the room there."""

    gateway: str
    v: int
    players: list[str]
    watchers: int


class Tick(Envelope):
    """Brings a room up to the stream's time, after every command that was sent earlier."""


class Probe(Envelope):
    """Answered by the partition's worker, whatever the room."""


class FindMatch(Envelope):
    """Repeated while the player waits. The pair gets the `new_room` of one of them."""

    ticket: str
    player: Person
    rating: int
    new_room: str
    source: Source
    # The only player with whom this one is to be paired.
    rival: str | None = None


class ListSeekers(Envelope):
    """Asks who waits for this `rival`, or with None, who waits for anyone."""

    rival: str | None


class Withdraw(Envelope):
    ticket: str


class Outcome(Envelope):
    """An effect is done. It counts only while that effect is pending, so only once."""

    effect: str


class Claimed(Outcome):
    """For each player, a verdict and the room of their attempt."""

    deal: int
    verdicts: dict[str, tuple[ClaimVerdict, str]]


class DuelDealt(Outcome):
    """`deal` is None where the game is called off. A `rival` who has played sits as a ghost."""

    deal: int | None
    rival: Ghost | None = None


class DuelDecided(Envelope):
    """Tells a duel's room the rival's game, and the places of its player and of that rival."""

    rival: Ghost
    places: tuple[int, int]
    rated: bool
    race: str


class Advised(Outcome):
    """`advice` is None where the solver had no room for the search."""

    seat: int
    advice: Advice | None


class Drawn(Outcome):
    deal: int


class Scripted(Outcome):
    seat: int
    script: TimedLine


class Credit(Outcome):
    """The score of a series, where a win came after the rematch was made."""

    wins: dict[str, int]
    places: dict[str, dict[int, int]] = field(default_factory=dict)


Command = (
    Play
    | Open
    | SetGame
    | EventCommand
    | StartRace
    | Refresh
    | FindMatch
    | Drawn
    | Look
    | Join
    | Leave
    | Ready
    | Remove
    | AskHint
    | React
    | Rematch
    | KeepSeat
    | Report
    | Tick
    | Probe
    | Withdraw
    | ListSeekers
    | Credit
    | Outcome
    | Claimed
    | DuelDealt
    | DuelDecided
    | Advised
    | Scripted
)
