"""New rooms: those that players create, and rematches."""

from cellrace_game.changes import Changes
from cellrace_game.room import countdown, lobby, play, series
from cellrace_game.room.state import Room
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Pace
from cellrace_store.schema.commands import Open, Rematch
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.room_log import RoomRecord, SeatRecord, line_of
from cellrace_store.schema.snapshots import BOTS
from cellrace_store.schema.updates import Elsewhere

# A ghost has no game on a new deal, so in a rematch a bot takes its seat.
GHOST_STAND_IN: Pace = "steady"
# How long a rematch keeps the last round's seats, and how long if someone is still playing there.
SEATS_KEPT_MS = 60_000
SEATS_KEPT_IN_PLAY_MS = 300_000


def open_room(command: Open, now: int, out: Changes, countdown_ms: int) -> Room:
    terms = (command.variant, command.source, command.deal, command.day, command.rules)
    room = Room(command.room, RoomRecord(command.purpose, *terms, now), now, countdown_ms)
    # Of a quick match's pair, the command does not say which one has sent it.
    origin = command.origin if len(command.players) == 1 else None
    for person in command.players:
        lobby.seat(room, person, now, out, origin)
    if command.bot:
        _seat_bot(room, command.bot)
    if ghost := command.ghost:
        room.add_seat(SeatRecord(ghost.player.id, "ghost", True, script=ghost.script), ghost.player)
    if command.opening:
        seat = room.seats[0]
        seat.record.commands, seat.record.times = [*command.opening], [0] * len(command.opening)
        seat.line = line_of(command.opening)
    _begin(room, now, out, command.origin)
    return room


def open_again(room: Room, command: Open, now: int, out: Changes) -> None:
    if room.record.purpose.mode == "solo" and room.record.phase == "lobby":
        countdown.claim(room, out, command.origin)
    else:
        out.answer(command.origin, room.id, room.snapshot(now))


def rematch(room: Room, command: Rematch, now: int, out: Changes) -> Room | None:
    """Return the next room of the series, if this request has made it."""
    old, new = room.record, None
    purpose = old.purpose.of_rematch()
    if purpose is None:
        raise RequestError("bad_message", "an event's game has no rematch")
    if command.had_a_seat:
        is_over = old.phase == "ended"
    else:
        is_over = room.seats[room.seat_of(command.player.id)].has_ended
    if not is_over:
        raise RequestError("not_ended", "a rematch can be asked for once your game has ended")
    if command.player.id in old.removed:
        raise RequestError("removed", "the host has removed you from this room")
    if old.rematch in (None, command.expired):
        terms = (old.variant, command.source, command.deal, None, old.rules)
        record = RoomRecord(purpose, *terms, now, removed=old.removed, previous=room.id)
        record.round = old.round + 1
        record.wins, record.places = series.score_after(room)
        new = Room(command.new_room, record, now, room.countdown_ms)
        _await_players(new, room, now)
        lobby.seat(new, command.player, now, out)
        for seat in room.seats:
            if seat.is_scripted and len(new.seats) < old.rules.seats:
                _seat_bot(new, seat.record.pace or GHOST_STAND_IN)
        _begin(new, now, out, None)
        old.rematch = new.id
        room.announce(now, out)
    assert old.rematch is not None
    out.answer(command.origin, room.id, Elsewhere(old.rematch))
    return new


def _await_players(new: Room, old: Room, now: int) -> None:
    people = [seat for seat in old.people if not seat.player.deleted]
    is_in_play = any(s.is_playing and old.presence.is_connected(s.player.id, now) for s in people)
    new.await_players(seat.player for seat in people)
    new.record.awaited_until = now + (SEATS_KEPT_IN_PLAY_MS if is_in_play else SEATS_KEPT_MS)


def _seat_bot(room: Room, pace: Pace) -> None:
    player = BOTS[pace]
    room.add_seat(SeatRecord(player.id, "bot", ready=True, pace=pace), player)


def _begin(room: Room, now: int, out: Changes, origin: Origin | None) -> None:
    if room.record.purpose.mode == "race":
        room.announce(now, out, origin)
    elif room.record.source == "daily":
        countdown.claim(room, out, origin)
    else:
        play.start(room, now, out, origin)
