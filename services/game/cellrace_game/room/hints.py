"""Hints. A seat keeps the solver's last line, so following hints never goes in circles."""

import zlib

import msgspec

from cellrace_game.changes import Changes
from cellrace_game.room import play
from cellrace_game.room.seat import Seat
from cellrace_game.room.state import Room
from cellrace_protocol.errors import RequestError
from cellrace_protocol.from_engine import board_of
from cellrace_protocol.limits import HINTS_IN_GAME
from cellrace_store.schema.commands import (
    Advised,
    AskHint,
)
from cellrace_store.schema.effects import Advise
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.room_log import Advice
from cellrace_store.schema.updates import (
    Failed,
    Hinted,
)

WAITING_ASKERS = 64
# By then the gateway has given up, and a hint that nobody sees must not be counted.
TOO_LATE_MS = 4500


def ask(room: Room, command: AskHint, now: int, out: Changes) -> None:
    index = room.seat_of(command.player)
    seat = room.seats[index]
    if not room.record.rules.hints:
        raise RequestError("hints_off", "hints are not allowed in this game")
    seat.running_game()
    if seat.record.hints >= HINTS_IN_GAME:
        raise RequestError("rate_limited", f"a game has at most {HINTS_IN_GAME} hints")
    if hint := _known_hint(seat):
        _give(room, seat, hint, command.origin, now, out)
    else:
        _wait(room, index, (command.origin, now, seat.seq), out)


def advised(room: Room, command: Advised, now: int, out: Changes) -> None:
    seat, advice = room.seats[command.seat], command.advice
    # A search that failed on a busy machine may succeed when it is asked for again.
    if advice is not None and advice.verdict != "unknown" and seat.is_playing:
        seat.record.advice, room.is_changed = advice, True
    for asker in room.awaiting_hints.pop(command.seat, []):
        origin, asked_at, asked_seq = asker
        if not seat.is_playing:
            out.answer(origin, room.id, Failed("game_over", "the game has ended"))
        elif advice is None or now - asked_at > TOO_LATE_MS:
            out.answer(origin, room.id, Failed("unavailable", "the solver is busy: ask again"))
        elif asked_seq != seat.seq:
            out.answer(origin, room.id, Hinted(asked_seq, "unknown", None, None))
        elif hint := _known_hint(seat):
            _give(room, seat, hint, origin, now, out)
        elif asked_seq == advice.seq:
            _give(room, seat, _first_hint(advice), origin, now, out)
        else:
            _wait(room, command.seat, asker, out)


def _wait(room: Room, index: int, asker: tuple[Origin | None, int, int], out: Changes) -> None:
    waiting = room.awaiting_hints.setdefault(index, [])
    if len(waiting) >= WAITING_ASKERS:
        raise RequestError("rate_limited", "too many hints are waiting for the solver")
    if not waiting:
        record, own = room.record, room.record.seats[index]
        assert record.deal is not None
        game = (record.variant, record.deal, own.commands.copy())
        out.effects.append(Advise(room.id, index, *game, own.player))
    waiting.append(asker)


def _known_hint(seat: Seat) -> Hinted | None:
    advice = seat.record.advice
    if advice is None:
        return None
    since = seat.record.commands[advice.seq :]
    if not since:
        return _first_hint(advice)
    if advice.line and len(since) < len(advice.line) and since == advice.line[: len(since)]:
        return Hinted(seat.seq, "winnable", advice.line[len(since)], None)
    return None


def _first_hint(advice: Advice) -> Hinted:
    return Hinted(advice.seq, advice.verdict, advice.line[0] if advice.line else None, advice.undos)


def _give(
    room: Room, seat: Seat, hint: Hinted, origin: Origin | None, now: int, out: Changes
) -> None:
    """A hint counts once for a position, when it tells the player anything."""
    if (left := play.undos_left(room, seat)) is not None and (hint.undos or 0) > left:
        hint.undos = None
    position = zlib.crc32(msgspec.msgpack.encode(board_of(seat.running_game())))
    if hint.verdict != "unknown" and position not in seat.record.hinted:
        seat.record.hinted.append(position)
        seat.record.hints += 1
        room.announce(now, out)
    out.answer(origin, room.id, hint)
