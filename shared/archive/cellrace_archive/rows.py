"""What goes into the archive and comes out. Times are milliseconds since the epoch."""

from typing import NamedTuple


class LogRow(NamedTuple):
    """A log that is not `kept` is pruned a lifetime after `used_at`."""

    id: str
    v: int
    kept: bool
    used_at: int
    log: bytes


class GameRow(NamedTuple):
    """An ended game. `time` is its length, and None where it was played offline.

    A game that `counts` is in its player's totals, and one that `contends` can hold a record of
    its deal. The fields from `status` to `progress` are its tally.
    """

    room: str
    player: str
    seat: int
    purpose: str
    mode: str
    variant: str
    difficulty: str | None
    deal: int
    day: str | None
    ranked: bool
    event: str | None
    started_at: int
    ended_at: int
    time: int | None
    place: int | None
    rivals: bytes
    counts: bool
    contends: bool
    status: str
    home: int
    moves: int
    undos: int
    hints: int
    score: int
    progress: int | None
    duel: str | None = None


class MeetingRow(NamedTuple):
    """Two players in one race. `lead` is 1 where `player` came ahead, -1 behind, and 0 level."""

    player: str
    rival: str
    race: str
    lead: int


class EventRow(NamedTuple):
    """An ended event. Its `title` is in UTF-8, whatever the database's own encoding.

    The `outline` is the rest of what is shown of it, in the store's own encoding.
    """

    event: str
    title: bytes
    host: str | None
    club: str | None
    listed: bool
    daily: bool
    cancelled: bool
    at: int
    rounds: int
    entrants: int
    outline: bytes


class StandingRow(NamedTuple):
    """An entrant's line in an ended event. `position` counts from 0 down the standings."""

    event: str
    entrant: str
    position: int
    rank: int
    points: float
    wins: int
    bot: bool
    games: bytes


class AttemptRow(NamedTuple):
    """An attempt on a closed day. Without a result, it has only the first four fields.

    `position` counts from 0 down the leaderboard, and `ahead` is how many results are better. Both
    stay as they were when the day was archived.
    """

    day: str
    player: str
    room: str
    state: str
    position: int | None = None
    ahead: int | None = None
    score: int | None = None
    won: bool | None = None
    standing: bytes | None = None


class RatingRow(NamedTuple):
    """`races` is how many of the player's rated races came before, which orders their rows."""

    room: str
    player: str
    seat: int
    races: int
    at: int
    before: int
    after: int
