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
    player: str
    ended_at: int
    room: str
    summary: bytes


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
