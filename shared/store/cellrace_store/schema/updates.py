"""What a commit publishes to the gateways. A message is a list of these, with nothing hidden."""

from msgspec import Struct

from cellrace_protocol.bodies.study import Finding
from cellrace_protocol.shapes import (
    ReactionName,
    Tally,
    Verdict,
)
from cellrace_store.schema.commands import Open
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.event_commands import Running, SetGame
from cellrace_store.schema.snapshots import Snapshot


class _Update(Struct, array_like=True, tag=True, gc=False):
    pass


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


class Analysed(_Update):
    """On a gateway's own channel: the solver's view of a position that it has asked about."""

    room: str
    seat: int
    seq: int
    finding: Finding


class Changed(_Update):
    """What these topics stand for has just been changed in the store."""

    topics: tuple[str, ...]


class Elsewhere(_Update):
    """The asker belongs in another room: their running attempt, or the rematch."""

    room: str


class Paired(_Update):
    """Each gateway of the pair sends `create`, and the first makes the room."""

    create: Open


class Queued(_Update):
    """No partner yet. `is_seen` says that the rival whom the seeker names has been told."""

    is_seen: bool


class Seeker(Struct, array_like=True, gc=False):
    player: str
    rating: int
    is_daily: bool
    since: int


class Seekers(_Update):
    seekers: list[Seeker]


class Ordered(_Update):
    """An entrant's game. The gateway passes the `order` on to its room, which may be made by it."""

    order: SetGame
    is_new: bool


class Logged(_Update):
    """An event's log has grown."""

    event: str


class Progressing(_Update):
    event: str
    games: list[Running]


class Noted(_Update):
    """An answer with nothing more to say."""


Reply = (
    Snapshot
    | Moved
    | Reacted
    | Failed
    | Hinted
    | Elsewhere
    | Paired
    | Queued
    | Seekers
    | Noted
    | Ordered
    | Progressing
)


class Answer(_Update):
    """On a gateway's own channel: the reply to its request of that number."""

    request: int
    reply: Reply


Update = (
    Moved
    | Snapshot
    | Present
    | Reacted
    | Version
    | Answer
    | Analysed
    | Changed
    | Logged
    | Progressing
)
