"""The solver's benchmarks and its tuning, which docs/bots/reference/solver.md describes."""
