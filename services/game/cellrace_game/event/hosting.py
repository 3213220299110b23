"""What a host does: founding an event, and steering it."""

from cellrace_game.changes import Changes
from cellrace_game.event import entrants, rounds
from cellrace_game.event.state import Event
from cellrace_protocol.errors import RequestError
from cellrace_store.schema import event_log as log
from cellrace_store.schema.effects import NoteEntry
from cellrace_store.schema.event_commands import Begin, Edit, EndEvent, EndRound, Expel, Found
from cellrace_store.schema.event_state import EventState


def found(command: Found, now: int, out: Changes) -> Event:
    founded = log.Founded(now, command.host, command.terms)
    event = Event(command.room, EventState(founded), now)
    event.new_entries.append(founded)
    event.relist(out)
    if command.host is not None:
        out.effects.append(NoteEntry(event.id, command.host, now))
    _begin_if_open(event, now)
    if game := command.recorded:
        event.record(log.Entered(game.player, game.bot))
        event.record(log.Dealt(game.player, 1, game.room, now, game.seat))
        event.record(log.Finished(game.player, 1, game.tally, game.time))
    return event


def edit(event: Event, command: Edit, now: int, out: Changes) -> None:
    _check_waiting(event)
    entrants.check_log_has_room(event)
    event.record(log.Edited(command.terms))
    event.relist(out)
    _begin_if_open(event, now)


def begin(event: Event, command: Begin, now: int, out: Changes) -> None:
    entrants.check_not_over(event)
    if event.state.began_at is None:
        rounds.begin(event, now, now)


def expel(event: Event, command: Expel, now: int, out: Changes) -> None:
    if command.target in event.state.removed:
        return
    entrants.check_not_over(event)
    if command.target not in event.state.entrants:
        raise RequestError("not_found", "that player has not entered this event")
    entrants.drop(event, command.target, now, out, removed=True)


def end_round(event: Event, command: EndRound, now: int, out: Changes) -> None:
    """The command names its round, so that a second press does not end the next one."""
    if event.state.running_round == command.round:
        rounds.end_round(event, now, now, out)
    elif not event.state.is_past(command.round):
        raise RequestError("not_started", "that round is not running")


def end(event: Event, command: EndEvent, now: int, out: Changes) -> None:
    if command.only_if_waiting and event.state.began_at is not None:
        raise RequestError("already_started", "the event has started: end it instead")
    if event.state.closed_at is None:
        rounds.close(event, now, out)


def _begin_if_open(event: Event, now: int) -> None:
    if event.state.terms.pace == "open" and event.state.terms.starts_at is None:
        rounds.begin(event, now, now)


def _check_waiting(event: Event) -> None:
    entrants.check_not_over(event)
    if event.state.began_at is not None:
        raise RequestError("already_started", "the event has started")
