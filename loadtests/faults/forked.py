"""Starts services by forking a process that has imported them: imports are most of a start."""

import multiprocessing
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from cellrace_solver.pool import SolverPool
from loadtests.faults import patched

PRELOADED = [
    __name__,
    "cellrace_gateway.server",
    "cellrace_game.worker",
    "cellrace_daily.service",
    "cellrace_archive.archive",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
    "psycopg",
    "alembic.command",
]


class Forked:
    """A running service, with as much of `subprocess.Popen` as the faults need."""

    def __init__(self, arguments: list[str], log: Path, variables: Mapping[str, str]) -> None:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
        self._process = context.Process(target=_serve, args=(arguments, log, variables))
        self._process.start()
        assert self._process.pid is not None
        self.pid = self._process.pid

    def poll(self) -> int | None:
        return self._process.exitcode

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def _serve(arguments: list[str], log: Path, variables: Mapping[str, str]) -> None:
    with log.open("ab") as file:
        for stream in sys.stdout, sys.stderr:
            os.dup2(file.fileno(), stream.fileno())
    os.chdir(log.parent)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv[1:] = arguments
    if arguments[0] == "game":
        # The harness asks for no hints, and a solver costs as much to start as its worker.
        patch.object(SolverPool, "start").start()
    patched.run()
