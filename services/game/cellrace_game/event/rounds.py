"""An event's course in time: its start, each pause and round, and its end."""

from cellrace_game.changes import Changes
from cellrace_game.event import waits
from cellrace_game.event.state import Event
from cellrace_protocol.limits import EVENT_DAYS
from cellrace_store.clock import DAY
from cellrace_store.schema import event_log as log
from cellrace_store.schema.event_commands import Stage

# A start that fell due in an outage comes this long after it, so that players can reconnect.
RESTART_MS = 3000
# Only a room whose log is damaged never sends its result.
RESULTS_AWAITED_MS = DAY


def next_deadline(event: Event, now: int) -> int | None:
    state, terms = event.state, event.state.terms
    if state.has_ended:
        return None
    if state.closed_at is not None:
        return state.closed_at + RESULTS_AWAITED_MS if any(state.unfinished.values()) else now
    if state.began_at is None:
        return terms.starts_at or state.created_at + EVENT_DAYS * DAY
    if terms.pace == "open":
        return terms.ends_at
    if state.is_pause:
        return state.round_starts_at
    return min(state.round_ends_at, waits.look(event, now)[0])


def advance(event: Event, now: int, resumed_at: int, out: Changes) -> None:
    """Fire, in order, all that fell due up to `now`. Nothing starts before `resumed_at`."""
    state = event.state
    while (at := next_deadline(event, now)) is not None and at <= now:
        if state.closed_at is not None:
            event.record(log.Ended(at))
        elif state.began_at is None:
            if state.terms.starts_at is None or (state.host is None and not state.entrants):
                close(event, at, out)
            else:
                begin(event, at, max(at, resumed_at))
        elif state.terms.pace == "open":
            close(event, at, out)
        elif not state.is_pause:
            stage: Stage = "end" if at == state.round_ends_at else "decide"
            end_round(event, at, max(at, resumed_at), out, stage)
        elif at < resumed_at:
            event.record(log.Planned(state.round, resumed_at + RESTART_MS))
            event.order_all("wait", state.round, out)
        else:
            event.record(log.Started())
            event.order_all("start", state.round, out)
    event.deadline = at
    if state.running_round is not None:
        waits.note(event, now)


def begin(event: Event, at: int, pause_from: int) -> None:
    event.record(log.Began(at))
    if event.state.terms.pace == "live":
        event.record(log.Planned(1, pause_from + 1000 * event.state.terms.pause))


def end_round(event: Event, at: int, pause_from: int, out: Changes, stage: Stage = "end") -> None:
    state = event.state
    if state.round == state.terms.rounds:
        close(event, at, out, stage)
    else:
        event.order_all(stage, state.round, out)
        event.record(log.Planned(state.round + 1, pause_from + 1000 * state.terms.pause))


def close(event: Event, at: int, out: Changes, stage: Stage = "end") -> None:
    state = event.state
    for round_ in state.unfinished:
        if not state.is_past(round_):
            event.order_all(stage if state.has_started(round_) else "cancel", round_, out)
    event.record(log.Closed(at))
    if state.began_at is None:
        event.record(log.Ended(at))
    event.relist(out)
