"""Whom a live round is waiting for, and until when, by the rule in `cellrace_game.absence`."""

from cellrace_game.absence import PATIENCE_MS
from cellrace_game.event.state import Event
from cellrace_store.schema import event_log as log
from cellrace_store.schema.event_state import Game

NAMED_PLAYERS = 10


def look(event: Event, now: int) -> tuple[int, bool]:
    """When to look at the running round again, and whether it is then decided without the absent.

    Nobody waits for a player who never moved, but one who is connected has a minute to begin.
    """
    state, attendance = event.state, event.attendance
    if state.round not in state.rounds_with_a_result:
        return state.round_ends_at, False
    stored, games = _stored(event), state.unfinished[state.round]
    ends_at = event.last_ended_at
    # One player who is here keeps the round going, so a crowd is seldom read to its end.
    for player, game in games.items():
        missed_at = attendance.missed_at(player, stored is not None)
        if game.is_unmoved:
            began_at = max(state.round_starts_at, game.dealt_at)
            missed_at = min(missed_at, began_at + PATIENCE_MS)
            ends_at = max(ends_at, missed_at)
        if missed_at > now:
            return missed_at, False
    if absent := _awaited(games):
        until = attendance.wait_ends_at(absent, now, stored, event.last_ended_at)
        ends_at = max(ends_at, until or 0)
    else:
        ends_at = min(ends_at, now)
    return ends_at, True


def note(event: Event, now: int) -> None:
    """Log that the absent players' time has begun to run, or has stopped."""
    state, (at, is_running) = event.state, look(event, now)
    until = at if is_running else None
    if until == _stored(event):
        return
    absent = _awaited(state.unfinished[state.round]) if until else []
    event.record(log.Waited(until, absent[:NAMED_PLAYERS], len(absent)))


def _stored(event: Event) -> int | None:
    return event.state.waited.until if event.state.waited else None


def _awaited(games: dict[str, Game]) -> list[str]:
    return [player for player, game in games.items() if not game.is_unmoved]
