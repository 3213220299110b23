"""The JSON bodies of the HTTP routes."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from cellrace_protocol.shapes import Mode, Player, Tally, Variant, Verdict


class Problem(Struct):
    """The body of every 4xx and 503."""

    code: str
    message: str


class NewPlayer(Struct):
    """A `bot` is labelled as one in every room, and is never ranked or rated."""

    name: str | None = None
    bot: bool = False


class Identity(Struct):
    id: str
    name: str
    token: str


class NewName(Struct):
    name: str


class Transfer(Struct):
    """A code that carries an identity to another device, once."""

    code: str
    expires_at: int


class TransferCode(Struct):
    code: Annotated[str, Meta(max_length=64)]


class GameSummary(Struct):
    """One of a player's games. `tally` and `deal` are null while it runs."""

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


class Games(Struct):
    total: int
    games: list[GameSummary]


class RatingChange(Struct):
    player: str
    room: str
    at: int
    before: int
    after: int


class RatingChanges(Struct):
    """Empty until the race has ended and has been rated."""

    changes: list[RatingChange]


class Profile(Struct):
    """What anyone may know of a player. `history` is oldest first."""

    player: Player
    played: int
    won: int
    streak: int
    best_streak: int
    rating: int | None
    history: list[RatingChange]


class Attempt(Struct):
    """A player's ranked attempt on a day; it is `forfeited` by looking at the boards first."""

    day: str
    state: Literal["unused", "running", "ended", "forfeited"]
    room: str | None = None


class Me(Struct):
    """`days` says, for each day with a ranked result, whether it was a win."""

    profile: Profile
    today: Attempt
    running: list[GameSummary]
    best: list[GameSummary]
    days: dict[str, bool]


class ExportedGame(Struct):
    summary: GameSummary
    commands: list[str]
    times: list[int]


class Export(Struct):
    me: Me
    games: list[ExportedGame]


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
    rank: int
    player: Player
    tally: Tally
    room: str
    seat: int


class Leaderboard(Struct):
    """`you` is the caller's own entry, on whichever page it stands."""

    day: str
    total: int
    entries: list[Entry]
    you: Entry | None = None


class Runner(Struct):
    player: Player
    tally: Tally
    room: str


class Runners(Struct):
    """How many attempts are running, and the ones begun last."""

    day: str
    total: int
    runners: list[Runner]


class ListedRoom(Struct):
    """`seats` is how many the room has; `homes` counts each player's cards home."""

    room: str
    phase: str
    variant: Variant
    day: str | None
    rated: bool
    seats: int
    players: list[Player]
    kinds: list[str]
    homes: list[int]
    watchers: int
    starts_at: int | None


class Rooms(Struct):
    """Listed rooms that are open or live, best to watch first, and those that ended last."""

    rooms: list[ListedRoom]
    recent: list[ListedRoom]


class Rung(Struct):
    rank: int
    player: Player
    rating: int
    races: int


class Ladder(Struct):
    total: int
    entries: list[Rung]
    you: Rung | None = None


class Par(Struct):
    """Our best line for a deal. While `state` is `working`, ask again."""

    state: Literal["working", "done"]
    verdict: Verdict | None = None
    commands: list[str] | None = None
    score: int | None = None


class ReviewedPosition(Struct):
    """The position after `seq` commands; `needed` is the length of `line`, our best from there."""

    seq: int
    verdict: Verdict
    needed: int | None
    line: list[str] | None


class Mark(Struct):
    """Command `seq` cost `cost` moves, or lost the game; `better` wins from just before it."""

    seq: int
    kind: Literal["costly", "losing"]
    cost: int | None
    better: list[str]


class Review(Struct):
    """While `state` is `working`, `done` of `total` positions are searched: ask again."""

    state: Literal["working", "done"]
    done: int
    total: int
    positions: list[ReviewedPosition] = []
    marks: list[Mark] = []


class Imported(Struct):
    deal: int
    variant: Variant
    commands: list[str]
    tally: Tally


class Retention(Struct):
    """How long this server keeps unranked games, and empty lobbies and guests with no game."""

    game_days: float
    idle_days: float
