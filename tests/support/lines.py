"""Winning lines for tests that need to play a game to its end."""

from functools import cache

from cellrace_engine import Game
from cellrace_solver import solve

# Only a bound: the search stops at its first win, which usually takes a millisecond.
BUDGET = 10.0


def winning_line(deal, variant="freecell"):
    """The same line on every call, whatever the machine's load. The caller may change the list."""
    return list(_first_win(deal, variant))


@cache
def _first_win(deal, variant):
    solution = solve(Game(deal, variant), BUDGET, first=True)
    assert solution.commands is not None, f"{variant} #{deal} is {solution.verdict}"
    return tuple(solution.commands)
