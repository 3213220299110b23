"""Services with a safeguard taken out, to show that the checker notices.

`python -m loadtests.faults.mutants MUTANT SERVICE` patches this process, then runs the service.
"""

import hashlib
import sys
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

from cellrace.main import main
from cellrace_store.partition import lease
from cellrace_store.partition.commit import Batch
from cellrace_store.redis import connection
from cellrace_store.redis.scripts import Script, script


def no_epoch() -> None:
    """commit.lua checks the cursor, and no longer the epoch."""
    _edit_script("commit", "stored[1] ~= epoch or ", "")


def no_fence() -> None:
    """commit.lua checks neither the epoch nor the cursor."""
    _edit_script("commit", "stored[1] ~= epoch or stored[2] ~= from", "false")


def publishes_first() -> None:
    """A worker publishes a batch, and only then commits it."""
    commit = lease.Lease.commit

    async def publish_then_commit(self: lease.Lease, batch: Batch) -> None:
        flat = batch.publications()
        pairs = zip(flat[::2], flat[1::2], strict=True)
        for reply in self._link.pipeline([("SPUBLISH", *pair) for pair in pairs]):
            await reply
        with patch.object(batch, "publications", list):
            await commit(self, batch)

    patch.object(lease.Lease, "commit", publish_then_commit).start()


def forgets_deadlines() -> None:
    """A partition's new owner does not load the stored deadlines."""

    async def none(self: lease.Lease) -> dict[str, int]:
        return {}

    patch.object(lease.Lease, "deadlines", none).start()


def never_catches_up() -> None:
    """A gateway does not ask for a snapshot when it has missed an event."""
    patch("cellrace_gateway.rooms.feeds.Feeds._catch_up", lambda self, feed: None).start()


def rates_twice() -> None:
    """The daily service handles each result twice, and rate.lua does not know a race again."""
    from cellrace_daily import ranking

    handle = ranking.handle

    async def handle_twice(*arguments: Any) -> None:
        await handle(*arguments)
        await handle(*arguments)

    _edit_script("rate", "redis.call('EXISTS', race) == 1", "false")
    patch.object(ranking, "handle", handle_twice).start()


# For each name, the service that it is a mutant of, and its patch.
MUTANTS: dict[str, tuple[str, Callable[[], None]]] = {
    "no-epoch": ("game", no_epoch),
    "no-fence": ("game", no_fence),
    "publishes-first": ("game", publishes_first),
    "forgets-deadlines": ("game", forgets_deadlines),
    "never-catches-up": ("gateway", never_catches_up),
    "rates-twice": ("daily", rates_twice),
}


def _edit_script(name: str, old: str, new: str) -> None:
    source = script(name).source
    if source.count(old) != 1:
        raise SystemExit(f"{name}.lua no longer holds {old!r}: bring the mutant up to date")
    source = source.replace(old, new)
    edited = Script(source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest())
    for module in (connection, lease):
        patch.object(module, "script", lambda n: edited if n == name else script(n)).start()


if __name__ == "__main__":
    MUTANTS[sys.argv.pop(1)][1]()
    main()
