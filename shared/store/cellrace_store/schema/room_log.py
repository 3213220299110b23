"""A room's log, which is the truth about it: a record, followed by the moves made since.

A move is appended. Any other change writes the record anew, with the moves folded in. Fields are
stored by position, so a new one goes last and has a default.
"""

import zlib
from collections.abc import Callable, Iterable
from typing import Annotated, Literal

import msgpack
import msgspec
from msgspec import Meta, Struct

from cellrace_protocol.shapes import (
    Board,
    Difficulty,
    Ending,
    Pace,
    Phase,
    SeatKind,
    Spectators,
    Start,
    Tally,
    Variant,
    Verdict,
)
from cellrace_store.migrations import room_logs
from cellrace_store.schema.purposes import (
    DuelGame,
    EventGame,
    Purpose,
)

Source = Literal["drawn", "chosen", "daily"]
# A number that a worker adds to. In a damaged log, a huge one would fail every commit.
Bounded = Annotated[int, Meta(ge=0, lt=2**42)]
# Commands, each with its time in ms from the start.
TimedLine = list[tuple[Bounded, str]]


class UnreadableLog(Exception):
    pass


class Rules(Struct, array_like=True, frozen=True):
    """What the host chose."""

    seats: int = 1
    time_limit: Bounded | None = None
    hints: bool = True
    spectators: Spectators = "boards"
    listed: bool = False
    start: Start = "ready"
    title: str | None = None
    difficulty: Difficulty | None = None
    delay: Bounded = 0


class Advice(Struct, array_like=True):
    """The solver's word on the position after command `seq`."""

    seq: int
    verdict: Verdict
    line: list[str] | None
    undos: int | None


class Position(Struct, array_like=True, gc=False):
    tally: Tally
    board: Board


class SeatRecord(Struct, array_like=True):
    """`times` count from the room's start. The server plays a seat that has a `script`.

    A seat is `barred` when its player's daily attempt turned out to be running elsewhere.
    `hinted` has a checksum of each position for which a hint was counted. An ended game's `final`
    position spares its readers a replay; format 1 did not store it.

    An absent player's time runs out at `away_until`. Where the race or round was decided without
    this game, `counted` is the tally that it went by. A rematch keeps a seat until `rematch_until`
    for a player who plays on here, and that seat `holds_rematch` until the player stops or goes.
    """

    player: str
    kind: SeatKind = "human"
    ready: bool = False
    ranked: bool = False
    barred: bool = False
    place: int | None = None
    hints: Bounded = 0
    commands: list[str] = []
    times: list[int] = []
    script: TimedLine | None = None
    pace: Pace | None = None
    advice: Advice | None = None
    hinted: list[int] = []
    ending: Ending | None = None
    final: Position | None = None
    away_until: Bounded | None = None
    counted: Tally | None = None
    rematch_until: Bounded | None = None
    holds_rematch: bool = False

    @property
    def is_scripted(self) -> bool:
        return self.kind == "ghost" or self.pace is not None


