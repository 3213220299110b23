"""Dealing the cards, and playing moves."""

from cellrace_engine import Refusal, replay
from cellrace_game.changes import Changes
from cellrace_game.room import endings
from cellrace_game.room.seat import Seat
from cellrace_game.room.state import Room
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import COMMANDS_IN_GAME
from cellrace_store.clock import DAY
from cellrace_store.schema.commands import Play
from cellrace_store.schema.effects import Guard, Listing, Script
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.purposes import EventGame, Practice
from cellrace_store.schema.room_log import line_of
from cellrace_store.schema.updates import Moved


def start(room: Room, now: int, out: Changes, origin: Origin | None = None) -> None:
    """Deal the cards. A seat that has commands already (practice) is brought up to them."""
    record = room.record
    assert record.deal is not None
    record.phase = "playing"
    record.starts_at = record.starts_at or now
    for index, seat in enumerate(room.seats):
        seat.take_up(replay(record.deal, record.variant, seat.record.commands))
        seat.record.ready = True
        if seat.record.barred:
            seat.play("resign", 0)
        elif seat.record.pace:
            out.effects.append(
                Script(room.id, index, record.variant, record.deal, seat.record.pace)
            )
        # Thousands of an event's games start at once, and the event itself leads back to them.
        elif not seat.is_scripted and not isinstance(record.purpose, EventGame):
            endings.index_game(room, index, now, out)
    _guard_deal(room, out)
    if record.rules.listed:
        out.effects.append(Listing(room.id, now, ended=False))
    endings.settle(room, now, out)
    room.announce(now, out, origin)


def _guard_deal(room: Room, out: Changes) -> None:
    """An event's games start by the thousand, so their gateways note their guards beforehand."""
    record = room.record
    if record.rules.hints or isinstance(record.purpose, EventGame):
        return
    assert record.deal is not None
    against: list[str | None] = [seat.player.id for seat in room.people]
    if record.closes_deal:
        against.append(None)
    ends_at = record.ends_at or (record.starts_at or 0) + DAY
    out.effects.append(Guard(room.id, record.deal, ends_at, against))


def play(room: Room, command: Play, now: int, out: Changes) -> None:
    index = room.seat_of(command.player)
    seat = room.seats[index]
    stored = len(seat.record.commands)
    is_next = command.seq == stored + 1 and command.line in (None, seat.line)
    if not is_next and (seat.game is not None or seat.has_ended):
        raise _misplaced(seat, command)
    seat.running_game()
    if stored >= COMMANDS_IN_GAME and command.move != "resign":
        message = f"a game has at most {COMMANDS_IN_GAME} commands, and `resign`"
        raise RequestError("too_long", message)
    if command.move == "undo" and undos_left(room, seat) == 0:
        raise RequestError("nothing_to_undo", "practice cannot be undone past its start")
    if command.echo or seat.record.away_until:
        room.presence.attendance.see_move(command.player, now)
    try:
        move(room, index, command.move, now, out, command.origin, command.echo)
    except Refusal as refusal:
        raise RequestError(refusal.code, refusal.message) from None


def move(
    room: Room,
    index: int,
    command: str,
    now: int,
    out: Changes,
    origin: Origin | None = None,
    echo: bool = False,
) -> None:
    record, seat = room.record, room.seats[index]
    assert record.starts_at is not None
    time = max(0, now - record.starts_at) if record.purpose.is_timed else 0
    steps = seat.play(command, time)
    record.v += 1
    room.new_moves.append((index, command, time))

    moved = Moved(room.id, record.v, index, seat.seq, command, steps, seat.tally(), origin)
    out.broadcast(room.id, moved)
    if echo:
        out.answer(origin, room.id, moved)
    if seat.game is None:
        endings.end_game(room, index, now, out)


def undos_left(room: Room, seat: Seat) -> int | None:
    """In practice, how many moves lie between the position and the start."""
    if not isinstance(room.record.purpose, Practice):
        return None
    own = seat.record.commands[room.record.purpose.start :]
    return max(0, len(own) - 2 * own.count("undo"))


def _misplaced(seat: Seat, command: Play) -> RequestError:
    stored, seq = seat.record.commands, command.seq
    if seq <= len(stored) + 1 and command.line not in (None, line_of(stored[: seq - 1])):
        return RequestError("out_of_order", "this seat has played other commands before that one")
    if seq <= len(stored) and stored[seq - 1] == command.move:
        return RequestError("duplicate", f"command {seq} is already stored")
    return RequestError(
        "out_of_order", f"the next command of this seat is number {len(stored) + 1}"
    )
