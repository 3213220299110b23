"""The anytime search: beams, wider and wider, until the budget ends."""

import fcntl
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from cellrace_engine import Game, Refusal

if TYPE_CHECKING:
    from cellrace_solver.beam import Beam

Verdict = Literal["winnable", "lost", "unknown"]

FIRST_WIDTH = 8
GROWTH = 4
# A beam up to this wide that finds no win is run again with another estimate. A wider one is
# more likely on its way to proving a loss, which a second try would only delay.
WIDEST_SECOND_TRY = 2048
# The share of the remaining time that the last beam is sized to take.
LAST_BEAM_SHARE = 0.85
# The share of a budget kept for finishing a layer and for the engine's replay.
RESERVE = 0.03
COMPILE_WAIT = 30.0


@dataclass(frozen=True)
class Solution:
    verdict: Verdict
    # A winning line; None unless the verdict is "winnable".
    commands: list[str] | None


def warm_up() -> None:
    """Load the compiled search, compiling it if no earlier run has. `solve` does so if need be."""
    _beam_maker()


def solve(game: Game, budget: float, *, first: bool = False) -> Solution:
    """Search from a game's present position for at most `budget` seconds.

    The line is the shortest found, or with `first` the first. The game is left as it is.
    """
    if not budget > 0:
        raise ValueError(f"a budget is a number of seconds above 0, not {budget!r}")
    if game.status == "resigned":
        raise ValueError("the game is resigned, so it takes no more moves")
    return search(game, budget, first=first)


def search(game: Game, budget: float, *, first: bool = False, at_least: int = 0) -> Solution:
    """As `solve`, but until there is a win, beams up to the width `at_least` ignore the budget.

    With no budget only they run, so a busy machine gives the same answer as a quiet one.
    """
    if game.status == "won":
        return Solution("winnable", [])
    warm_up()
    deadline = time.monotonic() + budget * (1 - RESERVE)
    solution = _widen(_beam_maker()(game), deadline, first, at_least)
    if solution.commands is not None:
        _confirm(game, solution.commands)
    return solution


def search_once(game: Game, width: int, longest: int | None) -> list[str] | None:
    """The win of at most `longest` moves that one beam of this width finds, if any."""
    if game.status == "won":
        return []
    line = _beam_maker()(game).search(width, longest, math.inf).line
    if line is not None:
        _confirm(game, line)
    return line


def _widen(beam: "Beam", deadline: float, first: bool, at_least: int) -> Solution:
    best: list[str] | None = None
    width = FIRST_WIDTH
    while True:
        started = time.monotonic()
        until = math.inf if width <= at_least and not best else deadline
        outcome = beam.search(width, len(best) - 1 if best else None, until)
        now = time.monotonic()
        stuck = not (best or outcome.line or outcome.exhaustive or outcome.out_of_time)
        if stuck and width <= WIDEST_SECOND_TRY:
            outcome = beam.search(width, None, until, cautious=True)
            started, now = now, time.monotonic()
        best = outcome.line or best
        if outcome.exhaustive and not best:
            return Solution("lost", None)
        is_late = now >= deadline and (best or width >= at_least)
        spent = outcome.out_of_time or is_late or width == beam.WIDEST
        if outcome.exhaustive or (best and first) or spent:
            break
        wider = width * GROWTH
        if best:
            # A beam that is cut off finds nothing, so the last one is sized to the time left.
            affordable = width * LAST_BEAM_SHARE * (deadline - now) / max(now - started, 1e-6)
            if affordable <= width:
                break
            if affordable < wider * GROWTH:
                wider = math.ceil(affordable)
        width = min(wider, beam.WIDEST)
    return Solution("winnable", best) if best else Solution("unknown", None)


def _confirm(game: Game, line: list[str]) -> None:
    proof = game.copy()
    fault = None
    try:
        for command in line:
            proof.play(command)
    except Refusal as refusal:
        # A caller would take a `Refusal` for the player's mistake.
        fault = refusal
    if fault or proof.status != "won":
        raise RuntimeError(f"the solver's line does not win {game!r}: {' '.join(line)}") from fault


@cache
def _beam_maker() -> Callable[[Game], "Beam"]:
    # Imported here: numba costs time and memory that most users of this package never need.
    from cellrace_solver import beam, kernel

    def make(game: Game) -> beam.Beam:
        return beam.Beam(game.variant, game.board)

    with _one_process_at_a_time(kernel.__file__):
        make(Game(1)).search(1, 1, math.inf)
    return make


@contextmanager
def _one_process_at_a_time(path: str) -> Iterator[None]:
    """Let one process compile while the others wait to load its work.

    The lock only saves effort, so a wait that is too long, or a disk without locks, goes ahead.
    """
    with open(path, "rb") as file:
        give_up = time.monotonic() + COMPILE_WAIT
        while time.monotonic() < give_up:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.05)
                continue
            except OSError:
                pass
            break
        yield
