"""Before the deal: taking and freeing seats, the countdown, and claims of daily attempts."""

from cellrace_game.room import play
from cellrace_game.room.changes import Denied, Output
from cellrace_game.room.state import Room
from cellrace_protocol.shapes import Player
from cellrace_store.clock import day_of
from cellrace_store.schema.commands import Claimed, Join, Leave, Origin, Person, Ready, Remove
from cellrace_store.schema.effects import Claim, Listing
from cellrace_store.schema.room_log import SeatRecord
from cellrace_store.schema.updates import Elsewhere

COUNTDOWN_MS = 3000
MATCH_LOBBY_MS = 30_000
REMOVED_PLAYERS = 200


def seat(room: Room, person: Person, now: int, out: Output) -> None:
    if not room.people and room.record.rules.listed and room.record.invited is None:
        out.effects.append(Listing(room.id, now, ended=False))
    record = SeatRecord(person.id, "bot" if person.bot else "human")
    room.add_seat(record, Player(person.id, person.name))
    room.presence.see(person.id, now)


def join(room: Room, command: Join, now: int, out: Output) -> None:
    record, person = room.record, command.player
    index = room.find_seat(person.id)
    if index is not None:
        room.presence.see(person.id, now)
        if room.seats[index].player.name == person.name:
            out.answer(command.origin, room.id, room.snapshot(now))
            return
        room.seats[index].player = Player(person.id, person.name)
    elif record.phase != "lobby":
        raise Denied("already_started", "this room has started: you can watch it")
    elif person.id in record.removed:
        raise Denied("removed", "the host has removed you from this room")
    elif len(room.seats) >= record.rules.seats:
        raise Denied("room_full", "every seat is taken")
    elif record.invited is not None and person.id not in record.invited:
        raise Denied("room_full", "the seats were kept for a quick match")
    else:
        seat(room, person, now, out)
    room.announce(now, out, command.origin)


def leave(room: Room, command: Leave, now: int, out: Output) -> None:
    index = room.find_seat(command.player)
    if index is not None and room.record.phase == "lobby" and room.record.mode == "race":
        _free(room, [index], now, out)


def remove(room: Room, command: Remove, now: int, out: Output) -> None:
    record = room.record
    if room.seat_of(command.player) != room.host:
        raise Denied("not_host", "only the host may remove a player")
    if record.phase != "lobby":
        raise Denied("already_started", "nobody is removed once the countdown has started")
    if command.target == command.player:
        raise Denied("bad_message", "to give up your own seat, send `leave`")
    indexes = [i for i, other in enumerate(room.seats) if other.player.id == command.target]
    if not indexes:
        raise Denied("not_seated", "that player has no seat in this room")
    record.removed = [*record.removed, command.target][-REMOVED_PLAYERS:]
    _free(room, indexes, now, out, command.origin)


def ready(room: Room, command: Ready, now: int, out: Output) -> None:
    own = room.seats[room.seat_of(command.player)].record
    if own.ready:
        out.answer(command.origin, room.id, room.snapshot(now))
        return
    own.ready = True
    room.presence.see(command.player, now)
    _count_down_if_ready(room, now)
    room.announce(now, out, command.origin)


def sweep_at(room: Room) -> int | None:
    """When the lobby next has a seat to free."""
    if room.record.mode == "solo":
        return None
    return min((_gone_at(room, seat.player.id) for seat in room.people), default=None)


def sweep(room: Room, now: int, out: Output) -> None:
    gone = [
        index
        for index, seat in enumerate(room.seats)
        if not seat.is_scripted and _gone_at(room, seat.player.id) <= now
    ]
    if gone:
        if room.record.matched:
            room.record.invited = []
        _free(room, gone, now, out)


def end_countdown(room: Room, now: int, out: Output) -> None:
    if room.record.source == "daily":
        claim(room, out)
    else:
        play.start(room, now, out)


def claim(room: Room, out: Output, origin: Origin | None = None) -> None:
    """Ask for the daily attempts. Nobody sees a card before they are settled."""
    record = room.record
    assert record.day is not None
    # A ghost ties a race to its own day, on which an attempt may no longer begin.
    is_today = record.starts_at is None or day_of(record.starts_at - COUNTDOWN_MS) == record.day
    players = {seat.player.id: is_today and seat.record.kind == "human" for seat in room.people}
    record.claiming = room.must_rewrite = True
    out.effects.append(Claim(room.id, record.day, players, origin))


def claimed(room: Room, command: Claimed, now: int, out: Output) -> None:
    record = room.record
    if room.has_started:
        out.answer(command.origin, room.id, room.snapshot(now))
        return
    record.claiming, room.must_rewrite = False, True
    for seat in room.people:
        verdict, attempt_room = command.verdicts[seat.player.id]
        if verdict == "elsewhere" and record.mode == "solo":
            out.answer(command.origin, room.id, Elsewhere(attempt_room))
            return
        seat.record.ranked = verdict == "ranked"
        seat.record.barred = verdict == "elsewhere"
    record.deal = command.deal
    play.start(room, now, out, command.origin)


def _gone_at(room: Room, player: str) -> int:
    if room.record.matched:
        return room.record.created_at + MATCH_LOBBY_MS
    return room.presence.gone_at(player)


def _free(
    room: Room, indexes: list[int], now: int, out: Output, origin: Origin | None = None
) -> None:
    for index in reversed(indexes):
        room.presence.forget(room.seats[index].player.id)
        room.free_seat(index)
    if not room.people and room.record.rules.listed:
        out.effects.append(Listing(room.id, now, ended=None))
    _count_down_if_ready(room, now)
    room.announce(now, out, origin)


def _count_down_if_ready(room: Room, now: int) -> None:
    record = room.record
    if len(record.seats) >= 2 and all(seat.ready for seat in record.seats):
        record.phase, record.starts_at = "countdown", now + COUNTDOWN_MS
        if record.source == "daily":
            record.day = record.day or day_of(now)
