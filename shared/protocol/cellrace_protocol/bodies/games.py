"""A player's games."""

from msgspec import Struct

from cellrace_protocol.shapes import Difficulty, Mode, Player, SeatKind, Tally, Variant


class Rival(Struct):
    """It is stored with an empty name."""

    player: Player
    kind: SeatKind
    place: int | None


class GameSummary(Struct):
    """One of a player's games. `tally` and `deal` are null while it runs.

    `place` and `rivals` are those of a race, and `time` is in seconds. Older games lack them.
    """

    room: str
    seat: int
    mode: Mode
    variant: Variant
    day: str | None
    ranked: bool
    started_at: int
    ended_at: int | None = None
    deal: int | None = None
    tally: Tally | None = None
    place: int | None = None
    rivals: list[Rival] = []
    time: float | None = None
    practice: bool = False
    difficulty: Difficulty | None = None
    event: str | None = None


class Games(Struct):
    total: int
    games: list[GameSummary]


class HeadToHead(Struct):
    """Races with both players, and in how many the first was placed `ahead` or `behind`."""

    races: int
    ahead: int
    behind: int


class Retention(Struct):
    """How long this server keeps unranked games, and empty lobbies and guests with no game."""

    game_days: float
    idle_days: float
