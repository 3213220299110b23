"""What the server sends over the WebSocket."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from cellrace_protocol.event_shapes import Placing, Standing, ToBeat
from cellrace_protocol.shapes import (
    EventPace,
    EventPhase,
    Mode,
    Options,
    Phase,
    Player,
    PurposeName,
    RankBy,
    ReactionName,
    Ref,
    Seat,
    SeriesLine,
    Spectators,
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

    `awaited` are the players of the last round whose seats are kept until `awaited_until`. A race
    is `decided` once all have their places.
    `seat_refusal` is the code that `join` would give this viewer in a lobby, and
    `revealable` whether `reveal` would show boards. Practice began after `practice_from` commands.
    The day's close resigns ranked attempts at `closes_at`.

    `series` has everyone who has a place in an earlier round. The `series_host` is the id of the
    last round's host; while they are awaited, until `host_until`, `host` is null. Once they are
    given up, `anyone_starts`. A quick match that has not started by `ready_by` frees both seats.

    This viewer is shown the games as they were `behind` seconds ago. With `hints_off`, boards are
    withheld because the same deal is being raced elsewhere.

    In a game of a `duel`, the rival sits as a ghost, and places come when the duel is decided.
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
    purpose: PurposeName = "race"
    previous: str | None = None
    awaited: list[Player] = []
    awaited_until: int | None = None
    decided: bool = False
    seat_refusal: str | None = None
    revealable: bool = False
    practice_from: int | None = None
    closes_at: int | None = None
    event: str | None = None
    series: list[SeriesLine] = []
    series_host: str | None = None
    host_until: int | None = None
    anyone_starts: bool = False
    ready_by: int | None = None
    behind: int = 0
    hints_off: bool = False
    duel: str | None = None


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
    """For the position after command `seq`. If it is lost, `undos` lead to a winnable one.

    One that the player has moved on from is `unknown`, and is not counted.
    """

    room: str
    seq: int
    verdict: Verdict
    move: str | None
    undos: int | None = None


class Analysis(_Message):
    """The solver's view of a seat's position after command `seq`, for a spectator.

    A `winnable` position has `to_go`, the moves of the best known win. A `lost` one is proved so,
    and has the `undos` that lead back to a winnable one, if any do.
    """

    room: str
    seat: int
    seq: int
    verdict: Verdict
    to_go: int | None
    undos: int | None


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
    """It comes again, with `seen`, once the `rival` of a `match` has been told of it."""

    seen: bool = False


class Unmatched(_Message):
    pass


class Pong(_Message):
    """`rooms` has the last `v` sent for each room that the connection follows."""

    now: int
    rooms: dict[str, int]


class Event(_Message):
    """An event, as this viewer may see it.

    `round` is a live event's present round, which is still to start while it is `paused`. `deals`
    has each round's number, or null where it is hidden; the host has `chosen` them or not. A
    `daily` event is on today's deal, and one with no `host` is a heat. `challenge` is the room of
    the game that a challenge began with. The viewer can play from `first_round` on, has ended
    `played` games, and has an unfinished one in the room `game`. A challenge on a game that
    is not its host's has that game only as a result `to_beat`. Spectators' boards are `delay`
    seconds behind.
    """

    event: str
    title: str
    pace: EventPace
    phase: EventPhase
    rounds: int
    round: int | None
    starts_at: int | None
    ends_at: int | None
    entrants: int
    host: Player | None
    entered: bool
    variant: Variant
    rank_by: RankBy
    time_limit: int
    pause: int
    spectators: Spectators
    bots: bool
    listed: bool
    club: str | None
    chosen: bool
    daily: bool
    day: str | None
    challenge: str | None
    deals: list[int | None]
    paused: bool
    round_starts_at: int | None
    round_ends_at: int | None
    cancelled: bool
    removed: bool
    first_round: int
    played: int
    game: str | None
    to_beat: ToBeat | None = None
    delay: int = 0


class Standings(_Message):
    """The `top` of an event's standings, and a digest of one `round`.

    That is a live event's last round to have started, and in an open event the viewer's own last.
    Of its `dealt` games, `playing` still run. `nearby` has the viewer's game and those around it,
    and `finishers` the wins that came in last.

    A live round that waits only for `away_total` absent players is decided without them at
    `away_until`. `away` names up to ten of them.
    """

    event: str
    total: int
    top: list[Standing]
    you: Standing | None
    round: int | None
    dealt: int
    playing: int
    leaders: list[Placing]
    finishers: list[Placing]
    nearby: list[Placing]
    away: list[Player] = []
    away_total: int = 0
    away_until: int | None = None


class Tracked(_Message):
    """What the route answers now."""

    path: str
    status: int
    body: Any


class Renamed(_Message):
    """The connection's own player has another name."""

    player: Player


class Error(_Message):
    """`reason` tells cases of one code apart, and `values` has what the message names."""

    code: str
    message: str
    reason: str | UnsetType = UNSET
    values: dict[str, str | int] | UnsetType = UNSET


Message = (
    Welcome
    | Room
    | Played
    | Progress
    | Refused
    | Hint
    | Analysis
    | Presence
    | Reaction
    | Waiting
    | Unmatched
    | Pong
    | Event
    | Standings
    | Tracked
    | Renamed
    | Error
)
