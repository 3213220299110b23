"""New rooms: those that players create, and rematches."""

from cellrace_game.room import lobby, play, series
from cellrace_game.room.changes import Denied, Output
from cellrace_game.room.state import BOTS, Room
from cellrace_protocol.shapes import Pace
from cellrace_store.schema.commands import Create, Origin, Rematch
from cellrace_store.schema.room_log import RoomRecord, SeatRecord
from cellrace_store.schema.updates import Elsewhere

# A ghost has no game on a new deal, so in a rematch a bot takes its seat.
GHOST_STAND_IN: Pace = "steady"


def create(command: Create, now: int, out: Output) -> Room:
    record = RoomRecord(
        command.mode, command.variant, command.source, command.deal, command.day, command.rules, now
    )
    room = Room(command.room, record, now)
    if command.matched:
        record.matched, record.invited = True, [person.id for person in command.players]
    for person in command.players:
        lobby.seat(room, person, now, out)
    if command.bot:
        _seat_bot(room, command.bot)
    if ghost := command.ghost:
        room.add_seat(SeatRecord(ghost.player.id, "ghost", True, script=ghost.script), ghost.player)
    if command.opening is not None:
        record.practice = True
        record.seats[0].commands = list(command.opening)
        record.seats[0].times = [0] * len(command.opening)
    _open(room, now, out, command.origin)
    return room


def create_again(room: Room, command: Create, now: int, out: Output) -> None:
    if room.record.mode == "solo" and not room.has_started:
        lobby.claim(room, out, command.origin)
    else:
        out.answer(command.origin, room.id, room.snapshot(now))


def rematch(room: Room, command: Rematch, now: int, out: Output) -> None:
    old, own = room.record, room.seats[room.seat_of(command.player.id)]
    if own.game is None or own.is_playing:
        raise Denied("not_ended", "a rematch can be asked for once your game has ended")
    if old.rematch is None:
        record = RoomRecord(old.mode, old.variant, "drawn", command.deal, None, old.rules, now)
        record.invited, record.removed = old.invited, old.removed
        record.round, record.wins = old.round + 1, series.wins_after(room)
        new = Room(command.new_room, record, now)
        lobby.seat(new, command.player, now, out)
        for seat in room.seats:
            if seat.is_scripted:
                _seat_bot(new, seat.record.pace or GHOST_STAND_IN)
        _open(new, now, out, None)
        out.new_rooms.append(new)
        old.rematch = new.id
        room.announce(now, out)
    out.answer(command.origin, room.id, Elsewhere(old.rematch))


def _seat_bot(room: Room, pace: Pace) -> None:
    player = BOTS[pace]
    room.add_seat(SeatRecord(player.id, "bot", ready=True, pace=pace), player)


def _open(room: Room, now: int, out: Output, origin: Origin | None) -> None:
    if room.record.mode == "race":
        room.announce(now, out, origin)
    elif room.record.source == "daily":
        lobby.claim(room, out, origin)
    else:
        play.start(room, now, out, origin)
