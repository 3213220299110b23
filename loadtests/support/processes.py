"""Real databases and services as child processes on loopback, for tests and benchmarks."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil
import psycopg

from cellrace_archive.urls import sqlite_url
from cellrace_store.redis.durability import DURABLE_SETTINGS

CELLRACE = (sys.executable, "-m", "cellrace")
MOST_PORTS_HELD = 400

_holders: list[int] = []
# The folder of the Redis on each port.
_folders: dict[int, Path] = {}


def free_port() -> int:
    """A port that no other process is given, also while its server is down.

    A socket that is bound and never listens holds it, and a server with SO_REUSEADDR can bind too.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = int(holder.getsockname()[1])
    _holders.append(holder.detach())
    if len(_holders) > MOST_PORTS_HELD:
        os.close(_holders.pop(0))
    return port


def archive_of(redis_url: str) -> str:
    """The URL of a SQLite archive in the folder of that Redis. Each database has its own."""
    found = re.search(r":(\d+)(?:/(\d+))?(?:\?.*)?$", redis_url)
    folder = _folders.get(int(found[1])) if found else None
    if found is None or folder is None:
        # No Redis of ours is there, so nothing will open this file.
        return "sqlite:////nonexistent/archive.sqlite"
    return sqlite_url(folder / f"archive-{found[2] or 0}.sqlite")


def environment(**settings: object) -> dict[str, str]:
    """This process's variables, with `settings` in place of any CELLRACE_* among them.

    A `redis` gets its `archive_of`, unless another archive is given.
    """
    if "redis" in settings:
        settings.setdefault("archive", archive_of(str(settings["redis"])))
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
    user: str | None = None
    stop_signal = signal.SIGTERM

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
                user=self.user,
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
        self.popen.send_signal(self.stop_signal)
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
        _folders[self.port] = folder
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


class PostgresServer(Process):
    """A PostgreSQL that logs to `folder`. Its data lasts through restarts, until the exit."""

    # It refuses to run as root, and on SIGTERM it would wait for its clients.
    user = "postgres" if os.geteuid() == 0 else None
    stop_signal = signal.SIGINT

    def __init__(self, folder: Path, **settings: object) -> None:
        self.port = free_port()
        self.url = f"postgresql://cellrace@127.0.0.1:{self.port}/postgres"
        self._databases = 0
        # Another user could not enter a test's own folder.
        self._data = tempfile.mkdtemp(prefix="cellrace-postgres-")
        if self.user:
            shutil.chown(self._data, self.user)
        initdb = [postgres_program("initdb"), "--no-sync", "--auth=trust", "--username=cellrace"]
        subprocess.run(
            [*initdb, "--encoding=UTF8", "--locale=C", self._data],
            user=self.user,
            cwd=self._data,
            stdout=subprocess.DEVNULL,
            check=True,
        )
        base = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": ""}
        flags = [f"--{name}={value}" for name, value in (base | settings).items()]
        command = [postgres_program("postgres"), "-D", self._data, *flags]
        super().__init__(command, folder / "postgres.log")

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        shutil.rmtree(self._data)

    def start(self) -> None:
        super().start()
        wait_for(self._answers, "PostgreSQL to start")

    def kill(self) -> None:
        """Its children too, since it does not start again while one of them lives."""
        children = []
        if self.popen.poll() is None:
            self.popen.send_signal(signal.SIGSTOP)
            children = psutil.Process(self.popen.pid).children()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        super().kill()
        wait_for(lambda: all(map(has_ended, children)), "PostgreSQL's children to end")

    def new_database(self) -> str:
        """The URL of a new, empty database."""
        self._databases += 1
        name = f"archive_{self._databases}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url.rpartition('/')[0]}/{name}"

    def _answers(self) -> bool:
        if self.popen.poll() is not None:
            raise RuntimeError(f"PostgreSQL did not start:\n{self.log.read_text()}")
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


def postgres_program(name: str) -> str:
    """Debian keeps the server's programs off PATH."""
    found = max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=shutil.which(name))
    if found is None:
        raise RuntimeError(f"PostgreSQL's {name} is not installed: scripts/test installs it")
    return str(found)


def has_ended(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def service(name: str, redis_url: str, log: Path, **settings: object) -> Process:
    """`cellrace NAME`, not yet started. `settings` become CELLRACE_* variables."""
    defaults = {"redis": redis_url}
    return Process([*CELLRACE, name], log, environment(**defaults | settings))
