"""`cellrace backup` and `cellrace restore`."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from cellrace.errors import UsageError
from cellrace.location import LOCATION, Location, run_briefly
from cellrace_store.backup import restore as restoring
from cellrace_store.backup.file import Backup, read_backup, write_backup
from cellrace_store.backup.live_copy import take_snapshot
from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.redis.connection import Connection, without_secrets


def backup(file: Path, /, *, location: Location = LOCATION) -> int:
    """Write all stored data, as of one moment, to a file. Games may be running.

    Parameters
    ----------
    file
        The backup. An earlier one there is replaced only by a whole new one.
    """
    try:
        with _replacing(file) as stream:
            snapshot = location.use(lambda store: take_snapshot(store.connection), as_it_is=True)
            write_backup(snapshot, stream)
            size = stream.tell()
    except OSError as error:
        raise UsageError(f"cannot write {file}: {error.strerror}") from None
    pause = f"; writes waited {1000 * snapshot.paused:.0f} ms" if snapshot.paused else ""
    print(f"Saved {len(snapshot.items):,} keys in {size:,} bytes to {file}{pause}")
    return 0


def restore(file: Path, /, *, location: Location = LOCATION) -> int:
    """Fill an empty store from a backup. Start the services afterwards.

    Parameters
    ----------
    file
        A file that `cellrace backup` wrote.
    """
    try:
        with file.open("rb") as stream:
            saved = read_backup(stream, str(file))
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except StoreUnusable as error:
        raise UsageError(str(error)) from None
    run_briefly(_restore(saved, location))
    moment = datetime.fromtimestamp(saved.taken_at / 1000, UTC)
    print(f"Restored {len(saved.encoded):,} keys as of {moment:%Y-%m-%d %H:%M:%S} UTC")
    return 0


async def _restore(saved: Backup, location: Location) -> None:
    async with location.url(may_be_new=True) as url:
        try:
            connection = await Connection.open(url)
        except StoreUnavailable as error:
            raise UsageError(f"cannot reach Redis at {without_secrets(url)}: {error}") from None
        try:
            await restoring.restore(connection, saved)
        except StoreUnavailable as error:
            raise UsageError(f"the restore did not finish, so run it again: {error}") from None
        finally:
            await connection.close()


@contextmanager
def _replacing(file: Path) -> Iterator[BinaryIO]:
    """A private file that takes the place of `file` once all of it is on disk."""
    target = Path(os.path.realpath(file))
    if target.exists() and not target.is_file():
        raise UsageError(f"{file} is not a plain file")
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
