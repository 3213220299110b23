"""Runs a partition's pending effects, each until the commit that takes its outcome."""

import asyncio
import logging
from contextlib import suppress

from cellrace_game.partition import effect_work
from cellrace_solver.pool import PoolBroken, PoolBusy, SolverPool
from cellrace_store.errors import StoreUnavailable
from cellrace_store.partition.lease import Lease
from cellrace_store.partition.sender import Sender
from cellrace_store.schema.commands import Outcome
from cellrace_store.schema.effects import Effect, Index, ListEvent, Listing, NoteEntry
from cellrace_store.store import Store

RETRY_SECONDS = 0.25
RESEND_SECONDS = 1.0
LONGEST_PAUSE = 8.0
# Those that run together share an fsync. With few, a crowd's would keep a slow disk busy for long.
LIST_WRITES_AT_ONCE = 32
_LIST_WRITES = (Index, Listing, ListEvent, NoteEntry)

logger = logging.getLogger(__name__)


class Effects:
    def __init__(self, lease: Lease, store: Store, sender: Sender, solver: SolverPool) -> None:
        self._lease = lease
        self._store = store
        self._sender = sender
        self._solver = solver
        self._count = 0
        self._pending: dict[str, asyncio.Event] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._last_in_line: dict[object, asyncio.Event] = {}
        self._list_turns = asyncio.Semaphore(LIST_WRITES_AT_ONCE)

    def __len__(self) -> int:
        return len(self._pending)

    def __contains__(self, effect_id: object) -> bool:
        return effect_id in self._pending

    def new_id(self) -> str:
        """Ids sort in the order of their making."""
        self._count += 1
        return f"{self._lease.epoch:09}-{self._count:012}"

    def start(self, effect_id: str, effect: Effect) -> None:
        self._pending[effect_id] = done = asyncio.Event()
        before = None
        # A room's entries in lists must be written in order: "ended" after "running".
        if isinstance(effect, _LIST_WRITES):
            before = self._last_in_line.get(_line_of(effect))
            self._last_in_line[_line_of(effect)] = done
        task = asyncio.create_task(self._run(effect_id, effect, before, done))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def end(self, effect_id: str) -> None:
        self._pending.pop(effect_id).set()

    def cancel(self) -> list[asyncio.Task[None]]:
        for task in self._tasks:
            task.cancel()
        return list(self._tasks)

    async def _run(
        self, effect_id: str, effect: Effect, before: asyncio.Event | None, done: asyncio.Event
    ) -> None:
        if before is not None:
            await before.wait()
        outcome = await self._outcome(effect_id, effect)
        pause = RESEND_SECONDS
        while not done.is_set():
            self._sender.send(self._lease.partition, outcome)
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await done.wait()
            pause = min(2 * pause, LONGEST_PAUSE)
        if self._last_in_line.get(_line_of(effect)) is done:
            del self._last_in_line[_line_of(effect)]

    async def _outcome(self, effect_id: str, effect: Effect) -> Outcome:
        pause = RETRY_SECONDS
        while True:
            try:
                if self._lease.is_fresh:
                    return await self._perform(effect_id, effect)
            except (StoreUnavailable, PoolBusy, PoolBroken) as error:
                logger.debug("An effect of %s waits: %s", effect.room, error)
            except Exception:
                logger.exception("An effect of %s failed", effect.room)
                pause = LONGEST_PAUSE
            await asyncio.sleep(pause)

    async def _perform(self, effect_id: str, effect: Effect) -> Outcome:
        if not isinstance(effect, _LIST_WRITES):
            return await effect_work.perform(effect_id, effect, self._store, self._solver)
        # Lists can wait, so in a rush they leave the connections to the claims.
        async with self._list_turns:
            return await effect_work.perform(effect_id, effect, self._store, self._solver)


def _line_of(effect: Effect) -> object:
    """An event's thousands of entries need an order only for each player."""
    return (effect.room, effect.player) if isinstance(effect, NoteEntry) else effect.room
