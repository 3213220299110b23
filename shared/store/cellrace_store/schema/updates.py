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
from cellrace_store.schema.commands import Create, Origin
from cellrace_store.schema.room_log import Rules, Source


class _Update(Struct, array_like=True, tag=True, gc=False):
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


class Snapshot(_Update):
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


class Moved(_Update):
    room: str
    v: int
    seat: int
    seq: int
    move: str
    steps: list[tuple[str, str]]
    tally: Tally
    origin: Origin | None


class Present(_Update):
    room: str
    players: list[str]
    watchers: int


class Reacted(_Update):
    room: str
    seat: int
    reaction: ReactionName
    origin: Origin | None


class Version(_Update):
    """Tells a gateway whose report was behind where the room is."""

    room: str
    v: int


class Failed(_Update):
    code: str
    message: str


class Hinted(_Update):
    seq: int
    verdict: Verdict
    move: str | None
    undos: int | None


class Elsewhere(_Update):
    """The asker belongs in another room: their running attempt, or the rematch."""

    room: str


class Paired(_Update):
    """Each gateway of the pair sends `create`, and the first makes the room."""

    create: Create


class Noted(_Update):
    """An answer with nothing more to say."""


Reply = Snapshot | Moved | Reacted | Failed | Hinted | Elsewhere | Paired | Noted


class Answer(_Update):
    """On a gateway's own channel: the reply to its request of that number."""

    request: int
    reply: Reply


Update = Moved | Snapshot | Present | Reacted | Version | Answer
