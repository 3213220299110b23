"""What the server sends over the WebSocket."""

from typing import Literal

from msgspec import UNSET, Struct

from cellrace_protocol.shapes import (
    Mode,
    Options,
    Phase,
    Player,
    ReactionName,
    Ref,
    Seat,
    Tally,
    Variant,
    Verdict,
)


class _Message(Struct, tag_field="t", tag=str.lower, kw_only=True, gc=False):
    ref: Ref = UNSET


class Welcome(_Message):
    player: Player | None
    now: int


class Room(_Message):
    """The whole room, as this viewer may see it. What is hidden or not yet known is null.

    `hidden` says why boards of a started game are withheld, `host` is the host's seat, `rematch`
    the next room of the series, and `round` this room's number in it.
    """

    room: str
    v: int
    mode: Mode
    variant: Variant
    day: str | None
    deal: int | None
    phase: Phase
    starts_at: int | None
    ends_at: int | None
    you: int | None
    seats: list[Seat]
    options: Options
    hidden: Literal["daily", "race"] | None = None
    host: int | None = None
    rated: bool = False
    rematch: str | None = None
    round: int = 1


class Played(_Message):
    """A command was applied and stored. Each step is a card and the place it goes to."""

    room: str
    v: int
    seat: int
    seq: int
    move: str
    steps: list[tuple[str, str]]
    tally: Tally


class Progress(_Message):
    """A `played`, for a viewer who may not see that board."""

    room: str
    v: int
    seat: int
    tally: Tally


class Refused(_Message):
    """The command was not applied now. `duplicate` means that it is already stored."""

    room: str
    seq: int
    code: str
    message: str


class Hint(_Message):
    """For the position after command `seq`. If it is lost, `undos` lead to a winnable one."""

    room: str
    seq: int
    verdict: Verdict
    move: str | None
    undos: int | None = None


class Presence(_Message):
    """The ids of the seated players who are connected, and how many others follow the room."""

    room: str
    connected: list[str]
    watchers: int


class Reaction(_Message):
    room: str
    seat: int
    reaction: ReactionName


class Waiting(_Message):
    pass


class Unmatched(_Message):
    pass


class Pong(_Message):
    """`rooms` has the last `v` sent for each room that the connection follows."""

    now: int
    rooms: dict[str, int]


class Error(_Message):
    code: str
    message: str


Message = (
    Welcome
    | Room
    | Played
    | Progress
    | Refused
    | Hint
    | Presence
    | Reaction
    | Waiting
    | Unmatched
    | Pong
    | Error
)
