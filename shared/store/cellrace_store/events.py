"""What a commit publishes to the gateways. A message is a list of these, with nothing hidden."""

from msgspec import Struct

from cellrace_protocol.shapes import (
    Board,
    Mode,
    Phase,
    Player,
    ReactionName,
    SeatKind,
    Tally,
    Variant,
    Verdict,
)
from cellrace_store.commands import Create, Origin
from cellrace_store.logs import Rules, Source


class _Event(Struct, array_like=True, tag=True, gc=False):
    pass


class SeatState(Struct, array_like=True, gc=False):
    """`scripted` seats are played by the server, whoever their `player` is."""

    player: Player
    kind: SeatKind
    scripted: bool
    ready: bool
    ranked: bool
    barred: bool
    place: int | None
    wins: int
    seq: int
    tally: Tally | None
    board: Board | None
    commands: list[str] | None
    times: list[int] | None


class Snapshot(_Event):
    room: str
    v: int
    mode: Mode
    variant: Variant
    source: Source
    day: str | None
    deal: int | None
    rules: Rules
    phase: Phase
    starts_at: int | None
    ends_at: int | None
    host: int | None
    rated: bool
    rematch: str | None
    round: int
    seats: list[SeatState]
    watchers: int

    def seat_of(self, player: str | None) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.player.id == player and not seat.scripted:
                return index
        return None


class Moved(_Event):
    room: str
    v: int
    seat: int
    seq: int
    move: str
    steps: list[tuple[str, str]]
    tally: Tally
    origin: Origin | None


class Present(_Event):
    room: str
    players: list[str]
    watchers: int


class Reacted(_Event):
    room: str
    seat: int
    reaction: ReactionName
    origin: Origin | None


class Version(_Event):
    """Tells a gateway whose report was behind where the room is."""

    room: str
    v: int


class Failed(_Event):
    code: str
    message: str


class Hinted(_Event):
    seq: int
    verdict: Verdict
    move: str | None
    undos: int | None


class Elsewhere(_Event):
    """The asker belongs in another room: their running attempt, or the rematch."""

    room: str


class Paired(_Event):
    """Each gateway of the pair sends `create`, and the first makes the room."""

    create: Create


class Noted(_Event):
    """An answer with nothing more to say."""


Reply = Snapshot | Moved | Reacted | Failed | Hinted | Elsewhere | Paired | Noted


class Answer(_Event):
    """On a gateway's own channel: the reply to its request of that number."""

    request: int
    reply: Reply


Event = Moved | Snapshot | Present | Reacted | Version | Answer
