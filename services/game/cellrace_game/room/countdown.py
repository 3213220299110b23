"""From the lobby to the deal: the countdown, the drawn deal, and claims of daily attempts."""

from cellrace_game.changes import Changes
from cellrace_game.room import endings, play
from cellrace_game.room.seat import Seat
from cellrace_game.room.state import Room
from cellrace_store.clock import day_of
from cellrace_store.schema.commands import Claimed, Drawn
from cellrace_store.schema.effects import Claim, DealDuel, Draw
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.updates import Elsewhere


def is_ready(room: Room, seat: Seat, now: int) -> bool:
    if seat.is_scripted:
        return True
    is_there = not seat.player.deleted and room.presence.is_connected(seat.player.id, now)
    return seat.record.ready and is_there


def begin_if_ready(room: Room, now: int, out: Changes) -> bool:
    record = room.record
    least = record.rules.seats if record.rules.start == "host" else 2
    if record.phase != "lobby" or len(room.seats) < least or record.awaited:
        return False
    if not all(is_ready(room, seat, now) for seat in room.seats):
        return False
    begin(room, now, out)
    return True


def begin(room: Room, now: int, out: Changes) -> None:
    record = room.record
    record.phase, record.starts_at = "countdown", now + room.countdown_ms
    if record.source == "daily":
        record.day = record.day or day_of(now)
    elif record.deal is None and record.duel is None:
        players = [seat.player.id for seat in room.people]
        out.effects.append(Draw(room.id, record.variant, record.rules.difficulty, players))


def can_be_called_off(room: Room) -> bool:
    record = room.record
    is_early = record.phase in ("lobby", "countdown") and not record.claiming
    return is_early and record.purpose.mode == "race" and record.duel is None


def call_off(room: Room) -> None:
    record = room.record
    record.phase, record.starts_at = "lobby", None
    if record.source == "drawn":
        record.deal = None
    # A ghost ties a race to its own day.
    if not any(seat.kind == "ghost" for seat in record.seats):
        record.day = None


def ends_at(room: Room) -> int | None:
    record = room.record
    is_drawing = record.deal is None and record.source != "daily" and record.duel is None
    return None if record.claiming or is_drawing else record.starts_at


def end(room: Room, now: int, out: Changes) -> None:
    record = room.record
    # Someone who has left since the countdown began loses only time, unless it is their attempt.
    is_missing = record.source == "daily" and not all(is_ready(room, s, now) for s in room.seats)
    if record.duel is not None:
        record.claiming = room.is_changed = True
        out.effects.append(DealDuel(room.id, record.duel))
    elif is_missing or any(seat.player.deleted for seat in room.people):
        call_off(room)
        room.announce(now, out)
    elif record.source == "daily":
        # On a ghost's own day, an attempt may no longer begin.
        claim(room, out, may_rank=day_of(now - room.countdown_ms) == record.day)
    else:
        play.start(room, now, out)


def drawn(room: Room, command: Drawn, now: int, out: Changes) -> None:
    record = room.record
    if record.phase == "countdown" and record.deal is None:
        record.deal, room.is_changed = command.deal, True
        record.starts_at = max(record.starts_at or now, now)


def claim(room: Room, out: Changes, origin: Origin | None = None, may_rank: bool = True) -> None:
    """Ask for the daily attempts. Nobody sees a card before they are settled."""
    record = room.record
    assert record.day is not None
    players = {seat.player.id: may_rank and seat.record.kind == "human" for seat in room.people}
    record.claiming = room.is_changed = True
    out.effects.append(Claim(room.id, record.day, players, origin))


def claimed(room: Room, command: Claimed, now: int, out: Changes) -> None:
    record = room.record
    if record.phase in ("playing", "ended"):
        out.answer(command.origin, room.id, room.snapshot(now))
        return
    record.claiming, room.is_changed = False, True
    for seat in room.people:
        verdict, attempt_room = command.verdicts[seat.player.id]
        if isinstance(record.purpose, EventGame):
            if verdict != "ranked" and seat.record.kind == "human":
                endings.abandon(room, "daily_deal", now, out)
                return
        elif verdict == "elsewhere" and record.purpose.mode == "solo":
            out.answer(command.origin, room.id, Elsewhere(attempt_room))
            return
        seat.record.ranked = verdict == "ranked"
        seat.record.barred = verdict == "elsewhere"
    record.deal = command.deal
    play.start(room, now, out, command.origin)
