"""Searches that the services run in a `SolverPool`. They take and give plain data."""

import time
from dataclasses import dataclass
from typing import Literal

from cellrace_engine import Game, Refusal, replay
from cellrace_solver.search import Solution, Verdict, first_win, solve, warm_up

Difficulty = Literal["easy", "medium", "hard"]

PROOF_WIDTH = 512
GRADING_WIDTH = 2048
HINT_BUDGET = 0.06
HARD_HINT_BUDGET = 2.0
# One earlier position may not use up the time for finding the way back.
UNDO_PROBE_BUDGET = 0.3
REVIEW_BUDGET = 0.1
HARD_REVIEW_BUDGET = 0.5
# Five such searches still fit in the 20 s after which another daily service takes a review over.
STARVED_REVIEW_BUDGET = 3.0


@dataclass(frozen=True)
class Advice:
    verdict: Verdict
    line: list[str] | None
    # In a lost position, how many undos lead to one that is proved winnable, if any do.
    undos: int | None


def prove(variant: str, deals: list[int]) -> list[tuple[int, list[str]]]:
    """The deals that were won, each with the first line found."""
    lines = ((deal, first_win(Game(deal, variant), PROOF_WIDTH)) for deal in deals)
    return [(deal, line) for deal, line in lines if line is not None]


def grade(deals: list[int]) -> dict[Difficulty, list[tuple[int, list[str]]]]:
    """Prove `freecell` deals, and sort them by the fewest cells with which the solver wins.

    Easy takes at most one cell, medium two, and hard three or four. A line that wins with fewer
    cells also wins with four.
    """
    graded: dict[Difficulty, list[tuple[int, list[str]]]] = {"easy": [], "medium": [], "hard": []}
    for deal in deals:
        if line := first_win(Game(deal, "freecell-1"), GRADING_WIDTH):
            graded["easy"].append((deal, line))
        elif line := first_win(Game(deal, "freecell-2"), GRADING_WIDTH):
            graded["medium"].append((deal, line))
        else:
            graded["hard"] += prove("freecell", [deal])
    return graded


def shortest(variant: str, deal: int, budget: float) -> Solution:
    return solve(Game(deal, variant), budget)


def advise(variant: str, deal: int, commands: list[str]) -> Advice:
    """What a hint needs to know about the position after these commands.

    Keep to the line for as long as the player does: two fresh searches could each send the player
    to the other's position.
    """
    game = replay(deal, variant, [command for command in commands if command != "resign"])
    warm_up()
    deadline = time.monotonic() + HARD_HINT_BUDGET
    solution = _solve_patiently(game, HINT_BUDGET, HARD_HINT_BUDGET)
    undos = _undos_to_winnable(game, deadline) if solution.verdict == "lost" else None
    return Advice(solution.verdict, solution.commands, undos)


def review_positions(
    variant: str, deal: int, commands: list[str], start: int, stop: int
) -> list[Solution]:
    """The best line after each number of commands in ``range(start, stop)``."""
    if not 0 <= start <= stop <= len(commands) + 1:
        raise ValueError(f"the game has positions 0 to {len(commands)}, not {start} to {stop - 1}")
    game = Game(deal, variant)
    known: dict[object, Solution] = {}
    solutions = []
    for seq in range(stop):
        if seq and commands[seq - 1] != "resign":
            game.play(commands[seq - 1])
        if seq >= start:
            board = game.board
            position = (board.columns, board.cells)
            if position not in known:
                known[position] = _solve_for_review(game)
            solutions.append(known[position])
    return solutions


def _solve_for_review(game: Game) -> Solution:
    """A review is kept, so a busy moment must not leave an easy position unknown for good."""
    began = time.process_time()
    solution = _solve_patiently(game, REVIEW_BUDGET, HARD_REVIEW_BUDGET)
    if solution.verdict == "unknown" and time.process_time() - began < HARD_REVIEW_BUDGET / 2:
        return solve(game, STARVED_REVIEW_BUDGET, first=True)
    return solution


def _solve_patiently(game: Game, usual: float, longest: float) -> Solution:
    solution = solve(game, usual)
    return solve(game, longest - usual, first=True) if solution.verdict == "unknown" else solution


def _undos_to_winnable(game: Game, deadline: float) -> int | None:
    earlier = [game]
    while True:
        previous = earlier[-1].copy()
        try:
            previous.play("undo")
        except Refusal:
            break
        earlier.append(previous)

    # Every position before a winnable one is winnable, so the boundary can be bisected.
    too_few, enough = 0, len(earlier)
    while enough - too_few > 1 and (left := deadline - time.monotonic()) > 0:
        undos = (too_few + enough) // 2
        if solve(earlier[undos], min(left, UNDO_PROBE_BUDGET), first=True).verdict == "winnable":
            enough = undos
        else:
            too_few = undos
    return enough if enough < len(earlier) else None
