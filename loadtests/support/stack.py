"""A server under load: its address, and what its processes use."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from cellrace.private_redis import PrivateRedis
from loadtests.support.processes import CELLRACE, Process, environment, wait_for

READY = "is ready at "
METRICS = "The metrics are at "
SERVICES = ("gateway", "game", "daily")
QUIET_SECONDS = 0.5
QUIET_CORES = 0.1


@dataclass(frozen=True)
class Stack:
    """`root` is the process from which all the server's others descend, but for those `beside`."""

    url: str
    root: Process
    beside: tuple[Process, ...] = ()

    @property
    def folder(self) -> Path:
        return self.root.log.parent

    @property
    def metrics_url(self) -> str:
        return self.root.announced_url(METRICS).removesuffix("/metrics")

    @property
    def redis_url(self) -> str:
        return PrivateRedis(self.folder / "data").url

    @property
    def archive_url(self) -> str:
        return PrivateRedis(self.folder / "data").archive_url

    def processes(self) -> dict[str, list[psutil.Process]]:
        """By their part: a service's name, `redis`, or `other`."""
        root, parts = psutil.Process(self.root.popen.pid), defaultdict(list)
        beside = (psutil.Process(each.popen.pid) for each in self.beside)
        for process in (root, *root.children(recursive=True), *beside):
            with suppress(psutil.NoSuchProcess):
                parts[_part_of(process)].append(process)
        return parts

    def cpu_seconds(self) -> dict[str, float]:
        """User and system time so far of each part, with that of children who have ended."""
        used: dict[str, float] = defaultdict(float)
        for part, processes in self.processes().items():
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    used[part] += sum(process.cpu_times()[:4])
        return used

    def resident_bytes(self, part: str) -> int:
        return sum(process.memory_info().rss for process in self.processes()[part])

    def wait_until_quiet(self) -> None:
        """A new store proves deals for some seconds, which is no cost of a move."""

        def is_quiet() -> bool:
            before = sum(self.cpu_seconds().values())
            time.sleep(QUIET_SECONDS)
            return sum(self.cpu_seconds().values()) - before < QUIET_CORES * QUIET_SECONDS

        wait_for(is_quiet, "the server to fall quiet")


def _part_of(process: psutil.Process) -> str:
    if process.name() in ("redis-server", "valkey-server"):
        return "redis"
    return next((word for word in process.cmdline() if word in SERVICES), "other")


@contextmanager
def running(*command: str, preload: Path | None = None, **settings: object) -> Iterator[Stack]:
    """Run a server that prints where it is ready, in a folder that is removed afterwards.

    `preload` is a library for all of its processes to load first.
    """
    with TemporaryDirectory(prefix="cellrace-load-") as folder:
        log = Path(folder) / "server.log"
        variables = environment(data=Path(folder) / "data", **settings)
        variables["PYTHONPATH"] = str(Path(__file__).parents[2])
        if preload:
            variables["LD_PRELOAD"] = str(preload)
        with Process(command, log, variables) as root:
            url = root.announced_url(READY)
            try:
                yield Stack(url, root)
            except Exception as error:
                error.add_note(f"The server's log ends:\n{log.read_text()[-3000:]}")
                raise
            if "Traceback" in log.read_text():
                raise RuntimeError(f"the server logged a fault:\n{log.read_text()[-8000:]}")


@contextmanager
def cellrace(*command: str, preload: Path | None = None, **settings: object) -> Iterator[Stack]:
    """`cellrace serve` with its own Redis, no rate limits, and a short search for the par."""
    defaults = {"port": 0, "rate_limits": "off", "par_seconds": 0.2}
    defaults["metrics"] = "127.0.0.1:0"
    with running(*(command or CELLRACE), "serve", preload=preload, **defaults | settings) as stack:
        yield stack
