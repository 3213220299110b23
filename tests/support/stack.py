"""`cellrace serve` as a user runs it, on a free port."""

import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cellrace.private_redis import PrivateRedis
from loadtests.processes import CELLRACE, Process, environment

READY = "cellrace is ready at "
# Long enough for a page or a client to act during it.
COUNTDOWN_SECONDS = 1


@dataclass
class Server:
    url: str
    data: Path
    process: Process
    log: Path

    @property
    def redis_url(self):
        return PrivateRedis(self.data).url

    @property
    def archive_url(self):
        return PrivateRedis(self.data).archive_url


@contextmanager
def serve(folder, *flags, **settings):
    """Run a server with its data under `folder`. `settings` become CELLRACE_* variables."""
    data, log = Path(folder) / "data", Path(folder) / f"serve-{time.monotonic_ns()}.log"
    defaults = {"port": 0, "data": data, "rate_limits": "off", "par_seconds": 0.2}
    defaults |= {"countdown": COUNTDOWN_SECONDS, "heats": "none"}
    with Process([*CELLRACE, "serve", *flags], log, environment(**defaults | settings)) as process:
        yield Server(process.announced_url(READY, 150), data, process, log)
