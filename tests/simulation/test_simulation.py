"""The simulations find nothing wrong with the rules, and do find faults that are put into them."""

import pytest

from cellrace_game.absence import Attendance
from cellrace_game.event import entrants
from cellrace_game.partition import cache
from cellrace_game.room import event_games, lobby, waits
from cellrace_gateway.access import visibility
from cellrace_store.schema.duels import DuelRecord
from tests.simulation.duels import Duels
from tests.simulation.events import Events
from tests.simulation.races import Races
from tests.simulation.running import SIMULATIONS, simulate
from tests.simulation.site import Violation


@pytest.mark.parametrize("simulation", SIMULATIONS)
def test_every_promise_holds_whatever_people_and_the_machinery_do(simulation):
    simulate(simulation, runs=80, seed=1)


def shifting_the_end(ms):
    return lambda real: lambda *given: (ends_at := real(*given)) and ends_at + ms


def never_where(has_host):
    """A series has a host, and a quick match's rematch has none."""
    return lambda real: (
        lambda room: None if room.record.purpose.has_host == has_host else real(room)
    )


# The simulation, what is replaced, how, and the kind of violation that must follow.
FAULTS = [
    (Races, Attendance, "wait_ends_at", shifting_the_end(1000), "is too long"),
    (Events, Attendance, "wait_ends_at", shifting_the_end(-30_000), "decided too soon"),
    (Races, lobby, "_role_due_at", never_where(has_host=True), "a lobby has no way on"),
    (Races, lobby, "_role_due_at", never_where(has_host=False), "a lobby has no way on"),
    (Races, waits, "QUICK_MATCH_MS", lambda _: 30_000, "a quick match's wait is too long"),
    (Races, cache, "decode_log", lambda real: lambda log: real(log, False), "differs|lost|dropped"),
    (Events, entrants, "drop", lambda _: lambda *given, **named: None, "a removed member stays"),
    (Events, event_games, "end_round", lambda real: lambda *given, **_: real(*given), "dropped"),
    (Races, visibility, "_is_progress_only", lambda _: lambda *given: False, "board is shown"),
    (Duels, DuelRecord, "decline_refusal", lambda _: lambda *given: None, "not count|changed"),
]


@pytest.mark.parametrize(("simulation", "owner", "name", "replace", "kind"), FAULTS)
def test_a_fault_is_found(monkeypatch, simulation, owner, name, replace, kind):
    monkeypatch.setattr(owner, name, replace(getattr(owner, name)))
    with pytest.raises(Violation, match=kind):
        simulate(simulation, runs=1000, seed=1, shrinks=False)
