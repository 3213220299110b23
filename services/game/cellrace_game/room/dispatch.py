"""Hands a command to the part of a room that deals with it."""

from collections.abc import Callable
from typing import Any

from cellrace_game.changes import Changes
from cellrace_game.room import (
    countdown,
    duel_games,
    event_games,
    hints,
    lobby,
    opening,
    play,
    series,
    timing,
)
from cellrace_game.room.state import Room
from cellrace_protocol.errors import RequestError
from cellrace_store.schema import commands
from cellrace_store.schema.event_commands import SetGame
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.updates import Failed, Present, Reacted, Version


def handle(room: Room, command: commands.Command, now: int, out: Changes) -> Room | None:
    """Apply a command that was sent at `now`, after all that fell due before it.

    Return the room that it has made, if any. A handler that raises has changed nothing.
    """
    made = None
    if room.deadline is not None and room.deadline <= now:
        timing.advance(room, now, out)
    try:
        made = _HANDLERS[type(command)](room, command, now, out)
    except RequestError as error:
        out.answer(command.origin, room.id, Failed(error.code, error.message))
    # Moves must be cheap, and one can change a wait only by stopping a clock that is running.
    may_have_news = type(command) is not commands.Play or room.is_timing_absence
    if may_have_news and room.update_waits(now, out):
        room.announce(now, out)
    if room.is_changed:
        timing.finish_scripts(room, now, out)
        room.deadline = timing.next_deadline(room)
    elif may_have_news:
        timing.bring_deadline_forward(room)
    return made


def _look(room: Room, command: commands.Look, now: int, out: Changes) -> None:
    out.answer(command.origin, room.id, room.snapshot(now, command.full))


def _join(room: Room, command: commands.Join, now: int, out: Changes) -> None:
    lobby.join(room, command, now, out)
    _greet(room, now, out)


def _react(room: Room, command: commands.React, now: int, out: Changes) -> None:
    reacted = Reacted(room.id, room.seat_of(command.player), command.reaction, command.origin)
    out.answer(command.origin, room.id, reacted)
    out.broadcast(room.id, reacted)


def _report(room: Room, command: commands.Report, now: int, out: Changes) -> None:
    if room.presence.take(command, now):
        out.broadcast(room.id, Present(room.id, room.presence.players, room.presence.watchers))
    if command.v < room.record.v:
        out.tell(command.gateway, room.id, Version(room.id, room.record.v))
    _greet(room, now, out)


def _greet(room: Room, now: int, out: Changes) -> None:
    """Go on with what waited for a player to be connected."""
    if isinstance(room.record.purpose, EventGame):
        event_games.deal_if_due(room, now, out)
    elif countdown.begin_if_ready(room, now, out):
        room.announce(now, out)


def _refresh(room: Room, command: commands.Refresh, now: int, out: Changes) -> None:
    player = command.player
    seats = [seat for seat in room.seats if seat.player.id == player.id and seat.player != player]
    for seat in seats:
        seat.player = player
    if is_named := room.names.get(player.id, player) != player:
        room.names[player.id] = player
    if seats or is_named:
        room.named_at = now
        room.announce(now, out)


def _scripted(room: Room, command: commands.Scripted, now: int, out: Changes) -> None:
    seat = room.seats[command.seat]
    if seat.is_playing:
        seat.record.script, room.is_changed = command.script, True


def _tick(room: Room, command: commands.Tick, now: int, out: Changes) -> None:
    """`handle` has brought the room up to date already."""


_HANDLERS: dict[type, Callable[[Room, Any, int, Changes], Room | None]] = {
    commands.Play: play.play,
    commands.Open: opening.open_again,
    commands.Rematch: opening.rematch,
    SetGame: event_games.set_game,
    commands.Join: _join,
    commands.KeepSeat: lobby.keep_seat,
    commands.Leave: lobby.leave,
    commands.Ready: lobby.ready,
    commands.StartRace: lobby.start,
    commands.Remove: lobby.remove,
    commands.Drawn: countdown.drawn,
    commands.Claimed: countdown.claimed,
    commands.DuelDealt: duel_games.dealt,
    commands.DuelDecided: duel_games.decided,
    commands.AskHint: hints.ask,
    commands.Advised: hints.advised,
    commands.Credit: series.credit,
    commands.Look: _look,
    commands.React: _react,
    commands.Refresh: _refresh,
    commands.Report: _report,
    commands.Scripted: _scripted,
    commands.Tick: _tick,
}
