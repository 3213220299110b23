"""A race's lobby: taking and freeing seats, and getting ready."""

from cellrace_game.changes import Changes
from cellrace_game.room import countdown, waits
from cellrace_game.room.seat import Seat
from cellrace_game.room.state import Room
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store.schema.commands import Join, KeepSeat, Leave, Person, Ready, Remove, StartRace
from cellrace_store.schema.effects import Listing
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.purposes import MatchRematch, QuickMatch, Race, Solo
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
    if person.id == room.record.series_host:
        room.record.host_player = person.id
    _fill_role(room, now, out)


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
    if command.player in room.record.awaited:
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
    if not indexes and command.target not in record.awaited:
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
    record = room.record
    # Where anyone may start, a second player's press is as harmless as the host's second one.
    has_started_anyway = record.phase != "lobby" and record.previous is not None
    if index != record.host and not record.anyone_starts and not has_started_anyway:
        raise RequestError("not_host", "only the host may start the race")
    if record.phase != "lobby":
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
    record.awaited = []
    _fill_role(room, now, out)
    countdown.begin(room, now, out)
    room.announce(now, out, command.origin)


def keep_seat(room: Room, command: KeepSeat, now: int, out: Changes) -> None:
    record, player = room.record, command.player
    if player in record.awaited and command.until < record.awaits_until(player):
        record.awaited_longer[player] = command.until
        room.announce(now, out)


def sweep_at(room: Room) -> int | None:
    """When the lobby next has a seat to free or a role to fill, besides what `waits` knows of."""
    record = room.record
    if record.purpose.mode == "solo":
        return None
    moments = [_given_up_at(room, player) for player in record.awaited]
    moments += [at for seat in room.people if (at := _freed_at(room, seat)) is not None]
    if (at := _role_due_at(room)) is not None:
        moments.append(at)
    return min(moments, default=None)


def sweep(room: Room, now: int, out: Changes) -> None:
    record = room.record
    awaited = [player for player in record.awaited if _given_up_at(room, player) > now]
    gone = [
        index
        for index, seat in enumerate(room.seats)
        if waits.has_run_out(seat.record, now) or _is_due(_freed_at(room, seat), now)
    ]
    if gone or awaited != record.awaited or _is_due(_role_due_at(room), now):
        if isinstance(record.purpose, QuickMatch):
            record.purpose = QuickMatch([])
        record.awaited = awaited
        _free(room, gone, now, out)


def _is_due(at: int | None, now: int) -> bool:
    return at is not None and at <= now


def _freed_at(room: Room, seat: Seat) -> int | None:
    """When a seat is freed even if its player is connected."""
    record = room.record
    if seat.player.deleted and not seat.is_scripted:
        return room.named_at
    if not isinstance(record.purpose, QuickMatch):
        return None
    return record.ready_by or record.created_at + QuickMatch.lobby_ms


def _given_up_at(room: Room, awaited: str) -> int:
    return room.named_at if room.names[awaited].deleted else room.record.awaits_until(awaited)


def _role_due_at(room: Room) -> int | None:
    """When a lobby that has people but no host is to get one."""
    record = room.record
    if not room.people or record.host is not None:
        return None
    if record.purpose.has_host:
        return record.awaited_until if record.series_host in record.awaited else 0
    is_alone = len(room.seats) == 1 and not record.awaited
    return 0 if type(record.purpose) is MatchRematch and is_alone else None


def _fill_role(room: Room, now: int, out: Changes) -> None:
    """Pass the host's role to someone who is here, unless its owner has it or may still come.

    A quick match's rematch whose rival is not coming becomes an ordinary race, open to all.
    """
    record = room.record
    if record.host is not None:
        record.host_player = record.seats[record.host].player
    elif _is_due(_role_due_at(room), now):
        heir = min(
            room.people, key=lambda seat: not room.presence.is_connected(seat.player.id, now)
        )
        record.host_player = heir.player.id
        if not record.purpose.has_host:
            record.purpose, record.series_host = Race(), heir.player.id
            if record.rules.listed:
                out.effects.append(Listing(room.id, now, ended=False))


def _free(
    room: Room, indexes: list[int], now: int, out: Changes, origin: Origin | None = None
) -> None:
    for index in reversed(indexes):
        room.presence.forget(room.seats[index].player.id)
        room.free_seat(index)
    if not room.people and room.record.rules.listed:
        out.effects.append(Listing(room.id, now, ended=None))
    _fill_role(room, now, out)
    countdown.begin_if_ready(room, now, out)
    room.announce(now, out, origin)
