"""Legal commands for load tests to play."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle

from cellrace_engine import Game
from cellrace_solver import solve

# Only a bound: the search stops at its first win, which usually takes a millisecond.
BUDGET = 10.0


@lru_cache(maxsize=4096)
def winning_line(deal: int, variant: str = "freecell") -> tuple[str, ...]:
    solution = solve(Game(deal, variant), BUDGET, first=True)
    if solution.commands is None:
        raise ValueError(f"found no win for {variant} #{deal}: it is {solution.verdict}")
    return tuple(solution.commands)


def endless_line(deal: int) -> Iterator[str]:
    """Play to one move short of the win, undo it all, and begin again."""
    almost = winning_line(deal)[:-1]
    return cycle((*almost, *["undo"] * len(almost)))
