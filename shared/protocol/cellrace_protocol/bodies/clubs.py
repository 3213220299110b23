"""Clubs."""

from typing import Annotated

from msgspec import Meta, Struct

from cellrace_protocol.bodies.daily import Entry
from cellrace_protocol.bodies.events import Pause, TimeLimit
from cellrace_protocol.limits import MAX_ROUNDS
from cellrace_protocol.messages import Event
from cellrace_protocol.shapes import EventPace, Player, RankBy, Tally, Variant


class ClubName(Struct):
    name: str


class Invite(Struct):
    """The code of an invitation, or its whole link."""

    invite: Annotated[str, Meta(max_length=500)]


class Weekly(Struct):
    """An event on each `weekday` (Monday is 1) at the local `time` of an IANA `zone`.

    An open one lasts until the next begins.
    """

    title: str
    weekday: Annotated[int, Meta(ge=1, le=7)]
    time: Annotated[str, Meta(pattern="^([01][0-9]|2[0-3]):[0-5][0-9]$", max_length=5)]
    zone: Annotated[str, Meta(max_length=64)]
    pace: EventPace = "live"
    deals: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] = 3
    variant: Variant = "freecell"
    rank_by: RankBy = "time"
    time_limit: TimeLimit = 600
    pause: Pause = 20


class Member(Player, frozen=True, kw_only=True):
    admin: bool
    joined_at: int


class ClubSummary(Struct):
    """`size` counts its members, and `admin` says whether the caller is one."""

    club: str
    name: str
    size: int
    admin: bool


class Clubs(Struct):
    clubs: list[ClubSummary]


class Club(ClubSummary):
    """`members` are in the order of joining, and `events` newest first."""

    invite: str
    created_at: int
    members: list[Member]
    events: list[Event]
    weekly: Weekly | None


class Invitation(Struct):
    """All that someone with the link may know. `club` is null unless they are a member."""

    name: str
    size: int
    club: str | None


class ClubDay(Struct):
    """A member's ranked result of a day, with its place and points among the club's."""

    place: int
    points: float
    tally: Tally
    room: str
    seat: int


class ClubEntry(Struct):
    """`days` runs from Monday to Sunday."""

    rank: int
    player: Player
    points: float
    wins: int
    days: list[ClubDay | None]


class ClubTable(Struct):
    """`idle` are the members with no result that week. A `frozen` week's members are fixed.

    `total`, `idle_total` and `played_today` count the whole week, also in a page of it.
    `you` is the caller's own entry.
    """

    week: str
    total: int
    entries: list[ClubEntry]
    idle: list[Player]
    dates: list[str]
    today: str
    frozen: bool
    idle_total: int
    played_today: int
    you: ClubEntry | None = None


class PastWeek(Struct):
    week: str
    monday: str
    players: int
    winners: list[Player]


class PastWeeks(Struct):
    total: int
    weeks: list[PastWeek]


class ClubOfDay(Struct):
    """A club's results of one day. `mates` are its best, and their `rank` is within the club."""

    club: str
    name: str
    played: int
    place: int | None
    mates: list[Entry]


class ClubsOfDay(Struct):
    clubs: list[ClubOfDay]
