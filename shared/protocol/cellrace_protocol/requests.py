"""What a client sends over the WebSocket."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct

from cellrace_protocol.limits import COMMANDS_IN_GAME, MAX_SEATS
from cellrace_protocol.shapes import (
    DealNumber,
    Delay,
    Difficulty,
    Mode,
    Pace,
    ReactionName,
    Ref,
    Spectators,
    Start,
    Variant,
)

SeatIndex = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]


class _Request(Struct, tag_field="t", tag=str.lower, kw_only=True, omit_defaults=True, gc=False):
    ref: Ref = UNSET


class Hello(_Request):
    """Always first. `presence` asks for `presence` and `reaction` messages too."""

    token: str | None = None
    presence: bool = False


class Ghost(Struct, gc=False):
    """An ended game to race against."""

    room: str
    seat: SeatIndex = 0


class Position(Struct, gc=False):
    """An ended game, after its first `seq` commands."""

    room: str
    seq: Annotated[int, Meta(ge=0, le=COMMANDS_IN_GAME)]
    seat: SeatIndex = 0


class Create(_Request):
    """Make a room and take its first seat. An `untimed` game was played earlier, offline."""

    mode: Mode
    deal: DealNumber | Literal["daily"] | None = None
    variant: Variant = "freecell"
    seats: Annotated[int, Meta(ge=2, le=MAX_SEATS)] = 2
    time_limit: Annotated[int, Meta(ge=5, le=86_400)] = 900
    hints: bool = False
    spectators: Spectators = "boards"
    listed: bool = False
    key: Annotated[str, Meta(max_length=256)] | None = None
    bot: Pace | None = None
    ghost: Ghost | None = None
    position: Position | None = None
    start: Start = "ready"
    title: str | None = None
    difficulty: Difficulty | None = None
    untimed: bool = False
    delay: Delay = 0

    def __post_init__(self) -> None:
        if self.deal == "daily" and self.variant != "freecell":
            raise ValueError("the daily deal is played as `freecell` only")
        if self.bot and self.ghost:
            raise ValueError("choose `bot` or `ghost`, not both")
        if (self.bot or self.ghost) and self.mode != "race":
            raise ValueError("`bot` and `ghost` need the mode `race`")
        if self.position and self.mode != "solo":
            raise ValueError("`position` needs the mode `solo`")
        if (self.ghost or self.position) and self.deal is not None:
            raise ValueError("`ghost` and `position` bring their own deal: leave `deal` out")
        if self.difficulty and (self.deal is not None or self.ghost or self.position):
            raise ValueError("`difficulty` is for a drawn deal")
        if self.difficulty and self.variant != "freecell":
            raise ValueError("`difficulty` is for `freecell` only")
        if self.untimed and (self.mode != "solo" or not isinstance(self.deal, int)):
            raise ValueError("`untimed` needs the mode `solo` and a deal's number")


class Join(_Request):
    """Take a free seat, or return to one's own."""

    room: str


class Watch(_Request):
    """Follow a room. `reveal` gives up today's ranked attempt to see its boards.

    With `analysis`, the solver's view of each position that is shown comes too.
    """

    room: str
    reveal: bool = False
    analysis: bool = False


class Leave(_Request):
    """Stop following; in the lobby, free the seat. It has no answer."""

    room: str


class Ready(_Request):
    """With `ready` false it is taken back, which also stops a countdown."""

    room: str
    ready: bool = True


class StartRace(_Request, tag="start"):
    """The host starts the countdown. Those who are not ready lose their seats."""

    room: str


class Remove(_Request):
    """The host takes a player out of the lobby for good."""

    room: str
    player: Annotated[str, Meta(max_length=64)]


class Play(_Request):
    """A command of the rules, numbered from 1 for each seat.

    `line` says which commands it continues: their CRC-32, each followed by a space.
    """

    room: str
    seq: Annotated[int, Meta(ge=1, le=2**53)]
    move: str
    line: Annotated[int, Meta(ge=0, lt=2**32)] | None = None


class Hint(_Request):
    room: str


class React(_Request):
    room: str
    reaction: ReactionName


class Rematch(_Request):
    """`deal` counts where this request is the one that opens the lobby."""

    room: str
    deal: DealNumber | None = None


class Match(_Request):
    """Ask for a quick match, on a drawn deal or on today's.

    With a `rival`, only that player will do: this accepts their seek, or else challenges them.
    """

    deal: Literal["daily"] | None = None
    rival: str | None = None


class Unmatch(_Request):
    pass


class Follow(_Request):
    """Follow an event and its standings."""

    event: str


class Unfollow(_Request):
    """It has no answer."""

    event: str


class Next(_Request):
    """The sender's game in this event that is running, or else their next one."""

    event: str


class Duel(_Request):
    """The sender's game in this duel, which is dealt after a countdown. It is always one room."""

    duel: Annotated[str, Meta(max_length=64)]


class Track(_Request):
    """Asks for the answer of a GET route now, and again whenever it has changed."""

    path: Annotated[str, Meta(max_length=256)]


class Untrack(_Request):
    """It has no answer."""

    path: Annotated[str, Meta(max_length=256)]


class Ping(_Request):
    pass


Request = (
    Hello
    | Create
    | Join
    | Watch
    | Leave
    | Ready
    | StartRace
    | Remove
    | Play
    | Hint
    | React
    | Rematch
    | Match
    | Unmatch
    | Follow
    | Unfollow
    | Next
    | Duel
    | Track
    | Untrack
    | Ping
)
