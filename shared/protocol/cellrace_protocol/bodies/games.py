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

    `place` and `rivals` are those of a race, and `time` is in seconds. A game that a moderator has
    `struck` counts nowhere, and nor does an ended game whose `duel` is `undecided`.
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
    struck: bool = False
    duel: str | None = None
    undecided: bool = False


class Games(Struct):
    total: int
    games: list[GameSummary]


class RunningGame(Struct):
    """`deal` and `tally` are null while the game's worker does not answer."""

    game: GameSummary
    deal: int | None
    tally: Tally | None


class RunningGames(Struct):
    total: int
    games: list[RunningGame]


class Results(Struct):
    """The games of one variant and difficulty. `best_time` is the fastest timed win, in seconds."""

    variant: Variant
    difficulty: Difficulty | None
    played: int
    won: int
    best_time: float | None


class Win(Struct):
    """`par` is how many moves the solver's best line has, once it has found one."""

    room: str
    ended_at: int
    moves: int
    par: int | None


class Record(Struct):
    """What a player's games add up to. `wins` are the latest, oldest first.

    `streak` counts the games won in a row up to the last. Practice counts nowhere, nor does an
    unranked solo game that was left before its first move.
    """

    streak: int
    best_streak: int
    results: list[Results]
    wins: list[Win]


class Meetings(Struct, frozen=True):
    """How many both have played, and in how many the first was `ahead` or `behind`."""

    played: int = 0
    ahead: int = 0
    behind: int = 0


class HeadToHead(Struct):
    """Races with both players, and in how many the first was placed `ahead` or `behind`.

    `dailies` are the other days on which both are ranked, and `rounds` those of ended events.
    """

    races: int
    ahead: int
    behind: int
    dailies: Meetings = Meetings()
    rounds: Meetings = Meetings()


class DealRecord(Struct):
    """A win without hints. `time` is in seconds, and null for a game that was played offline."""

    player: Player
    room: str
    seat: int
    tally: Tally
    time: float | None
    ended_at: int


class DealRecords(Struct):
    """The best score and the fastest win on a deal, of anyone and of the caller."""

    score: DealRecord | None = None
    time: DealRecord | None = None
    own_score: DealRecord | None = None
    own_time: DealRecord | None = None


class Retention(Struct):
    """How long this server keeps unranked games, and empty lobbies and guests with no game."""

    game_days: float
    idle_days: float
