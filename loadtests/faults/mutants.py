"""Patches that each take a safeguard out of a service, to show that the checker notices."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any
from unittest.mock import patch

from cellrace_store.history import logs
from cellrace_store.partition import lease
from cellrace_store.partition.commit import Commit
from cellrace_store.redis import connection
from cellrace_store.redis.replicas import Replicas
from cellrace_store.redis.scripts import script, script_of
from cellrace_store.store import Store


def no_epoch() -> None:
    """commit.lua checks the cursor, and no longer the epoch."""
    _edit_script("commit", "stored[1] ~= epoch or ", "")


def no_fence() -> None:
    """commit.lua checks neither the epoch, the cursor nor the stream."""
    _edit_script("commit", "is_stale or (to ~= from and not is_of_this_stream())", "false")


def publishes_first() -> None:
    """A worker publishes a batch, and only then commits it."""
    commit = lease.Lease.commit

    async def publish_then_commit(self: lease.Lease, batch: Commit) -> None:
        await self._publish(asyncio.sleep(0, 0), batch.publications)
        with patch.object(batch, "publications", []):
            await commit(self, batch)

    patch.object(lease.Lease, "commit", publish_then_commit).start()


def no_wait() -> None:
    """A worker does not wait for the replicas."""
    patch.object(Replicas, "awaited", lambda self, node: 0).start()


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


def starts_in_outage() -> None:
    """A round that fell due in an outage is taken to have started then."""
    from cellrace_game.event import rounds

    advance = rounds.advance
    patch.object(rounds, "advance", lambda event, now, _, out: advance(event, now, 0, out)).start()


def drops_first() -> None:
    """The archiver lets Redis drop a log, and only then commits it to the archive."""
    commit, release = logs.commit, logs.release
    held: dict[str, bytes] = {}

    async def hold(store: Store, read: Mapping[str, bytes]) -> dict[str, logs.Rows]:
        held.clear()
        held.update(read)
        ended = [subject for subject, log in read.items() if logs._rows(subject, log, 0).log]
        marks = dict(await logs._marks(store))
        await release(store, {subject: marks[subject] for subject in read}, ended)
        return {}

    patch.object(logs, "commit", hold).start()
    patch.object(logs, "release", lambda store, *_: commit(store, held)).start()


# For each name, the service that it is a mutant of, and its patch.
MUTANTS: dict[str, tuple[str, Callable[[], None]]] = {
    "no-epoch": ("game", no_epoch),
    "no-fence": ("game", no_fence),
    "publishes-first": ("game", publishes_first),
    "no-wait": ("game", no_wait),
    "forgets-deadlines": ("game", forgets_deadlines),
    "never-catches-up": ("gateway", never_catches_up),
    "rates-twice": ("daily", rates_twice),
    "starts-in-outage": ("game", starts_in_outage),
    "drops-first": ("daily", drops_first),
}


def _edit_script(name: str, old: str, new: str) -> None:
    source = script(name).source
    if source.count(old) != 1:
        raise SystemExit(f"{name}.lua no longer holds {old!r}: bring the mutant up to date")
    edited = script_of(source.replace(old, new))
    patch.object(connection, "script", lambda n: edited if n == name else script(n)).start()
