"""Starts a server on loopback, runs a locust scenario on it, and leaves a report with charts."""

import subprocess
import sys
import time
from pathlib import Path
from typing import Literal

import cyclopts

from cellrace.running import allow_many_sockets
from loadtests.support.processes import free_port
from loadtests.support.stack import cellrace

ROOT = Path(__file__).parents[1]
DAY_SECONDS = 86_400
START_SECONDS = 15
USERS = {
    "mixed": ["DailyPlayer", "Racer", "EventPlayer", "Spectator", "Duellist", "HomeReader"],
    "daily": ["DailyPlayer"],
    "races": ["Racer", "Spectator"],
    "events": ["EventPlayer"],
    "midnight": ["MidnightPlayer"],
}


def run(
    scenario: Literal["mixed", "daily", "races", "events", "midnight"] = "mixed",
    *,
    users: int = 200,
    seconds: int = 120,
    think: float = 2,
    processes: int = 1,
    web: bool = False,
    reports: Path = Path("reports"),
) -> int:
    """Run a locust scenario on a new server. It exits 1 if any answer was wrong or missing.

    Parameters
    ----------
    scenario
        Who plays. For midnight, the server's clock is set to shortly before it.
    users
        How many locust users come, within the first quarter of the time.
    seconds
        How long the run lasts.
    think
        Mean seconds between a player's moves.
    processes
        With more than 1, locust runs as a master and that many workers.
    web
        Show locust's web UI on port 8089, and start the run from there.
    reports
        The folder for SCENARIO.html and the CSV files.
    """
    allow_many_sockets()
    reports.mkdir(parents=True, exist_ok=True)
    report = reports.resolve() / scenario
    offset = 0.0
    if scenario == "midnight":
        offset = DAY_SECONDS - time.time() % DAY_SECONDS - START_SECONDS - seconds / 4
    with cellrace(clock_offset=offset) as stack:
        options: dict[str, object] = {
            "locustfile": ROOT / "loadtests" / "locustfile.py",
            "host": stack.url,
            "users": users,
            "spawn-rate": 4 * users / seconds,
            "run-time": seconds,
            "think": think,
            "html": f"{report}.html",
            "csv": report,
            "web-host": "127.0.0.1",
        }
        if processes > 1:
            port = free_port()
            options |= {"processes": processes, "master-port": port, "master-bind-port": port}
            options["master-bind-host"] = "127.0.0.1"
        flags = [f"--{name}={value}" for name, value in options.items()]
        flags.append("--as-people")
        flags += [] if web else ["--headless", "--only-summary"]
        # Importing locust would patch this process for gevent.
        command = [sys.executable, "-m", "locust", *flags, *USERS[scenario]]
        with subprocess.Popen(command, cwd=ROOT) as locust:
            try:
                status = locust.wait()
            except KeyboardInterrupt:
                # Locust has had the Ctrl-C too, and is writing its report.
                status = locust.wait()
    print(f"The report is {report}.html")
    return status


if __name__ == "__main__":
    sys.exit(cyclopts.run(run))
