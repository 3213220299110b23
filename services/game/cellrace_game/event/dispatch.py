"""Hands a command to the part of an event that deals with it."""

from collections.abc import Callable
from typing import Any

from cellrace_game.changes import Changes
from cellrace_game.event import entrants, hosting, rounds
from cellrace_game.event.state import Event
from cellrace_protocol.errors import RequestError
from cellrace_store.schema import commands
from cellrace_store.schema.event_commands import (
    Begin,
    Edit,
    EndEvent,
    EndRound,
    Enter,
    Expel,
    Found,
    GameResult,
    HostCommand,
    NextGame,
    Peek,
    Progressed,
    Quit,
)
from cellrace_store.schema.updates import Failed, Logged, Noted, Reply


def handle(
    event: Event, command: commands.Command, now: int, resumed_at: int, out: Changes
) -> None:
    """Apply a command that was sent at `now`, after all that fell due before it.

    `resumed_at` is when the last outage ended. A handler that raises has changed nothing.
    """
    stored = len(event.new_entries)
    if event.deadline is not None and event.deadline <= now:
        rounds.advance(event, now, resumed_at, out)
    reply: Reply
    try:
        if isinstance(command, HostCommand) and not _may_steer(event, command):
            raise RequestError("not_host", "only the host may do that")
        reply = _HANDLERS[type(command)](event, command, now, out) or Noted()
    except RequestError as error:
        reply = Failed(error.code, error.message)
    rounds.advance(event, now, resumed_at, out)
    out.answer(command.origin, event.id, reply)
    if event.new_entries and not stored:
        out.broadcast(event.id, Logged(event.id))


def _may_steer(event: Event, command: HostCommand) -> bool:
    return command.is_admin or command.player == event.state.host


def _nothing(event: Event, command: commands.Command, now: int, out: Changes) -> None:
    """`handle` has brought the event up to date already."""


_HANDLERS: dict[type, Callable[[Event, Any, int, Changes], Reply | None]] = {
    Enter: entrants.enter,
    Quit: entrants.withdraw,
    Peek: entrants.peek,
    NextGame: entrants.next_game,
    GameResult: entrants.take_result,
    Progressed: entrants.take_progress,
    commands.Look: entrants.all_progress,
    Edit: hosting.edit,
    Begin: hosting.begin,
    Expel: hosting.expel,
    EndRound: hosting.end_round,
    EndEvent: hosting.end,
    Found: _nothing,
    commands.Tick: _nothing,
}
