"""Hints. A seat keeps the solver's last line, so following hints never goes in circles."""

from cellrace_game.room.changes import Denied, Output
from cellrace_game.room.seat import Seat
from cellrace_game.room.state import Room
from cellrace_protocol.limits import HINTS_IN_GAME
from cellrace_store.schema.commands import Advised, AskHint, Origin
from cellrace_store.schema.effects import Advise
from cellrace_store.schema.room_log import Advice
from cellrace_store.schema.updates import Failed, Hinted

WAITING_ASKERS = 64
# By then the gateway has given up, and a hint that nobody sees must not be counted.
TOO_LATE_MS = 4500


def ask(room: Room, command: AskHint, now: int, out: Output) -> None:
    index = room.seat_of(command.player)
    seat = room.seats[index]
    if not room.record.rules.hints:
        raise Denied("hints_off", "the host of this race allows no hints")
    if seat.game is None:
        raise Denied("not_started", "the cards are not dealt yet")
    if not seat.is_playing:
        raise Denied("game_over", "the game has ended")
    if seat.record.hints >= HINTS_IN_GAME:
        raise Denied("rate_limited", f"a game has at most {HINTS_IN_GAME} hints")
    if hint := _known_hint(seat):
        _give(room, seat, hint, command.origin, now, out)
    else:
        _wait(room, index, (command.origin, now, seat.seq), out)


def advised(room: Room, command: Advised, now: int, out: Output) -> None:
    seat, advice = room.seats[command.seat], command.advice
    # A search that failed on a busy machine may succeed when it is asked for again.
    if advice is not None and advice.verdict != "unknown" and seat.is_playing:
        seat.record.advice, room.must_rewrite = advice, True
    for asker in room.awaiting_hints.pop(command.seat, []):
        origin, asked_at, asked_seq = asker
        if not seat.is_playing:
            out.answer(origin, room.id, Failed("game_over", "the game has ended"))
        elif advice is None or now - asked_at > TOO_LATE_MS:
            out.answer(origin, room.id, Failed("unavailable", "the solver is busy: ask again"))
        elif hint := _known_hint(seat):
            _give(room, seat, hint, origin, now, out)
        elif asked_seq <= advice.seq:
            _give(room, seat, _first_hint(advice), origin, now, out)
        else:
            _wait(room, command.seat, asker, out)


def _wait(room: Room, index: int, asker: tuple[Origin | None, int, int], out: Output) -> None:
    waiting = room.awaiting_hints.setdefault(index, [])
    if len(waiting) >= WAITING_ASKERS:
        raise Denied("rate_limited", "too many hints are waiting for the solver")
    if not waiting:
        record = room.record
        assert record.deal is not None
        commands = record.seats[index].commands.copy()
        out.effects.append(Advise(room.id, index, record.variant, record.deal, commands))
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
    room: Room, seat: Seat, hint: Hinted, origin: Origin | None, now: int, out: Output
) -> None:
    if hint.move is not None:
        seat.record.hints += 1
        room.announce(now, out)
    out.answer(origin, room.id, hint)
