"""Hands a command to the part of a room that deals with it."""

from collections.abc import Callable
from typing import Any

from cellrace_game.room import hints, lobby, opening, play, series, timing
from cellrace_game.room.changes import Denied, Output
from cellrace_game.room.state import Room
from cellrace_store.schema import commands
from cellrace_store.schema.updates import Failed, Present, Reacted, Version


def handle(room: Room, command: commands.Command, now: int, out: Output) -> None:
    """Apply a command that was sent at `now`, after all that fell due before it."""
    if room.deadline is not None and room.deadline <= now:
        timing.advance(room, now, out)
    try:
        _HANDLERS[type(command)](room, command, now, out)
    except Denied as denial:
        out.answer(command.origin, room.id, Failed(denial.code, denial.message))
    if room.must_rewrite:
        room.deadline = timing.next_deadline(room)


def _look(room: Room, command: commands.Look, now: int, out: Output) -> None:
    out.answer(command.origin, room.id, room.snapshot(now, command.full))


def _react(room: Room, command: commands.React, now: int, out: Output) -> None:
    reacted = Reacted(room.id, room.seat_of(command.player), command.reaction, command.origin)
    out.answer(command.origin, room.id, reacted)
    out.broadcast(room.id, reacted)


def _report(room: Room, command: commands.Report, now: int, out: Output) -> None:
    if room.presence.take(command, now):
        out.broadcast(room.id, Present(room.id, room.presence.players, room.presence.watchers))
    if command.v < room.record.v:
        out.tell(command.gateway, room.id, Version(room.id, room.record.v))


def _scripted(room: Room, command: commands.Scripted, now: int, out: Output) -> None:
    seat = room.seats[command.seat]
    if seat.is_playing:
        seat.record.script, room.must_rewrite = command.script, True


def _tick(room: Room, command: commands.Tick, now: int, out: Output) -> None:
    """`handle` has brought the room up to date already."""


_HANDLERS: dict[type, Callable[[Room, Any, int, Output], None]] = {
    commands.Play: play.play,
    commands.Create: opening.create_again,
    commands.Rematch: opening.rematch,
    commands.Join: lobby.join,
    commands.Leave: lobby.leave,
    commands.Ready: lobby.ready,
    commands.Remove: lobby.remove,
    commands.Claimed: lobby.claimed,
    commands.AskHint: hints.ask,
    commands.Advised: hints.advised,
    commands.Credit: series.credit,
    commands.Look: _look,
    commands.React: _react,
    commands.Report: _report,
    commands.Scripted: _scripted,
    commands.Tick: _tick,
}
