"""From the deal to the podium: moves, the end of a game, places."""

import sys

from cellrace_engine import Game, Refusal
from cellrace_game.room import series
from cellrace_game.room.changes import Denied, Output
from cellrace_game.room.state import Room
from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.limits import COMMANDS_IN_GAME
from cellrace_store.schema.commands import Origin, Play
from cellrace_store.schema.effects import Index, Listing, Script
from cellrace_store.schema.results import Attempted, Raced
from cellrace_store.schema.room_log import encode_move
from cellrace_store.schema.updates import Moved


def start(room: Room, now: int, out: Output, origin: Origin | None = None) -> None:
    """Deal the cards. A seat that has commands already (practice) is brought up to them."""
    record = room.record
    assert record.deal is not None
    record.phase = "playing"
    record.starts_at = record.starts_at or now
    for index, seat in enumerate(room.seats):
        if seat.record.barred:
            seat.record.commands.append("resign")
            seat.record.times.append(0)
        seat.game = Game(record.deal, record.variant)
        for command in seat.record.commands:
            seat.game.play(command)
        seat.record.ready = True
        if seat.record.pace:
            out.effects.append(
                Script(room.id, index, record.variant, record.deal, seat.record.pace)
            )
        elif not seat.is_scripted and not seat.record.barred:
            _index(room, index, now, out)
    if record.rules.listed:
        out.effects.append(Listing(room.id, now, ended=False))
    _end_race_if_over(room, now, out)
    room.announce(now, out, origin)


def play(room: Room, command: Play, now: int, out: Output) -> None:
    index = room.seat_of(command.player)
    seat = room.seats[index]
    if seat.game is None:
        raise Denied("not_started", "the cards are not dealt yet")
    stored = seat.record.commands
    if command.seq != len(stored) + 1:
        if command.seq <= len(stored) and stored[command.seq - 1] == command.move:
            raise Denied("duplicate", f"command {command.seq} is already stored")
        raise Denied("out_of_order", f"the next command of this seat is number {len(stored) + 1}")
    if len(stored) >= COMMANDS_IN_GAME and command.move != "resign" and seat.is_playing:
        raise Denied("too_long", f"a game has at most {COMMANDS_IN_GAME} commands, and `resign`")
    try:
        move(room, index, command.move, now, out, command.origin, command.echo)
    except Refusal as refusal:
        raise Denied(refusal.code, refusal.message) from None


def move(
    room: Room,
    index: int,
    command: str,
    now: int,
    out: Output,
    origin: Origin | None = None,
    echo: bool = False,
) -> None:
    record, seat = room.record, room.seats[index]
    assert seat.game is not None
    assert record.starts_at is not None
    steps = seat.game.play(command)
    time = max(0, now - record.starts_at)
    seat.record.commands.append(sys.intern(command))
    seat.record.times.append(time)
    record.v += 1
    room.unstored_moves += encode_move(index, command, time)

    moved = Moved(room.id, record.v, index, seat.seq, command, steps, seat.tally(), origin)
    out.broadcast(room.id, moved)
    if echo:
        out.answer(origin, room.id, moved)
    if seat.game.status != "playing":
        _end_game(room, index, now, out)


def _end_game(room: Room, index: int, now: int, out: Output) -> None:
    seat, day = room.seats[index], room.record.day
    seat.record.script = seat.record.advice = None
    if seat.has_won:
        seat.record.place = sum(other.has_won for other in room.seats)
        series.carry(room, out)
    if seat.record.ranked and day:
        commands = seat.record.commands
        out.add_result(Attempted(room.id, now, index, seat.player.id, day, commands, seat.tally()))
    if not seat.is_scripted:
        _index(room, index, now, out)
    _end_race_if_over(room, now, out)
    room.announce(now, out)


def _end_race_if_over(room: Room, now: int, out: Output) -> None:
    if any(seat.is_playing for seat in room.seats):
        return
    room.record.phase = "ended"
    results = [(seat.has_won, seat.tally().home, seat.tally().score) for seat in room.seats]
    places = {}
    for seat, result in zip(room.seats, results, strict=True):
        seat.record.place = seat.record.place or 1 + sum(other > result for other in results)
        places[seat.player.id] = seat.record.place
    if room.is_rated:
        out.add_result(Raced(room.id, now, places))
    if room.record.rules.listed:
        out.effects.append(Listing(room.id, now, ended=True))


def _index(room: Room, index: int, now: int, out: Output) -> None:
    record, seat = room.record, room.seats[index]
    assert record.starts_at is not None
    game = GameSummary(
        room.id,
        index,
        record.mode,
        record.variant,
        record.day,
        seat.record.ranked,
        record.starts_at,
    )
    if not seat.is_playing:
        game.ended_at, game.deal, game.tally = now, record.deal, seat.tally()
    out.effects.append(Index(room.id, seat.player.id, game, counted=not record.practice))
