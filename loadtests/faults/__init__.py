"""The fault harness: `python -m loadtests.faults --help`; see docs/contributors/."""
