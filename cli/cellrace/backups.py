"""`cellrace backup` and `cellrace restore`."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import rich.progress
from rich.console import Console

from cellrace.errors import UsageError
from cellrace.location import LOCATION, Location, run_briefly
from cellrace.settings import check_range
from cellrace_store.backup import restore as restoring
from cellrace_store.backup.file import Reader
from cellrace_store.backup.save import Progress, Saved, note_backup, save
from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.redis.address import without_secrets
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.rights import check_denial
from cellrace_store.store import Store

DATED_NAME = "cellrace-%Y%m%dT%H%M%SZ.backup"
DATED_NAMES = f"cellrace-{'[0-9]' * 8}T{'[0-9]' * 6}Z.backup"


def backup(file: Path, /, *, keep: int | None = None, location: Location = LOCATION) -> int:
    """Write all stored data, as of one moment, to a file. Games may be running.

    Parameters
    ----------
    file
        The backup. An earlier one there is replaced only by a whole new one.
    keep
        FILE is then a folder, which gets a backup named by its time and keeps this many.
    """
    if keep is not None:
        check_range("keep", keep, 1, 100_000)
        file /= datetime.now(UTC).strftime(DATED_NAME)

    async def work(store: Store) -> Saved:
        with _replacing(file) as stream, _progress_bars() as progress:
            saved = await save(store.connection, location.archive_url, stream, progress)
        await note_backup(store.connection, saved)
        return saved

    try:
        # A file that cannot be written is found out before a private Redis is loaded for it.
        _check_writable(file)
        saved = location.use(work, as_it_is=True)
        size = file.stat().st_size
        if keep is not None:
            others = sorted(set(file.parent.glob(DATED_NAMES)) - {file}, reverse=True)
            for old in others[keep - 1 :]:
                old.unlink()
    except OSError as error:
        raise UsageError(f"cannot write {file}: {error.strerror}") from None
    rows = f" and {saved.rows:,} rows of the archive" if saved.rows else ""
    pause = f"; writes waited {1000 * saved.moment.paused:.0f} ms" if saved.moment.paused else ""
    print(f"Saved Redis's keys{rows} in {size:,} bytes to {file}{pause}")
    return 0


def restore(file: Path, /, *, location: Location = LOCATION) -> int:
    """Fill an empty store from a backup. Start the services afterwards.

    Parameters
    ----------
    file
        A file that `cellrace backup` wrote.
    """
    archive = location.archive_url
    with ExitStack() as stack:
        try:
            stream: BinaryIO = stack.enter_context(file.open("rb"))
            if not stream.seekable():
                # All of it is checked before any of it is written, so it is read twice.
                piped, stream = stream, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(piped, stream)
            saved = Reader(stream, str(file))
        except OSError as error:
            raise UsageError(f"cannot read {file}: {error.strerror}") from None
        except StoreUnusable as error:
            raise UsageError(str(error)) from None
        restored = run_briefly(_restore(saved, location, archive))
    moment = datetime.fromtimestamp(saved.end.taken_at / 1000, UTC)
    rows = f" and {restored.rows:,} rows" if restored.rows else ""
    print(f"Restored {restored.keys:,} keys{rows} as of {moment:%Y-%m-%d %H:%M:%S} UTC")
    return 0


async def _restore(saved: Reader, location: Location, archive: str) -> restoring.Restored:
    async with location.url(may_be_new=True) as url:
        try:
            connection = await Connection.open(url, location.replicas)
        except StoreUnavailable as error:
            check_denial(error)
            raise UsageError(f"cannot reach Redis at {without_secrets(url)}: {error}") from None
        try:
            with _progress_bars() as progress:
                return await restoring.restore(connection, archive, saved, progress)
        except StoreUnavailable as error:
            raise UsageError(f"the restore did not finish, so run it again: {error}") from None
        finally:
            await connection.close()


@contextmanager
def _progress_bars() -> Iterator[Progress]:
    """One for each thing that is counted, and only on a terminal."""
    is_shown = sys.stderr.isatty()
    bars = rich.progress.Progress(
        console=Console(stderr=True), transient=True, disable=not is_shown
    )
    tasks: dict[str, rich.progress.TaskID] = {}

    def show(what: str, done: int, total: int) -> None:
        if what not in tasks:
            tasks[what] = bars.add_task(what)
        bars.update(tasks[what], completed=done, total=total)

    with bars:
        yield show


def _check_writable(file: Path) -> None:
    target = Path(os.path.realpath(file))
    if target.exists() and not target.is_file():
        raise UsageError(f"{file} is not a plain file; for a folder of backups, add --keep N")
    tempfile.TemporaryFile(dir=target.parent).close()


@contextmanager
def _replacing(file: Path) -> Iterator[BinaryIO]:
    """A private file that takes the place of `file` once all of it is on disk."""
    target = Path(os.path.realpath(file))
    descriptor, draft = tempfile.mkstemp(".part", ".cellrace-", target.parent)
    try:
        with open(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
