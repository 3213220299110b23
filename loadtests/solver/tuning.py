"""Tunes the solver's estimate on one variant, and prints new defaults for `estimate.Weights`.

    python -m loadtests.solver.tuning freecell

An evolution strategy: each generation tries some random changes of the weights on fresh deals and
moves towards those whose narrow beam found the shortest wins.
"""

import argparse
import math
from dataclasses import astuple
from random import Random

import numpy as np

from cellrace_engine import MAX_DEAL, VARIANTS, Game
from cellrace_solver import solve
from cellrace_solver.beam import Beam
from cellrace_solver.estimate import WEIGHTS, Weights

TRIALS = 16
PARENTS = 5
# A deal that the beam fails to win counts as this many moves more than a known win.
FAILURE_PRICE = 15
# How far each weight is changed at first, in the order of `Weights`.
STEPS = np.array([2, 5, 0.6, 5, 0.8, 3, 4, 0.6, 0.6, 3, 2, 0.3, 0.3, 12, 12])


def winnable_games(variant: str, count: int, random: Random) -> list[tuple[Game, int]]:
    games: list[tuple[Game, int]] = []
    while len(games) < count:
        game = Game(random.randint(1, MAX_DEAL), variant)
        if line := solve(game, 0.02, first=True).commands:
            games.append((game, len(line)))
    return games


def mean_length(weights: Weights, games: list[tuple[Game, int]], width: int) -> float:
    total = 0
    for game, known in games:
        beam = Beam(game.variant, game.board, weights)
        line = beam.search(width, known + FAILURE_PRICE, math.inf).line
        total += len(line) if line else known + FAILURE_PRICE
    return total / len(games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variant", choices=VARIANTS)
    parser.add_argument("--generations", type=int, default=24)
    parser.add_argument("--deals", type=int, default=120)
    parser.add_argument("--width", type=int, default=24)
    options = parser.parse_args()

    random = Random(1)
    noise = np.random.default_rng(1)
    centre = np.array(astuple(WEIGHTS), float)
    for generation in range(options.generations):
        games = winnable_games(options.variant, options.deals, random)
        cooling = 1 - 0.6 * generation / options.generations
        changes = noise.normal(size=(TRIALS // 2, len(STEPS))) * STEPS * cooling
        trials = np.concatenate([centre + changes, centre - changes])
        lengths = [mean_length(Weights(*trial), games, options.width) for trial in trials]
        centre = trials[np.argsort(lengths)[:PARENTS]].mean(axis=0)
        print(f"generation {generation + 1}: {np.mean(lengths):.2f} moves", flush=True)
    print(Weights(*centre.round(1).tolist()))


if __name__ == "__main__":
    main()
