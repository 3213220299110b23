"""A long run of the simulations: `python -m tests.simulation --steps 1000000 --seed 1`."""

import time

import cyclopts

from tests.simulation.machine import Simulation
from tests.simulation.running import SIMULATIONS, simulate

RUNS_A_TURN = 100


def main(steps: int = 1_000_000, seed: int = 1) -> None:
    """Take at least this many steps. A violation is printed with the fewest steps that cause it."""
    counts, turn = Simulation.counts, 0
    while counts["steps"] < steps:
        simulate(SIMULATIONS[turn % len(SIMULATIONS)], RUNS_A_TURN, f"{seed}-{turn}")
        turn += 1
        print(f"{counts['steps']:,} steps, {counts['commands']:,} commands,", end=" ")
        print(f"{time.process_time():.0f} s of CPU", flush=True)
    print("No violation.")


cyclopts.run(main)
