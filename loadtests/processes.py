"""Real Redis servers and services as child processes on loopback, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

from cellrace_store.redis.durability import DURABLE_SETTINGS

CELLRACE = (sys.executable, "-m", "cellrace")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def environment(**settings: object) -> dict[str, str]:
    """This process's variables, with `settings` in place of any CELLRACE_* among them."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("CELLRACE_")}
    return kept | {f"CELLRACE_{name.upper()}": str(value) for name, value in settings.items()}


def wait_for(condition: Callable[[], object], what: str, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:g} s for {what}")
        time.sleep(0.02)


class Process:
    """A command that can be ended and started again. As a context, it runs until the exit."""

    popen: subprocess.Popen[bytes]

    def __init__(
        self, command: Sequence[str], log: Path, variables: Mapping[str, str] | None = None
    ) -> None:
        self.command = list(command)
        self.log = log
        self.variables = variables

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command,
                env=self.variables,
                cwd=self.log.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def announced_url(self, phrase: str, seconds: float = 120) -> str:
        """Wait for a server to print the phrase, and return the address that follows it."""

        def is_announced() -> bool:
            if self.popen.poll() is not None:
                command = " ".join(self.command)
                raise RuntimeError(f"{command} did not start:\n{self.log.read_text()}")
            return phrase in self.log.read_text()

        wait_for(is_announced, "the server to be ready", seconds)
        return self.log.read_text().partition(phrase)[2].split()[0]

    def stop(self) -> None:
        self.popen.terminate()
        self.popen.send_signal(signal.SIGCONT)
        try:
            self.popen.wait(30)
        finally:
            self.kill()

    def kill(self) -> None:
        self.popen.kill()
        self.popen.wait()


class RedisServer(Process):
    """A durable Redis with its files in `folder`. `settings` are its own, with _ for -."""

    def __init__(self, folder: Path, program: str = "redis-server", **settings: object) -> None:
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        given = {name.replace("_", "-"): value for name, value in settings.items()}
        base = {"bind": "127.0.0.1", "port": self.port, "dir": folder, "save": ""}
        merged: dict[str, object] = {**base, **DURABLE_SETTINGS, **given}
        flags = [part for name, value in merged.items() for part in (f"--{name}", str(value))]
        super().__init__([program, *flags], folder / "redis.log")

    def start(self) -> None:
        super().start()
        wait_for(self._has_loaded, "Redis to start")

    def _has_loaded(self) -> bool:
        if self.popen.poll() is not None:
            raise RuntimeError(f"Redis did not start:\n{self.log.read_text()}")
        try:
            with socket.create_connection(("127.0.0.1", self.port), timeout=5) as link:
                link.sendall(b"PING\r\n")
                return not link.recv(64).startswith(b"-LOADING")
        except OSError:
            return False


def service(name: str, redis_url: str, log: Path, **settings: object) -> Process:
    """`cellrace NAME`, not yet started. `settings` become CELLRACE_* variables."""
    return Process([*CELLRACE, name], log, environment(redis=redis_url, **settings))
