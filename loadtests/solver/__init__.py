"""The solver's benchmarks and its tuning, which docs/solver.md describes."""
