"""A child process that is started again when it dies, and that dies with its parent."""

import asyncio
import ctypes
import logging
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence

POLL_SECONDS = 0.05
WATCH_SECONDS = 0.25
STOP_SECONDS = 10.0
STEADY_SECONDS = 5.0
LONGEST_PAUSE = 5.0
_PR_SET_PDEATHSIG = 1

logger = logging.getLogger(__name__)


class Child:
    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        descriptors: Sequence[int] = (),
    ) -> None:
        self.name = name
        # Gives a sentence on why the process may have ended, or nothing.
        self.explain: Callable[[], str] = str
        self._command = command
        self._environment = environment
        self._descriptors = descriptors
        self._process = self._spawn()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    async def keep(self) -> None:
        """Start it again whenever it ends, after a pause that grows while it keeps failing."""
        pause = 0.0
        while True:
            began = time.monotonic()
            while self.is_alive:
                await asyncio.sleep(WATCH_SECONDS)
            status = self._process.returncode
            logger.warning("The %s process ended with status %d: restarting it", self.name, status)
            if cause := self.explain():
                logger.error("The %s process cannot work, since %s", self.name, cause)
            pause = (
                0.0
                if time.monotonic() - began > STEADY_SECONDS
                else min(2 * pause + 0.1, LONGEST_PAUSE)
            )
            await asyncio.sleep(pause)
            self._process = self._spawn()

    async def stop(self) -> None:
        self._process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while self.is_alive:
            if time.monotonic() > deadline:
                self._process.kill()
            await asyncio.sleep(POLL_SECONDS)

    def _spawn(self) -> subprocess.Popen[bytes]:
        prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
        return subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            pass_fds=self._descriptors,
            # Out of the terminal's group, so that Ctrl-C stops the children in our order.
            process_group=0,
            preexec_fn=(lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)) if prctl else None,
        )
