"""What a room does by itself as time passes: its one next deadline, and firing it."""

from cellrace_game.changes import Changes
from cellrace_game.room import countdown, endings, event_games, lobby, play, waits
from cellrace_game.room.seat import Seat
from cellrace_game.room.state import Room
from cellrace_protocol.shapes import Ending
from cellrace_store.clock import day_close
from cellrace_store.schema.purposes import EventGame

# When the server plays a command for a seat, the command, and why if it resigns the seat.
Due = tuple[int, str, Ending | None]


def next_deadline(room: Room) -> int | None:
    record = room.record
    moments = [due[0] for seat in room.seats if (due := _due(room, seat))]
    if isinstance(record.purpose, EventGame):
        other = event_games.round_ends_at(room)
    elif record.phase == "lobby":
        other = lobby.sweep_at(room)
    else:
        other = countdown.ends_at(room) if record.phase == "countdown" else None
    others = (other, waits.next_update_at(record, room.presence.attendance))
    return min([*moments, *(at for at in others if at is not None)], default=None)


def bring_deadline_forward(room: Room) -> None:
    """Take in news of who is connected. A deadline that has become too early is left to fire.

    Otherwise each report would put it off, and each new deadline would have to be stored.
    """
    at = waits.next_update_at(room.record, room.presence.attendance)
    if at is not None and (room.deadline is None or at < room.deadline):
        room.deadline = at


def advance(room: Room, now: int, out: Changes) -> None:
    """Fire, in order, all that fell due up to now."""
    while (at := room.deadline) is not None and at <= now:
        if isinstance(room.record.purpose, EventGame) and at == event_games.round_ends_at(room):
            event_games.end_round(room, at, out)
        elif room.record.phase == "lobby":
            _update_waits(room, now, out)
            lobby.sweep(room, now, out)
        elif room.record.phase == "countdown":
            countdown.end(room, at, out)
        else:
            for index, seat in enumerate(room.seats):
                if (due := _due(room, seat)) and due[0] <= at:
                    seat.record.ending = due[2]
                    play.move(room, index, due[1], at, out)
            _update_waits(room, at, out)
            if any(waits.has_run_out(seat.record, at) for seat in room.seats):
                _decide_without_the_absent(room, at, out)
        room.deadline = next_deadline(room)


def finish_scripts(room: Room, now: int, out: Changes) -> None:
    """With no person still playing, bots and ghosts play to their end at once, in their own time.

    Followers get the final boards, and not each move.
    """
    if all(seat.record.script is not None for seat in room.seats if seat.is_playing):
        _play_scripts_out(room, now, out)


def _update_waits(room: Room, now: int, out: Changes) -> None:
    if room.update_waits(now, out):
        room.announce(now, out)


def _decide_without_the_absent(room: Room, now: int, out: Changes) -> None:
    """Give out the places with the absent players' games as they stand. Those games go on."""
    for seat in room.people:
        if seat.is_playing:
            seat.record.counted = seat.tally()
    _play_scripts_out(room, now, out)
    if not room.record.is_decided:
        endings.decide(room, now, out)
        room.announce(now, out)


def _play_scripts_out(room: Room, now: int, out: Changes) -> None:
    starts_at = room.record.starts_at or 0
    scripted = [(i, seat) for i, seat in enumerate(room.seats) if seat.record.script is not None]
    while dues := [(due, i) for i, seat in scripted if (due := _due(room, seat))]:
        (at, command, ending), index = min(dues, key=lambda each: each[0][0])
        seat = room.seats[index]
        seat.record.ending = ending
        seat.play(command, at - starts_at)
        if seat.has_ended:
            endings.end_game(room, index, now, out)


def _due(room: Room, seat: Seat) -> Due | None:
    record = room.record
    if not seat.is_playing or record.starts_at is None:
        return None
    dues: list[Due] = []
    if scripted := seat.next_scripted():
        dues.append((record.starts_at + scripted[0], scripted[1], None))
    if record.ends_at is not None:
        dues.append((record.ends_at, "resign", "time"))
    if seat.record.ranked and record.day:
        dues.append((day_close(record.day), "resign", "day_closed"))
    if seat.player.deleted and not seat.is_scripted:
        dues.append((room.named_at, "resign", "player_gone"))
    return min(dues, key=lambda due: due[0], default=None)
