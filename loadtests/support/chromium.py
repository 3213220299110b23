"""A headless Chromium for tests and benchmarks, which drive it over its debugging port."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from loadtests.support.processes import wait_for

# The shell has no windows of its own to draw, and takes much less CPU.
PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # A test's pages all play at once, though only one can be in front.
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-backgrounding-occluded-windows",
    "--remote-debugging-port=0",
]
# Chromium refuses to start its sandbox as root.
if os.geteuid() == 0:
    FLAGS.append("--no-sandbox")


@contextmanager
def chromium(profile: Path) -> Iterator[str]:
    """Run a browser that keeps its files in `profile`, and yield the address to drive it at."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        raise FileNotFoundError("`chromium` is needed on PATH")
    command = [program, *FLAGS, f"--user-data-dir={profile}", "about:blank"]
    announcement = profile / "DevToolsActivePort"
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    ) as process:

        def has_started() -> bool:
            if process.poll() is not None:
                raise RuntimeError("Chromium exited as it started")
            return announcement.exists() and "\n" in announcement.read_text()

        try:
            wait_for(has_started, "Chromium to start", 60)
            yield f"http://127.0.0.1:{announcement.read_text().split()[0]}"
        finally:
            # Debian's command is a script that passes no signal on, so its whole group is ended.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
