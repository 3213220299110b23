"""The solver's tuning, and the benchmarks of docs/hosts/reference/solver-figures.md."""
