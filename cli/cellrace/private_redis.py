"""The Redis that cellrace runs for itself, with its data in one folder."""

import asyncio
import fcntl
import logging
import os
import re
import shlex
import shutil
import socket
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from cellrace.children import POLL_SECONDS, Child
from cellrace.errors import UsageError
from cellrace_archive.urls import sqlite_url
from cellrace_store.keys import digest
from cellrace_store.redis.durability import DURABLE_SETTINGS

SOCKET_PATH_BYTES = 100
START_SECONDS = 600.0
BLOCK_BYTES = 1 << 20
# With less than this free, the disk counts as full.
SPARE_BYTES = 4 << 20
# Redis's file holds all that was ever written, until it is rewritten from what is still stored.
REWRITE_SECONDS = 6 * 3600.0
REWRITE_RETRY_SECONDS = 60.0
LAST_REWRITE_SECONDS = 5.0
REPAIR_COPY_HOURS = 12

logger = logging.getLogger(__name__)


def default_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "cellrace"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "cellrace"


class PrivateRedis:
    def __init__(self, folder: Path) -> None:
        self.folder = Path(os.path.realpath(os.path.expanduser(folder)))
        self._socket = self.folder / "redis.sock"
        if len(os.fsencode(self._socket)) > SOCKET_PATH_BYTES:
            name = f"cellrace-{os.getuid()}-{digest(str(self.folder))[:12]}"
            self._socket = Path(tempfile.gettempdir()) / name / "redis.sock"
        self.url = f"unix://{quote(str(self._socket))}"
        self.archive_url = sqlite_url(self.folder / "archive.sqlite")

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.folder / "appendonlydir")

    @property
    def is_running(self, may_delete: bool = False) -> bool:
        return self._ask(b"PING") is not None

    def disk_fault(self) -> str:
        """Redis exits when it cannot write its file, and on a full disk it cannot log why."""
        with suppress(OSError):
            if shutil.disk_usage(self.folder).free < SPARE_BYTES:
                return f"the disk of {self.folder} is full"
        return ""

    async def keep_rewriting(self) -> None:
        """Take what has been deleted out of the folder, at once and then every few hours."""
        while True:
            for copy in self.folder.glob("before-repair-*"):
                with suppress(OSError):
                    if time.time() - copy.stat().st_ctime > 3600 * REPAIR_COPY_HOURS:
                        shutil.rmtree(copy)
            if await self._rewrite():
                await asyncio.sleep(REWRITE_SECONDS)
            else:
                cause = self.disk_fault() or f"see {self.folder / 'redis.log'}"
                logger.warning("Redis could not rewrite its file to drop deleted data: %s", cause)
                await asyncio.sleep(REWRITE_RETRY_SECONDS)

    @asynccontextmanager
    async def running(self, may_delete: bool = False) -> AsyncIterator[Child]:
        """Lock the folder and run Redis in it. It answers by the time that this yields.

        Where the caller `may_delete` a player, Redis's file is rewritten at the end.
        """
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if program is None:
            raise UsageError("redis-server is not on PATH: install Redis 7, or pass --redis URL")
        with self.locked():
            await self._end_leftover()
            # A rewrite that was killed leaves a copy of the store.
            for leftover in self.folder.glob("temp-*.aof"):
                leftover.unlink(missing_ok=True)
            child, appended = Child("redis", [program, *self._arguments()]), self._appended()
            child.explain = self.disk_fault
            try:
                await self._wait_for(child)
                yield child
            finally:
                try:
                    # The folder may now lie unused for days.
                    if may_delete and self._appended() not in (appended, []):
                        with suppress(TimeoutError):
                            async with asyncio.timeout(LAST_REWRITE_SECONDS):
                                await self._rewrite()
                finally:
                    await child.stop()

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            for folder in (self.folder, self._socket.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._socket.parent != self.folder and folder.lstat().st_uid != os.getuid():
                raise UsageError(f"{folder}, where Redis's socket goes, belongs to another user")
            lock = (self.folder / "lock").open("w")
        except OSError as error:
            raise UsageError(
                f"cannot use the data folder {self.folder}: {error.strerror}"
            ) from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                message = f"the data folder {self.folder} is in use by another cellrace"
                raise UsageError(
                    ", and ".join(filter(None, [message, self.disk_fault()]))
                ) from None
            yield

    def zeroed_tail(self) -> tuple[Path, int] | None:
        """The file that Redis appends to, and its length without the zeros, if it ends in any."""
        files = self.folder.glob("appendonlydir/*.incr.aof")
        file = max(files, key=lambda each: int(each.suffixes[-3][1:]), default=None)
        if file is None:
            return None
        with file.open("rb") as stream:
            size = length = stream.seek(0, os.SEEK_END)
            while length:
                start = stream.seek(max(0, length - BLOCK_BYTES))
                length = start + len(stream.read(length - start).rstrip(b"\0"))
                if length > start:
                    break
        return (file, length) if length < size else None

    def _appended(self) -> list[tuple[str, int]]:
        """The files that Redis has appended to since its last rewrite, with their sizes."""
        with suppress(OSError):
            files = sorted(self.folder.glob("appendonlydir/*.incr.aof"))
            return [(file.name, size) for file in files if (size := file.stat().st_size)]
        return []

    async def _rewrite(self) -> bool:
        async def info_when_idle() -> bytes:
            while True:
                info = await asyncio.to_thread(self._ask, b"INFO persistence") or b""
                if not re.search(rb"aof_rewrite_(in_progress|scheduled):1", info):
                    return info
                await asyncio.sleep(POLL_SECONDS)

        # One that is under way began too early to leave out the latest deletions.
        await info_when_idle()
        has_begun = (await asyncio.to_thread(self._ask, b"BGREWRITEAOF") or b"").startswith(b"+")
        return has_begun and b"aof_last_bgrewrite_status:ok" in await info_when_idle()

    def _arguments(self) -> list[str]:
        settings = DURABLE_SETTINGS | {
            "port": "0",
            "unixsocket": str(self._socket),
            "unixsocketperm": "600",
            "dir": str(self.folder),
            "save": "",
            "logfile": "redis.log",
            "loglevel": "warning",
            # A player's list of games then stays packed, which saves 0.9 KiB a player.
            "zset-max-listpack-value": "192",
        }
        return [part for name, value in settings.items() for part in (f"--{name}", value)]

    async def _end_leftover(self) -> None:
        """Only Linux can end a child with its parent; elsewhere a killed run leaves its Redis."""
        deadline = time.monotonic() + START_SECONDS
        while self.is_running and time.monotonic() < deadline:
            self._ask(b"SHUTDOWN")
            await asyncio.sleep(POLL_SECONDS)

    async def _wait_for(self, child: Child) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._ask(b"PING") != b"+PONG\r\n":
            if not child.is_alive or time.monotonic() > deadline:
                if fault := self.disk_fault():
                    raise UsageError(f"Redis did not start, since {fault}")
                if self.zeroed_tail():
                    raise UsageError(
                        "Redis did not start, since its file ends in zeros, as after a power cut: "
                        f"run `cellrace repair --data {shlex.quote(str(self.folder))}`"
                    )
                log, last = self.folder / "redis.log", ""
                with suppress(OSError, IndexError):
                    last = log.read_text(errors="replace").splitlines()[-1].partition(" # ")[2]
                raise UsageError(f"Redis did not start; see {log}. {last}")
            await asyncio.sleep(POLL_SECONDS)

    def _ask(self, command: bytes) -> bytes | None:
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(5)
            try:
                link.connect(str(self._socket))
                link.sendall(command + b"\r\n")
                return link.recv(65_536)
            except OSError:
                return None
