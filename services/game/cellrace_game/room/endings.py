"""The end of a game and of a race: places, results, and the lists that they go into."""

from cellrace_game.changes import Changes
from cellrace_game.room import series
from cellrace_game.room.state import Room
from cellrace_protocol.bodies.games import GameSummary, Rival
from cellrace_protocol.shapes import Ending, Player
from cellrace_store.schema.effects import Index, Listing, ReportDuel, Send
from cellrace_store.schema.event_commands import GameResult
from cellrace_store.schema.purposes import EventGame, Practice
from cellrace_store.schema.results import Attempted, Raced


def end_game(room: Room, index: int, now: int, out: Changes) -> None:
    seat, day = room.seats[index], room.record.day
    own = seat.record
    own.script, own.advice, own.hinted = None, None, []
    if room.record.duel is not None:
        if not seat.is_scripted:
            script = list(zip(own.times, own.commands, strict=True))
            out.effects.append(ReportDuel(room.id, room.record.duel, seat.tally(), script))
    elif seat.has_won and own.place is None:
        own.place = sum(other.has_won for other in room.seats)
        series.carry(room, out)
    if own.ranked and day:
        played = (own.commands, seat.tally(), own.times)
        out.results.append(Attempted(room.id, now, index, own.player, day, *played))
    report_to_event(room, now, out)
    if not settle(room, now, out) and not seat.is_scripted:
        index_game(room, index, now, out)
    room.announce(now, out)


def settle(room: Room, now: int, out: Changes) -> bool:
    """End the room if nobody plays. Return whether this was what gave everyone their place."""
    record, is_running = room.record, any(seat.is_playing for seat in room.seats)
    if not is_running:
        record.phase = "ended"
    if record.duel is not None:
        return False
    # Until then a player can win, or undo, past anyone who has not won.
    is_certain = (
        not is_running or 0 < sum(seat.has_won for seat in room.seats) == len(room.seats) - 1
    )
    if is_certain and not record.is_decided:
        decide(room, now, out)
        return True
    if not is_running and record.decided_at is None:
        # A lone winner's place came with the win, and format 2 did not note when it decided.
        _note_decision(room, now, out)
    return False


def decide(room: Room, now: int, out: Changes) -> None:
    """Give everyone a place, with their games as they stand. Places are final."""
    record = room.record
    _note_decision(room, now, out)
    results = [(seat.has_won, seat.tally().home, seat.tally().score) for seat in room.seats]
    places = {}
    for seat, result in zip(room.seats, results, strict=True):
        seat.record.place = seat.record.place or 1 + sum(other > result for other in results)
        places[seat.player.id] = seat.record.place
    if record.is_rated:
        out.results.append(Raced(room.id, now, places))
    series.carry(room, out)
    for index, seat in enumerate(room.seats):
        if seat.has_ended and not seat.is_scripted and not seat.record.barred:
            index_game(room, index, now, out)


def _note_decision(room: Room, now: int, out: Changes) -> None:
    room.record.decided_at = now
    if room.record.rules.listed:
        out.effects.append(Listing(room.id, now, ended=True))


def abandon(room: Room, ending: Ending, now: int, out: Changes) -> None:
    """End an event's or a duel's room whose cards were never dealt."""
    room.record.phase, room.seats[0].record.ending = "ended", ending
    report_to_event(room, now, out)
    room.announce(now, out)


def report_to_event(room: Room, now: int, out: Changes) -> None:
    """Send the game's result as it stands, once."""
    record, purpose = room.record, room.record.purpose
    if isinstance(purpose, EventGame) and not purpose.is_reported:
        seat = room.seats[0]
        tally = seat.tally() if record.is_dealt else None
        time = max(0, now - (record.starts_at or now))
        result = GameResult(
            purpose.event, None, seat.player.id, room.id, purpose.round, tally, time
        )
        purpose.is_reported = room.is_changed = True
        out.effects.append(Send(room.id, [result]))


def index_game(room: Room, index: int, now: int, out: Changes) -> None:
    record, seat, purpose = room.record, room.seats[index], room.record.purpose
    assert record.starts_at is not None
    game = GameSummary(
        room.id,
        index,
        purpose.mode,
        record.variant,
        record.day,
        seat.record.ranked,
        record.starts_at,
        practice=isinstance(purpose, Practice),
        difficulty=record.rules.difficulty if record.source == "drawn" else None,
        event=purpose.event if isinstance(purpose, EventGame) else None,
        duel=record.duel,
    )
    if seat.has_ended:
        time = seat.record.times[-1]
        game.deal, game.tally = record.deal, seat.tally()
        game.ended_at = record.starts_at + time if purpose.is_timed else now
        game.time = time / 1000 if purpose.is_timed else None
        game.place = seat.record.place if purpose.mode == "race" else None
        others = [other.record for other in room.seats if other is not seat]
        game.rivals = [Rival(Player(each.player, ""), each.kind, each.place) for each in others]
    out.effects.append(Index(room.id, seat.player.id, game))