class RoomRecord(Struct, array_like=True):
    """A race learns a drawn `deal` and a daily one's `day` at its countdown, a daily deal later.

    `claiming` is set while the daily attempts are being claimed. `wins` and `places` (by player,
    then by round) are those of the earlier rooms of the series. Seats are kept for the `awaited`
    until `awaited_until`, or until their own time in `awaited_longer`.

    `host_player` has the host's role now. The `series_host` had it in the last round, and has it
    here whenever they are seated. A quick match that has not started by `ready_by` is given up.
    """

    purpose: Purpose
    variant: Variant
    source: Source
    deal: int | None
    day: str | None
    rules: Rules
    created_at: Bounded
    v: Bounded = 0
    phase: Phase = "lobby"
    starts_at: Bounded | None = None
    seats: list[SeatRecord] = []
    removed: list[str] = []
    claiming: bool = False
    rematch: str | None = None
    round: Bounded = 1
    wins: dict[str, int] = {}
    places: dict[str, dict[int, int]] = {}
    previous: str | None = None
    awaited: list[str] = []
    awaited_until: Bounded | None = None
    awaited_longer: dict[str, Bounded] = {}
    host_player: str | None = None
    series_host: str | None = None
    ready_by: Bounded | None = None
    decided_at: Bounded | None = None

    @property
    def is_decided(self) -> bool:
        return bool(self.seats) and all(seat.place for seat in self.seats)

    @property
    def is_dealt(self) -> bool:
        return self.phase in ("playing", "ended") and self.deal is not None

    @property
    def ends_at(self) -> int | None:
        """When its running games are resigned."""
        if isinstance(self.purpose, EventGame) and self.source == "daily":
            return None
        if isinstance(self.purpose, EventGame) and self.purpose.ends_at is not None:
            return self.purpose.ends_at
        limit = self.rules.time_limit
        return None if self.starts_at is None or limit is None else self.starts_at + 1000 * limit

    @property
    def host(self) -> int | None:
        """The host's seat. Until a player has been given the role, it is the first person's."""
        player = self.host_player or self.series_host
        for index, seat in enumerate(self.seats if self.purpose.has_host else ()):
            if not seat.is_scripted and player in (None, seat.player):
                return index
        return None

    @property
    def anyone_starts(self) -> bool:
        """Whether this is a lobby of a series whose host has been given up."""
        is_later_lobby = self.phase == "lobby" and self.series_host is not None
        return is_later_lobby and self.host_player not in (None, self.series_host)

    def awaits_until(self, player: str) -> int:
        return self.awaited_longer.get(player, self.awaited_until or 0)

    @property
    def is_rated(self) -> bool:
        are_people = all(seat.kind == "human" and not seat.barred for seat in self.seats)
        return self.purpose.is_rated and (are_people or self.duel is not None)

    @property
    def duel(self) -> str | None:
        return self.purpose.duel if isinstance(self.purpose, DuelGame) else None

    @property
    def is_undecided_duel(self) -> bool:
        """Whether the room is its player's secret. It stays one if the duel is never decided."""
        return self.duel is not None and not self.is_decided

    @property
    def closes_deal(self) -> bool:
        """Whether the deal's solutions are kept from all who have not ended a game here."""
        if self.duel is not None:
            return self.phase == "playing" and self.seats[0].final is None
        is_undecided = self.phase == "playing" and not self.is_decided
        return is_undecided and self.is_rated and self.source == "drawn"

    @property
    def players(self) -> list[str]:
        """All whom the room names: the seated, the awaited, and then the rest of the series."""
        present = [seat.player for seat in self.seats] + self.awaited
        return present + [player for player in self.places | self.wins if player not in present]


DAMAGE = (msgpack.UnpackException, msgspec.MsgspecError, ValueError, TypeError, LookupError)
_encode = msgspec.msgpack.Encoder().encode
# It takes the seat, the command and its time.
encode_move: Callable[[tuple[int, str, int]], bytes] = _encode


def is_kept(record: RoomRecord) -> bool:
    """Whether the log stays for ever."""
    is_events = isinstance(record.purpose, EventGame) and record.is_dealt
    return is_events or any(seat.ranked for seat in record.seats)


def line_of(commands: Iterable[str], before: int = 0) -> int:
    """The checksum of these commands, or of a line that they continue."""
    return zlib.crc32(" ".join([*commands, ""]).encode(), before)


def encode_record(record: RoomRecord) -> bytes:
    return _encode(record)


def decode_log(log: bytes, with_moves: bool = True) -> RoomRecord:
    """The record, with the appended moves folded in. An ended room has none."""
    unpacker = msgpack.Unpacker(max_buffer_size=max(len(log), 1), strict_map_key=False)
    unpacker.feed(log)
    try:
        record = msgspec.convert(room_logs.upgraded(unpacker.unpack()), RoomRecord)
        while with_moves and unpacker.tell() < len(log):
            seat, command, time = msgspec.convert(unpacker.unpack(), tuple[int, str, int])
            record.seats[seat].commands.append(command)
            record.seats[seat].times.append(time)
            record.v += 1
    except DAMAGE as error:
        raise UnreadableLog(str(error) or type(error).__name__) from error
    return record
