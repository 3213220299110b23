"""What a room does by itself as time passes: its one next deadline, and firing it."""

from cellrace_game.room import lobby, play
from cellrace_game.room.changes import Output
from cellrace_game.room.seat import Seat
from cellrace_game.room.state import Room
from cellrace_store.clock import day_close


def next_deadline(room: Room) -> int | None:
    record = room.record
    if record.phase == "lobby":
        return lobby.sweep_at(room)
    if record.phase == "countdown":
        return None if record.claiming else record.starts_at
    return min((due[0] for seat in room.seats if (due := _due(room, seat))), default=None)


def advance(room: Room, now: int, out: Output) -> None:
    """Fire, in order, all that fell due up to now."""
    while (at := room.deadline) is not None and at <= now:
        if room.record.phase == "lobby":
            lobby.sweep(room, now, out)
        elif room.record.phase == "countdown":
            lobby.end_countdown(room, at, out)
        else:
            for index, seat in enumerate(room.seats):
                if (due := _due(room, seat)) and due[0] <= at:
                    play.move(room, index, due[1], at, out)
        room.deadline = next_deadline(room)


def _due(room: Room, seat: Seat) -> tuple[int, str] | None:
    """The next command that the server will play for this seat, and when."""
    record = room.record
    if not seat.is_playing or record.starts_at is None:
        return None
    commands = []
    if scripted := seat.next_scripted():
        commands.append((record.starts_at + scripted[0], scripted[1]))
    if room.ends_at is not None:
        commands.append((room.ends_at, "resign"))
    if seat.record.ranked and record.day:
        commands.append((day_close(record.day), "resign"))
    return min(commands, default=None)
