"""The fault harness: `python -m loadtests.faults --help`; see docs/reliability.md."""
