"""A room's log, which is the truth about it: a record, followed by the moves made since.

A move is appended. Any other change writes the record anew, with the moves folded in. Fields are
stored by position, so a new one goes last and has a default.
"""

from typing import Annotated, Literal

import msgpack
import msgspec
from msgspec import Meta, Struct

from cellrace_protocol.shapes import Mode, Pace, Phase, SeatKind, Spectators, Variant, Verdict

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


class Advice(Struct, array_like=True):
    """The solver's word on the position after command `seq`."""

    seq: int
    verdict: Verdict
    line: list[str] | None
    undos: int | None


class SeatRecord(Struct, array_like=True):
    """`times` count from the room's start. The server plays a seat that has a `script`.

    A seat is `barred` when its player's daily attempt turned out to be running elsewhere.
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


class RoomRecord(Struct, array_like=True):
    """A daily room learns its `deal` when it starts, and its `day` at its countdown or sooner.

    Only `invited` players may sit, where there is such a list. `practice` is a game taken up from
    the middle of another. `claiming` is set while the daily attempts are being claimed.
    """

    mode: Mode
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
    invited: list[str] | None = None
    removed: list[str] = []
    matched: bool = False
    practice: bool = False
    claiming: bool = False
    rematch: str | None = None
    round: Bounded = 1
    wins: dict[str, int] = {}


_encode = msgspec.msgpack.Encoder().encode


def encode_record(record: RoomRecord) -> bytes:
    return _encode(record)


def encode_move(seat: int, command: str, time: int) -> bytes:
    return _encode((seat, command, time))


def decode_log(log: bytes) -> RoomRecord:
    """The record, with the appended moves folded in."""
    unpacker = msgpack.Unpacker(max_buffer_size=max(len(log), 1))
    unpacker.feed(log)
    try:
        record = msgspec.convert(unpacker.unpack(), RoomRecord)
        while unpacker.tell() < len(log):
            seat, command, time = msgspec.convert(unpacker.unpack(), tuple[int, str, int])
            record.seats[seat].commands.append(command)
            record.seats[seat].times.append(time)
            record.v += 1
    except (msgpack.UnpackException, ValueError, TypeError, IndexError) as error:
        raise UnreadableLog(str(error) or type(error).__name__) from error
    return record
