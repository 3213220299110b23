"""The parts that several messages share."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from cellrace_protocol.limits import MAX_DEAL

Ref = int | float | str | UnsetType | None
DealNumber = Annotated[int, Meta(ge=1, le=MAX_DEAL)]
Variant = Literal["freecell", "freecell-3", "freecell-2", "freecell-1", "bakers", "seahaven"]
Mode = Literal["solo", "race"]
Phase = Literal["lobby", "countdown", "playing", "ended"]
Status = Literal["playing", "won", "resigned"]
Verdict = Literal["winnable", "lost", "unknown"]
Spectators = Literal["boards", "progress"]
SeatKind = Literal["human", "bot", "ghost"]
Pace = Literal["relaxed", "steady", "swift"]
ReactionName = Literal["hello", "luck", "wow", "oops", "thinking", "gg"]


class Player(Struct, frozen=True, gc=False):
    id: str
    name: str


class Board(Struct, gc=False):
    """Each column lists its free card last; `homes` counts the cards home by suit."""

    columns: list[list[str]]
    cells: list[str | None]
    homes: dict[str, int]


class Tally(Struct, frozen=True, gc=False):
    status: Status
    home: int
    moves: int
    undos: int
    hints: int
    score: int


class Options(Struct, frozen=True, gc=False):
    """What the host chose. A solo game has one seat, hints, and no time limit."""

    seats: int
    time_limit: int | None
    hints: bool
    spectators: Spectators
    listed: bool


class Seat(Struct):
    """A taken seat. `wins` counts the player's wins in earlier races of this rematch series."""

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
