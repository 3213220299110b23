"""`cellrace repair`: mends what a power cut can do to a private Redis's append-only file."""

import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

from cellrace.errors import UsageError
from cellrace.location import run_briefly
from cellrace.private_redis import REPAIR_COPY_HOURS, PrivateRedis, default_folder


def repair(*, data: Path | None = None) -> int:
    """Cut the zeros that a power cut can leave at the end of Redis's file. A copy is kept.

    Parameters
    ----------
    data
        The folder of the private Redis. By default, cellrace in your data folder.
    """
    private = PrivateRedis(data or default_folder())
    if not private.exists:
        raise UsageError(f"there is no store in {private.folder}")
    try:
        with private.locked():
            if tail := private.zeroed_tail():
                _cut(*tail, private.folder / f"before-repair-{datetime.now(UTC):%Y%m%dT%H%M%S%fZ}")
            else:
                print("Redis's file does not end in zeros, so nothing was changed")
    except OSError as error:
        raise UsageError(f"cannot repair {private.folder}: {error}") from None

    async def load() -> None:
        async with private.running():
            print("Redis loads the store")

    run_briefly(load())
    return 0


def _cut(file: Path, length: int, copy: Path) -> None:
    """Nothing in the zeros was acknowledged. Redis itself drops a command that they cut short."""
    shutil.copytree(file.parent, copy)
    os.sync()
    zeros = file.stat().st_size - length
    os.truncate(file, length)
    print(f"Cut {zeros:,} zero bytes from the end of {file}. The files as they were are in {copy}")
    print(
        f"The copy can name deleted players, so the server removes it in {REPAIR_COPY_HOURS} hours"
    )
