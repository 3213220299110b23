"""New rooms: those that players create, and rematches."""

from msgspec.structs import replace

from cellrace_game.absence import PATIENCE_MS
from cellrace_game.changes import Changes
from cellrace_game.room import countdown, lobby, play, series
from cellrace_game.room.state import Room
from cellrace_protocol.errors import RequestError
from cellrace_protocol.ids import is_load_test
from cellrace_protocol.shapes import Pace
from cellrace_store.schema.commands import Open, Rematch
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.room_log import RoomRecord, SeatRecord, line_of
from cellrace_store.schema.snapshots import BOTS
from cellrace_store.schema.updates import Elsewhere

# A ghost has no game on a new deal, so in a rematch a bot takes its seat.
GHOST_STAND_IN: Pace = "steady"
# How long a rematch keeps a seat for someone who is connected, and still playing the last round.
SEAT_KEPT_IN_PLAY_MS = 300_000


def open_room(command: Open, now: int, out: Changes, countdown_ms: int) -> Room:
    rules = command.rules
    if any(is_load_test(person.id) for person in command.players):
        rules = replace(rules, listed=False)
    terms = (command.variant, command.source, command.deal, command.day, rules)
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
    purpose = old.purpose.of_rematch(command.rated)
    if purpose is None:
        raise RequestError("bad_message", "a game of an event or a duel has no rematch")
    if command.had_a_seat:
        is_over = old.is_decided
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
        record.series_host = None if old.host is None else old.seats[old.host].player
        new = Room(command.new_room, record, now, room.countdown_ms)
        new.names = room.names | {seat.player.id: seat.player for seat in room.seats}
        _await_players(new, room, command.player.id, now)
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


def _await_players(new: Room, old: Room, asker: str, now: int) -> None:
    """Keep seats for the last round's players, but for those who have had their time to return."""
    attendance = old.presence.attendance
    new.record.awaited_until = now + PATIENCE_MS
    for seat in old.people:
        player, own = seat.player.id, seat.record
        if seat.player.deleted or player == asker:
            continue
        missed_at = attendance.missed_at(player, is_waited_for=bool(own.counted or own.away_until))
        if seat.is_playing and missed_at > now:
            own.holds_rematch, own.rematch_until = True, now + SEAT_KEPT_IN_PLAY_MS
            new.record.awaited_longer[player] = own.rematch_until
        elif seat.is_playing and (own.counted or 0 < missed_at <= now - PATIENCE_MS):
            continue
        new.record.awaited.append(player)


def _seat_bot(room: Room, pace: Pace) -> None:
    player = BOTS[pace]
    room.add_seat(SeatRecord(player.id, "bot", ready=True, pace=pace), player)


def _begin(room: Room, now: int, out: Changes, origin: Origin | None) -> None:
    if room.record.duel is not None:
        room.record.seats[0].ready = True
        countdown.begin(room, now, out)
    if room.record.purpose.mode == "race":
        room.announce(now, out, origin)
    elif room.record.source == "daily":
        countdown.claim(room, out, origin)
    else:
        play.start(room, now, out, origin)
