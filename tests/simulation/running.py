"""Runs a simulation under hypothesis, the same way for the same seed."""

import hypothesis
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.simulation.duels import Duels
from tests.simulation.events import Events
from tests.simulation.races import Races

SIMULATIONS = [Races, Events, Duels]
STEPS_A_RUN = 80


def simulate(simulation, runs, seed, shrinks=True):
    chosen = settings(
        max_examples=runs,
        stateful_step_count=STEPS_A_RUN,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        phases=[Phase.generate, Phase.shrink] if shrinks else [Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(hypothesis.seed(seed)(lambda: simulation()), settings=chosen)
