"""The parts that several messages share."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from cellrace_protocol.limits import MAX_DEAL, MAX_DELAY
from cellrace_protocol.variants import Variant as Variant

Ref = int | float | str | UnsetType | None
DealNumber = Annotated[int, Meta(ge=1, le=MAX_DEAL)]
Delay = Annotated[int, Meta(ge=0, le=MAX_DELAY)]
Mode = Literal["solo", "race"]
Phase = Literal["lobby", "countdown", "playing", "ended"]
Status = Literal["playing", "won", "resigned"]
Verdict = Literal["winnable", "lost", "unknown"]
Spectators = Literal["boards", "progress"]
SeatKind = Literal["human", "bot", "ghost"]
Pace = Literal["relaxed", "steady", "swift"]
Difficulty = Literal["easy", "medium", "hard"]
Start = Literal["ready", "host"]
PurposeName = Literal["solo", "practice", "race", "match", "event"]
# Why the server resigned a game, or never dealt it.
Ending = Literal["time", "day_closed", "round_ended", "player_gone", "daily_deal"]
EventPace = Literal["live", "open"]
EventPhase = Literal["waiting", "running", "ended"]
RankBy = Literal["time", "score"]
ReactionName = Literal["hello", "luck", "wow", "oops", "thinking", "gg"]


class Player(Struct, frozen=True, omit_defaults=True, gc=False):
    """One who is `deleted` or banned has no name of their own, and no profile.

    In an event or a club, players who have the same name each have a `tag` that tells them apart.
    """

    id: str
    name: str
    deleted: bool = False
    tag: str | None = None


def deleted(player: str) -> Player:
    return Player(player, "deleted player", deleted=True)


class Board(Struct, gc=False):
    """Each column lists its free card last; `homes` counts the cards home by suit."""

    columns: list[list[str]]
    cells: list[str | None]
    homes: dict[str, int]


class Tally(Struct, frozen=True, gc=False):
    """`progress` is from 0 to 100, and 100 only for a win. It is null in some older results."""

    status: Status
    home: int
    moves: int
    undos: int
    hints: int
    score: int
    progress: int | None = None


class Options(Struct, frozen=True, gc=False):
    """What the host chose. A solo game has one seat, hints, and no time limit.

    Spectators are `delay` seconds behind the players.
    """

    seats: int
    time_limit: int | None
    hints: bool
    spectators: Spectators
    listed: bool
    start: Start = "ready"
    title: str | None = None
    difficulty: Difficulty | None = None
    untimed: bool = False
    delay: int = 0


class Seat(Struct):
    """A taken seat.

    `places` has the player's place in each earlier race of the series (null where they had none),
    and `wins` counts their sole first places there. `line` is the checksum of the seat's commands,
    `time` how many seconds an ended game took, and `ending` why the server resigned it.

    `away_until` is set while the player is gone and their time is running: then a lobby frees the
    seat, or a race is decided without them. Where a race or a round was decided while this game
    ran on, `counted` is the tally that it went by, and later moves count only for the player's own
    record. A rematch keeps a seat until `rematch_until` for a player who is playing on.
    """

    player: Player
    ready: bool
    ranked: bool
    place: int | None
    seq: int
    tally: Tally | None
    board: Board | None
    kind: SeatKind = "human"
    wins: int = 0
    commands: list[str] | UnsetType = UNSET
    times: list[int] | UnsetType = UNSET
    places: list[int | None] = []
    line: int | UnsetType = UNSET
    time: float | None = None
    ending: Ending | None = None
    away_until: int | None = None
    counted: Tally | None = None
    rematch_until: int | None = None


class SeriesLine(Struct):
    """A player of a series' earlier races, seated now or not, with their score as on a seat."""

    player: Player
    wins: int
    places: list[int | None]
