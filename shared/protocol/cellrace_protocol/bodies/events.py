"""Events."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from cellrace_protocol.event_shapes import Standing
from cellrace_protocol.limits import MAX_ROUNDS, USUAL_DELAY
from cellrace_protocol.messages import Event
from cellrace_protocol.requests import Ghost
from cellrace_protocol.shapes import (
    DealNumber,
    Delay,
    EventPace,
    EventPhase,
    RankBy,
    Spectators,
    Tally,
    Variant,
)

Deals = (
    Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
    | Annotated[list[DealNumber], Meta(min_length=1, max_length=MAX_ROUNDS)]
    | Literal["daily"]
)
TimeLimit = Annotated[int, Meta(ge=5, le=86_400)]
Pause = Annotated[int, Meta(ge=3, le=600)]
Moment = Annotated[int, Meta(ge=0, lt=2**53)]


class NewEvent(Struct):
    """`deals` is a count, a list of numbers or `"daily"`. A `challenge` brings its own."""

    title: str
    pace: EventPace
    deals: Deals | None = None
    variant: Variant = "freecell"
    rank_by: RankBy = "time"
    time_limit: TimeLimit = 600
    pause: Pause = 20
    starts_at: Moment | None = None
    ends_at: Moment | None = None
    spectators: Spectators = "boards"
    bots: bool = False
    listed: bool = False
    club: Annotated[str, Meta(max_length=64)] | None = None
    challenge: Ghost | None = None
    delay: Delay = USUAL_DELAY


class EventEdit(Struct):
    """What is left out stays as it is."""

    title: str | UnsetType = UNSET
    pace: EventPace | UnsetType = UNSET
    deals: Deals | UnsetType = UNSET
    variant: Variant | UnsetType = UNSET
    rank_by: RankBy | UnsetType = UNSET
    time_limit: TimeLimit | UnsetType = UNSET
    pause: Pause | UnsetType = UNSET
    starts_at: Moment | UnsetType | None = UNSET
    ends_at: Moment | UnsetType | None = UNSET
    spectators: Spectators | UnsetType = UNSET
    bots: bool | UnsetType = UNSET
    listed: bool | UnsetType = UNSET
    delay: Delay | UnsetType = UNSET


class Events(Struct):
    events: list[Event]


class RoundGame(Struct, gc=False):
    """`time` is in seconds, and null while the game runs."""

    room: str
    tally: Tally
    time: float | None
    points: float
    seat: int


class StandingsEntry(Standing):
    games: list[RoundGame | None]


class StandingsPage(Struct):
    total: int
    entries: list[StandingsEntry]
    you: StandingsEntry | None


class EventResult(Struct):
    """How an event went for one player. `rank` is null until a game of theirs has ended in it."""

    event: str
    title: str
    phase: EventPhase
    at: int
    entrants: int
    rank: int | None
    points: float
    hosted: bool


class EventResults(Struct):
    events: list[EventResult]
