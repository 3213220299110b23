"""Searches that the services run in a `SolverPool`. They take and give plain data."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from cellrace_engine import Game, Refusal, replay
from cellrace_solver.review import Review, improves, summarize
from cellrace_solver.search import Solution, Verdict, search, warm_up

Difficulty = Literal["easy", "medium", "hard"]

# The widths to which a search for a win goes on, however little time it has.
QUICK_WIDTH = 128
PROOF_WIDTH = 512
GRADING_WIDTH = 2048

# A hint or a bot's line is due this many seconds after it is asked for, its wait included.
ANSWER_SECONDS = 2.0
HINT_BUDGET = 0.06
BOT_BUDGET = 0.05
# One earlier position may not use up the time for finding the way back.
UNDO_PROBE_BUDGET = 0.3
# A review's position that its budget does not settle gets this many times as long.
REVIEW_PATIENCE = 5


@dataclass(frozen=True)
class Advice:
    verdict: Verdict
    line: list[str] | None
    # In a lost position, how many undos lead to one that is proved winnable, if any do.
    undos: int | None


def prove(variant: str, deals: list[int]) -> list[tuple[int, list[str]]]:
    """The deals that were won, each with the first line found."""
    lines = ((deal, _first_win(deal, variant, PROOF_WIDTH)) for deal in deals)
    return [(deal, line) for deal, line in lines if line is not None]


def grade(deals: list[int]) -> dict[Difficulty, list[tuple[int, list[str]]]]:
    """Prove `freecell` deals, and sort them by the fewest cells with which the solver wins.

    Easy takes at most one cell, medium two, and hard three or four. A line that wins with fewer
    cells also wins with four.
    """
    graded: dict[Difficulty, list[tuple[int, list[str]]]] = {"easy": [], "medium": [], "hard": []}
    for deal in deals:
        if line := _first_win(deal, "freecell-1", GRADING_WIDTH):
            graded["easy"].append((deal, line))
        elif line := _first_win(deal, "freecell-2", GRADING_WIDTH):
            graded["medium"].append((deal, line))
        else:
            graded["hard"] += prove("freecell", [deal])
    return graded


def shortest(variant: str, deal: int, budget: float) -> Solution:
    return search(Game(deal, variant), budget, at_least=PROOF_WIDTH)


def bot_line(variant: str, deal: int, seconds: float) -> list[str] | None:
    """A win for a bot to play. A deal that the server drew has one, however short the time."""
    game = Game(deal, variant)
    return _solve_patiently(game, BOT_BUDGET, seconds, GRADING_WIDTH).commands


def advise(variant: str, deal: int, commands: list[str], seconds: float = ANSWER_SECONDS) -> Advice:
    """What a hint needs to know about the position after these commands.

    Keep to the line for as long as the player does: two fresh searches could each send the player
    to the other's position.
    """
    game = replay(deal, variant, [command for command in commands if command != "resign"])
    warm_up()
    deadline = time.monotonic() + seconds
    solution = _solve_patiently(game, HINT_BUDGET, seconds, PROOF_WIDTH)
    undos = undos_to_winnable(game, deadline) if solution.verdict == "lost" else None
    return Advice(solution.verdict, solution.commands, undos)


def review_roughly(variant: str, deal: int, commands: list[str]) -> Review:
    """A first look at every position, which takes about a millisecond for each."""
    solutions = [Solution("unknown", None)] * (len(commands) + 1)
    for seq, game in _new_positions(variant, deal, commands):
        solutions[seq] = search(game, 0, first=True, at_least=QUICK_WIDTH)
    return summarize(variant, deal, commands, solutions)


def review_further(
    variant: str,
    deal: int,
    commands: list[str],
    known: list[Solution],
    start: int,
    budget: float,
    seconds: float,
) -> tuple[Review, int]:
    """Search positions from `start` on, for `budget` each, until about `seconds` have passed.

    Return the review, and how many positions are now searched.
    """
    solutions, searched = list(known), len(known)
    warm_up()
    deadline = math.inf
    for seq, game in _new_positions(variant, deal, commands):
        if seq < start or known[seq].verdict == "lost":
            continue
        if time.monotonic() >= deadline:
            searched = seq
            break
        deadline = min(deadline, time.monotonic() + seconds)
        # A review is kept, so a busy moment must not leave an easy position unknown.
        found = _solve_patiently(game, budget, REVIEW_PATIENCE * budget, GRADING_WIDTH)
        if improves(found, known[seq]):
            solutions[seq] = found
    return summarize(variant, deal, commands, solutions), searched


def _new_positions(variant: str, deal: int, commands: list[str]) -> Iterator[tuple[int, Game]]:
    """The game after each number of commands that leads to a board it has not had before."""
    game, seen = Game(deal, variant), set()
    for seq, command in enumerate([None, *commands]):
        if command and command != "resign":
            game.play(command)
        board = game.board
        if (position := (board.columns, board.cells)) not in seen:
            seen.add(position)
            yield seq, game


def _first_win(deal: int, variant: str, widest: int) -> list[str] | None:
    return search(Game(deal, variant), 0, first=True, at_least=widest).commands


def _solve_patiently(game: Game, usual: float, longest: float, at_least: int) -> Solution:
    solution = search(game, min(usual, longest), at_least=at_least)
    if solution.verdict == "unknown" and longest > usual:
        return search(game, longest - usual, first=True)
    return solution


def undos_to_winnable(game: Game, deadline: float) -> int | None:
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
    while enough - too_few > 1:
        undos = (too_few + enough) // 2
        budget = min(deadline - time.monotonic(), UNDO_PROBE_BUDGET)
        if search(earlier[undos], budget, first=True, at_least=QUICK_WIDTH).verdict == "winnable":
            enough = undos
        else:
            too_few = undos
    return enough if enough < len(earlier) else None
