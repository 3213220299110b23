"""Whom a room is waiting for, and until when, by the rule in `cellrace_game.absence`.

The end of each wait is kept in the room's record, so everyone is shown it and a takeover keeps it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cellrace_game.absence import FIRST_HOST_MS, PATIENCE_MS, QUICK_MATCH_MS, Attendance
from cellrace_game.changes import Changes
from cellrace_store.schema.commands import KeepSeat
from cellrace_store.schema.effects import Send
from cellrace_store.schema.purposes import QuickMatch
from cellrace_store.schema.room_log import RoomRecord, SeatRecord


class _Wait(NamedTuple):
    """The seats that are waited for together. Their time runs only while all of them are away."""

    seats: list[SeatRecord]
    since: int = 0
    patience: int = PATIENCE_MS


def update(room: str, record: RoomRecord, attendance: Attendance, now: int, out: Changes) -> bool:
    """Start and stop the clocks of absent players. Return whether the record has changed."""
    if record.purpose.mode != "race":
        return False
    before = _shown(record)
    ends: dict[str, int | None] = {}
    for seats, since, patience in _waits(record):
        players = [seat.player for seat in seats]
        ends_at = attendance.wait_ends_at(players, now, seats[0].away_until, since, patience)
        ends |= dict.fromkeys(players, ends_at)
    for seat in record.seats:
        seat.away_until = None if seat.is_scripted else ends.get(seat.player)
        if seat.holds_rematch and (seat.final or attendance.missed_at(seat.player) <= now):
            _stop_holding_rematch(room, record, seat, attendance, now, out)
    if not _is_quick_lobby(record):
        record.ready_by = None
    elif record.ready_by is not None:
        record.ready_by = attendance.after_outage(record.ready_by)
    elif _is_held_up(record, attendance, now):
        record.ready_by = min(now + QUICK_MATCH_MS, record.created_at + QuickMatch.lobby_ms)
    return _shown(record) != before


def next_update_at(record: RoomRecord, attendance: Attendance) -> int | None:
    """When a clock would next start or run out, if nothing more were heard."""
    if record.purpose.mode != "race":
        return None
    moments = [attendance.missed_at(seat.player) for seat in record.seats if seat.holds_rematch]
    for seats, _, _ in _waits(record):
        moments.append(seats[0].away_until or max(attendance.missed_at(s.player) for s in seats))
    if _is_quick_lobby(record) and record.ready_by is None:
        moments += [attendance.missed_at(seat.player) for seat in record.seats]
    return min(moments, default=None)


def has_run_out(seat: SeatRecord, now: int) -> bool:
    return seat.away_until is not None and seat.away_until <= now


def _waits(record: RoomRecord) -> Iterator[_Wait]:
    people = [seat for seat in record.seats if not seat.is_scripted]
    if record.phase == "lobby" and not _is_quick_lobby(record):
        host = record.host if record.previous is None else None
        for seat in people:
            is_first_host = host is not None and seat is record.seats[host]
            yield _Wait([seat], patience=FIRST_HOST_MS if is_first_host else PATIENCE_MS)
    elif record.phase == "playing" and not record.is_decided:
        playing = [seat for seat in people if seat.final is None]
        times = [seat.times[-1] for seat in people if seat.final is not None]
        if playing and times:
            yield _Wait(playing, since=(record.starts_at or 0) + max(times))


def _stop_holding_rematch(
    room: str, record: RoomRecord, seat: SeatRecord, attendance: Attendance, now: int, out: Changes
) -> None:
    """A rematch waits long for a player who plays on here, but only while that is so."""
    assert record.rematch is not None
    until = attendance.wait_ends_at([seat.player], now) or now + PATIENCE_MS
    seat.holds_rematch, seat.rematch_until = False, min(seat.rematch_until or until, until)
    out.effects.append(Send(room, [KeepSeat(record.rematch, None, seat.player, until)]))


def _is_quick_lobby(record: RoomRecord) -> bool:
    return record.phase == "lobby" and isinstance(record.purpose, QuickMatch) and bool(record.seats)


def _is_held_up(record: RoomRecord, attendance: Attendance, now: int) -> bool:
    """Whether one of a quick match's pair is waiting for the other."""
    return len(record.seats) < 2 or any(
        seat.ready or attendance.missed_at(seat.player) <= now for seat in record.seats
    )


def _shown(record: RoomRecord) -> object:
    return record.ready_by, [(seat.away_until, seat.holds_rematch) for seat in record.seats]
