"""A race's lobby: taking and freeing seats, and getting ready."""

from cellrace_game.changes import Changes
from cellrace_game.room import countdown
from cellrace_game.room.state import Room
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store.schema.commands import Join, Leave, Person, Ready, Remove, StartRace
from cellrace_store.schema.effects import Listing
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.purposes import QuickMatch, Solo
from cellrace_store.schema.room_log import SeatRecord
from cellrace_store.schema.snapshots import already_started_error

REMOVED_PLAYERS = 200


def seat(room: Room, person: Person, now: int, out: Changes, origin: Origin | None = None) -> None:
    if not room.people and room.record.rules.listed and room.record.purpose.has_host:
        out.effects.append(Listing(room.id, now, ended=False))
    record = SeatRecord(person.id, "bot" if person.bot else "human")
    room.add_seat(record, Player(person.id, person.name))
    room.stop_awaiting(person.id)
    room.presence.see(person.id, now, origin)


def join(room: Room, command: Join, now: int, out: Changes) -> None:
    person = command.player
    index = room.find_seat(person.id)
    if index is None:
        # A snapshot with boards is too dear to make for a refusal.
        if room.record.phase != "lobby":
            raise already_started_error()
        if refusal := room.snapshot(now).seat_refusal(person.id):
            raise refusal
        seat(room, person, now, out, command.origin)
    else:
        room.presence.see(person.id, now, command.origin)
        is_renamed = room.seats[index].player != Player(person.id, person.name)
        room.seats[index].player = Player(person.id, person.name)
        if room.record.claiming and isinstance(room.record.purpose, Solo):
            # A solo game has no lobby to wait in, so the answer comes with the cards.
            countdown.claim(room, out, command.origin)
            return
        if not countdown.begin_if_ready(room, now, out) and not is_renamed:
            out.answer(command.origin, room.id, room.snapshot(now))
            return
    room.announce(now, out, command.origin)


def leave(room: Room, command: Leave, now: int, out: Changes) -> None:
    if room.record.phase != "lobby" or room.record.purpose.mode != "race":
        return
    index = room.find_seat(command.player)
    if command.player in room.awaited:
        room.stop_awaiting(command.player)
        _free(room, [], now, out)
    elif index is not None and not room.presence.is_connected(command.player, now, command.gateway):
        _free(room, [index], now, out)


def remove(room: Room, command: Remove, now: int, out: Changes) -> None:
    record = room.record
    if room.seat_of(command.player) != record.host:
        raise RequestError("not_host", "only the host may remove a player")
    if record.phase != "lobby":
        raise RequestError("already_started", "nobody is removed once the countdown has started")
    if command.target == command.player:
        raise RequestError("bad_message", "to give up your own seat, send `leave`")
    indexes = [i for i, other in enumerate(room.seats) if other.player.id == command.target]
    if not indexes and command.target not in room.awaited:
        raise RequestError("not_seated", "that player has no seat in this room")
    record.removed = [*record.removed, command.target][-REMOVED_PLAYERS:]
    room.stop_awaiting(command.target)
    _free(room, indexes, now, out, command.origin)


def ready(room: Room, command: Ready, now: int, out: Changes) -> None:
    record, own = room.record, room.seats[room.seat_of(command.player)].record
    room.presence.see(command.player, now, command.origin)
    is_changed = own.ready != command.ready
    if not command.ready and not countdown.can_be_called_off(room):
        raise RequestError("already_started", "the cards are being dealt")
    own.ready = command.ready
    if not command.ready and record.phase == "countdown":
        countdown.call_off(room)
    if countdown.begin_if_ready(room, now, out) or is_changed:
        room.announce(now, out, command.origin)
    else:
        out.answer(command.origin, room.id, room.snapshot(now))


def start(room: Room, command: StartRace, now: int, out: Changes) -> None:
    own = room.seats[index := room.seat_of(command.player)]
    if index != room.record.host:
        raise RequestError("not_host", "only the host may start the race")
    if room.record.phase != "lobby":
        out.answer(command.origin, room.id, room.snapshot(now))
        return
    room.presence.see(command.player, now, command.origin)
    others = [(i, seat) for i, seat in enumerate(room.seats) if seat is not own]
    unready = [i for i, seat in others if not countdown.is_ready(room, seat, now)]
    if len(unready) == len(others):
        raise RequestError("not_ready", "nobody else is ready to race")
    own.record.ready = True
    for index in reversed(unready):
        room.free_seat(index)
    room.await_players([])
    countdown.begin(room, now, out)
    room.announce(now, out, command.origin)


def sweep_at(room: Room) -> int | None:
    """When the lobby next has a seat to free."""
    if room.record.purpose.mode == "solo":
        return None
    moments = [_gone_at(room, i) for i, seat in enumerate(room.seats) if not seat.is_scripted]
    return min([*moments, *(_given_up_at(room, p) for p in room.awaited.values())], default=None)


def sweep(room: Room, now: int, out: Changes) -> None:
    purpose = room.record.purpose
    awaited = [player for player in room.awaited.values() if _given_up_at(room, player) > now]
    gone = [
        index
        for index, seat in enumerate(room.seats)
        if not seat.is_scripted and _gone_at(room, index) <= now
    ]
    if gone or len(awaited) < len(room.awaited):
        if isinstance(purpose, QuickMatch):
            room.record.purpose = QuickMatch([])
        room.await_players(awaited)
        _free(room, gone, now, out)


def _gone_at(room: Room, index: int) -> int:
    record, player = room.record, room.seats[index].player
    if player.deleted:
        return room.named_at
    if record.purpose.lobby_ms is not None:
        return record.created_at + record.purpose.lobby_ms
    return room.presence.gone_at(player.id, is_host=index == record.host)


def _given_up_at(room: Room, awaited: Player) -> int:
    return room.named_at if awaited.deleted else room.record.awaited_until or 0


def _free(
    room: Room, indexes: list[int], now: int, out: Changes, origin: Origin | None = None
) -> None:
    for index in reversed(indexes):
        room.presence.forget(room.seats[index].player.id)
        room.free_seat(index)
    if not room.people and room.record.rules.listed:
        out.effects.append(Listing(room.id, now, ended=None))
    countdown.begin_if_ready(room, now, out)
    room.announce(now, out, origin)
