"""A FreeCell solver that looks for short wins. numba loads on the first search, not on import."""

from cellrace_solver.search import Solution, solve, warm_up

__all__ = ["Solution", "solve", "warm_up"]
