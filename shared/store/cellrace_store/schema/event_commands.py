"""The commands that go to an event, and the one that it sends to its rooms."""

from typing import Literal

from msgspec import Struct

from cellrace_protocol.shapes import Tally, Variant
from cellrace_store.schema.envelope import Envelope
from cellrace_store.schema.event_log import Terms
from cellrace_store.schema.room_log import Source

# At `decide` a round takes a game's result as it stands, and at `end` it also resigns the game.
Stage = Literal["wait", "start", "decide", "end", "cancel"]
DEALT_STAGES = ("start", "decide", "end")


class RecordedGame(Struct, array_like=True):
    player: str
    bot: bool
    room: str
    seat: int
    tally: Tally
    time: int


class Found(Envelope):
    """Makes an event, and is harmless to repeat. A challenge begins with a `recorded` game."""

    host: str | None
    terms: Terms
    recorded: RecordedGame | None = None


class Enter(Envelope):
    """A heat is made by its first entry, which brings the `heat`'s terms."""

    player: str
    bot: bool
    heat: Terms | None = None


class Quit(Envelope):
    """A host who `is_deleted` takes along an event that only they could start.

    A player who `has_left_club` is withdrawn even after their first game.
    """

    player: str
    is_deleted: bool = False
    has_left_club: bool = False


class Peek(Envelope):
    """Asks to see the boards of a running round without having entered it."""

    player: str
    round: int


class NextGame(Envelope):
    player: str
    new_room: str


class _ByAdmin(Envelope, kw_only=True):
    """A keyword-only field is stored after those of every subclass."""

    is_admin: bool = False


class HostCommand(_ByAdmin):
    """It is for the host, or for a player who `is_admin` of the event's club."""

    player: str


class Edit(HostCommand):
    terms: Terms


class Begin(HostCommand):
    pass


class Expel(HostCommand):
    target: str


class EndRound(HostCommand):
    round: int


class EndEvent(HostCommand):
    """Before the start, this cancels it."""

    only_if_waiting: bool = False


class Running(Struct, array_like=True, gc=False):
    player: str
    round: int
    tally: Tally | None
    connected: bool


class Progressed(Envelope):
    """How some games are going. It may be lost."""

    games: list[Running]


class SetGame(Envelope):
    """An event brings one of its rooms to a stage, and makes it first if it is not there.

    The `deal` comes with the start. On today's deal there is a `day` instead.
    """

    stage: Stage
    event: str
    round: int
    club: str | None
    player: str
    bot: bool
    variant: Variant
    source: Source
    time_limit: int
    starts_at: int
    ends_at: int
    deal: int | None
    day: str | None
    delay: int = 0


class GameResult(Envelope):
    """To the event that `room` names. `tally` is None if no cards were dealt; `time` is in ms."""

    player: str
    game: str
    round: int
    tally: Tally | None
    time: int


EventCommand = (
    Found
    | Enter
    | Quit
    | Peek
    | NextGame
    | Edit
    | Begin
    | Expel
    | EndRound
    | EndEvent
    | Progressed
    | GameResult
)
