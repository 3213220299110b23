"""Runs a service with the archiver's traps laid and, if one is named, a mutant's patch.

`python -m loadtests.faults.patched SERVICE [MUTANT]`, in the run's folder.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from cellrace.main import main
from cellrace_store.history import steps
from loadtests.faults.mutants import MUTANTS

TRAPS = "traps"
TRAPPED = 77


def die_if_trapped(step: steps.Step) -> None:
    """A file named after a step ends the archiver there, once, with no cleaning up."""
    with suppress(FileNotFoundError):
        Path(TRAPS, step).rename(Path(TRAPS, f"{step}.{os.getpid()}"))
        os._exit(TRAPPED)


def run() -> None:
    patch.object(steps, "done", die_if_trapped).start()
    if len(sys.argv) > 2:
        MUTANTS[sys.argv.pop()][1]()
    main()


if __name__ == "__main__":
    run()
