"""An event's running round as far behind as its spectators' boards are."""

from weakref import WeakKeyDictionary

from cellrace_gateway.readers.events import EventCopy
from cellrace_store import topics

STEP_MS = 500

_delayed: WeakKeyDictionary[EventCopy, EventCopy] = WeakKeyDictionary()


def is_delayed(copy: EventCopy, player: str | None) -> bool:
    """Entrants see each other's progress live, as racers do."""
    state = copy.state
    has_delay = state.terms.delay > 0 and state.running_round is not None
    return has_delay and player not in state.entrants


def copy_for(copy: EventCopy, player: str | None, now: int) -> EventCopy:
    """The copy from which this viewer's standings are to be ranked. Spectators share one."""
    state = copy.state
    if not is_delayed(copy, player):
        return copy
    topics.recheck_in(1.0)
    if copy not in _delayed:
        _delayed[copy] = EventCopy(copy.id)
    past, moment = _delayed[copy], now // STEP_MS * STEP_MS - 1000 * state.terms.delay
    shown = (state.round, moment - state.round_starts_at)
    if past.shown_until != shown or past.length != copy.length:
        past.state, past.length, past.shown_until = state, copy.length, shown
        past.progress = copy.progress | {state.round: copy.progress_at(state.round, moment)}
        past.version += 1
        # The running round is ranked anew, and a negative version is never one of the live copy's.
        past.round_versions = copy.round_versions | {state.round: -past.version}
    return past
