"""The daily game."""

from typing import Literal

from msgspec import Struct

from cellrace_protocol.shapes import Player, Tally


class Attempt(Struct):
    """A player's ranked attempt on a day; it is `forfeited` by looking at the boards first.

    A moderator has taken one that is `struck` off the leaderboard.
    """

    day: str
    state: Literal["unused", "running", "ended", "forfeited"]
    room: str | None = None
    struck: bool = False


class Daily(Struct):
    day: str
    ends_at: int
    players: int


class Day(Struct):
    """`deal` is null while the caller may not know it."""

    day: str
    closed: bool
    players: int
    deal: int | None


class Days(Struct):
    days: list[Day]


class Entry(Struct):
    """`time` is how many seconds the game took. Older results lack it."""

    rank: int
    player: Player
    tally: Tally
    room: str
    seat: int
    time: float | None = None


class Leaderboard(Struct):
    """`you` is the caller's own entry, on whichever page it stands, unless it was `struck`."""

    day: str
    total: int
    entries: list[Entry]
    you: Entry | None = None
    struck: bool = False


class Runner(Struct):
    player: Player
    tally: Tally
    room: str


class Runners(Struct):
    """How many attempts are being played now, and some of them."""

    day: str
    total: int
    runners: list[Runner]
