"""An event's log, which is the truth about it: entries, appended and never rewritten.

It names players by their ids alone. Times are milliseconds.
"""

from collections.abc import Iterator
from itertools import islice

import msgpack
import msgspec
from msgspec import Struct

from cellrace_protocol.limits import USUAL_DELAY
from cellrace_protocol.shapes import EventPace, RankBy, Spectators, Tally, Variant
from cellrace_store.schema.room_log import DAMAGE, Source, UnreadableLog

ENTRIES_A_SLICE = 500


class Terms(Struct, array_like=True, frozen=True):
    """What the host chose. `deals` is empty on today's deal; `time_limit` and `pause` are seconds.

    A challenge has the room of the game that it began with.
    """

    title: str
    pace: EventPace
    source: Source
    deals: list[int]
    variant: Variant = "freecell"
    rank_by: RankBy = "time"
    time_limit: int = 600
    pause: int = 20
    starts_at: int | None = None
    ends_at: int | None = None
    spectators: Spectators = "boards"
    bots: bool = False
    listed: bool = False
    club: str | None = None
    challenge: str | None = None
    delay: int = USUAL_DELAY

    @property
    def rounds(self) -> int:
        return len(self.deals) or 1


class _Entry(Struct, array_like=True, tag=True, gc=False):
    pass


class Founded(_Entry):
    """Always first. A heat has no host."""

    at: int
    host: str | None
    terms: Terms


class Edited(_Entry):
    terms: Terms


class Entered(_Entry):
    player: str
    bot: bool


class Left(_Entry):
    """With `keeps_points`, the player's games of past rounds still count for the others' points."""

    player: str
    removed: bool
    keeps_points: bool = False


class Peeked(_Entry):
    """Someone who had not entered was shown boards of this round."""

    player: str
    round: int


class Began(_Entry):
    at: int


class Planned(_Entry):
    """A live round's pause has begun, or its start has been moved."""

    round: int
    starts_at: int


class Started(_Entry):
    """The planned round runs."""


class Dealt(_Entry):
    """The player's game of that round is this room's, and no other's."""

    player: str
    round: int
    room: str
    at: int
    seat: int = 0


class Finished(_Entry):
    """With no `tally`, the cards never went out."""

    player: str
    round: int
    tally: Tally | None
    time: int


class Waited(_Entry):
    """The running round waits `until` then for `total` absent players; with None, no longer.

    `players` names the first few.
    """

    until: int | None
    players: list[str]
    total: int


class Closed(_Entry):
    """No more is played. The event ends once every result is in."""

    at: int


class Ended(_Entry):
    at: int


Entry = (
    Founded
    | Edited
    | Entered
    | Left
    | Peeked
    | Began
    | Planned
    | Started
    | Dealt
    | Finished
    | Waited
    | Closed
    | Ended
)


def encode_entries(entries: list[Entry]) -> bytes:
    return b"".join(map(msgspec.msgpack.encode, entries))


def decode_entries(log: bytes) -> Iterator[list[Entry]]:
    """In slices, between which the reader can let other work run."""
    unpacker = msgpack.Unpacker(max_buffer_size=max(len(log), 1))
    unpacker.feed(log)
    try:
        while some := list(islice(unpacker, ENTRIES_A_SLICE)):
            yield msgspec.convert(some, list[Entry])
    except DAMAGE as error:
        raise UnreadableLog(str(error) or type(error).__name__) from error
