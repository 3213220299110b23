"""A room that is one entrant's game in an event. Only the event starts it."""

from cellrace_game.changes import Changes
from cellrace_game.room import countdown, endings, play
from cellrace_game.room.state import Room
from cellrace_protocol.shapes import Player
from cellrace_store.clock import day_close
from cellrace_store.schema.effects import Send
from cellrace_store.schema.event_commands import DEALT_STAGES, GameResult, SetGame
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord, Rules, SeatRecord

OVERTAKING_MS = 30_000


def may_open(command: SetGame, now: int) -> bool:
    """Whether this command makes a room that has no log in Redis.

    A gateway has looked in the archive first. The event's own command has not, and may be a late
    repeat for a room that has gone there. It only needs to make one that it may have overtaken.
    """
    return command.origin is not None or now < command.starts_at + OVERTAKING_MS


def report_missing(command: SetGame, out: Changes) -> None:
    """The cards never went out, or else the event has had the true result before this one."""
    if command.stage in ("decide", "end", "cancel"):
        result = GameResult(
            command.event, None, command.player, command.room, command.round, None, 0
        )
        out.effects.append(Send(command.room, [result]))


def open_room(command: SetGame, player: Player, now: int) -> Room:
    purpose = EventGame(command.event, command.round, command.club)
    rules = Rules(time_limit=command.time_limit, hints=False, delay=command.delay)
    record = RoomRecord(purpose, command.variant, command.source, None, command.day, rules, now)
    record.phase, record.starts_at = "countdown", command.starts_at
    room = Room(command.room, record, now)
    room.add_seat(SeatRecord(player.id, "bot" if command.bot else "human", ready=True), player)
    record.v, room.is_changed = 1, True
    return room


def set_game(room: Room, command: SetGame, now: int, out: Changes) -> None:
    """Bring the room to the command's stage, unless it is there or past it."""
    record, purpose, stage = room.record, _purpose(room), command.stage
    if stage in DEALT_STAGES and record.created_at >= command.ends_at:
        # The event may have been told by now that there was no such room.
        stage = "cancel"
    if command.origin is not None:
        room.presence.see(command.player, now, command.origin)
    if record.phase == "countdown" and purpose.ends_at is None:
        if stage == "wait" and command.starts_at > (record.starts_at or 0):
            record.starts_at = command.starts_at
            room.announce(now, out)
        elif stage in DEALT_STAGES:
            record.starts_at, purpose.ends_at = command.starts_at, command.ends_at
            record.deal, room.is_changed = command.deal, True
    # A player who has the cards and is cut off may have moves to bring, whoever ends the round.
    is_cut_off = stage == "end" and not room.presence.is_connected(command.player, now)
    may_play_on = record.phase == "playing" and (stage == "decide" or is_cut_off)
    if stage != "cancel":
        deal_if_due(room, now, out)
    if stage in ("decide", "end", "cancel"):
        ends_at = purpose.ends_at or now
        end_round(room, min(now, ends_at), out, plays_on=may_play_on and now < ends_at)
    if command.origin is not None:
        out.answer(command.origin, room.id, room.snapshot(now))


def deal_if_due(room: Room, now: int, out: Changes) -> None:
    """Today's deal costs the attempt, so it waits until the player is connected."""
    record, purpose = room.record, _purpose(room)
    if record.phase != "countdown" or purpose.ends_at is None or record.claiming:
        return
    if record.day is None:
        play.start(room, now, out)
    elif now < purpose.ends_at and room.presence.is_connected(room.seats[0].player.id, now):
        countdown.claim(room, out, may_rank=now < day_close(record.day))


def round_ends_at(room: Room) -> int | None:
    purpose = _purpose(room)
    return None if purpose.is_reported else purpose.ends_at


def end_round(room: Room, now: int, out: Changes, plays_on: bool = False) -> None:
    """Report the game to its event. If it `plays_on`, it takes moves until its time limit."""
    record, seat = room.record, room.seats[0]
    if _purpose(room).is_reported:
        return
    if record.phase == "countdown" and not record.claiming:
        endings.abandon(room, "round_ended", now, out)
    elif seat.is_playing and record.day is None and not plays_on:
        seat.record.ending = "round_ended"
        play.move(room, 0, "resign", now, out)
    else:
        # A daily attempt can still be finished for the day's leaderboard.
        endings.report_to_event(room, now, out)
        if seat.is_playing:
            seat.record.counted = seat.tally()
            room.announce(now, out)


def _purpose(room: Room) -> EventGame:
    assert isinstance(room.record.purpose, EventGame)
    return room.record.purpose
