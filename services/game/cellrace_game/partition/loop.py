"""The loop of one partition under one lease: read a batch, apply it, commit it."""

import asyncio
import logging

from cellrace_game import metrics
from cellrace_game.partition.batch import Turn, needs_room
from cellrace_game.partition.deadlines import Deadlines
from cellrace_game.partition.effects import Effects
from cellrace_game.partition.match_queue import MatchQueue
from cellrace_game.partition.room_cache import Shelf
from cellrace_game.room.changes import Output
from cellrace_protocol.limits import ANSWER_SECONDS
from cellrace_solver.pool import SolverPool
from cellrace_store.partition.lease import Entry, Lease
from cellrace_store.partition.sender import Sender
from cellrace_store.schema.commands import (
    AskHint,
    Command,
    Look,
    Probe,
    Report,
    Seek,
    Tick,
    Withdraw,
)
from cellrace_store.store import Store

PENDING_EFFECTS = 50_000
UNHANDLED_RESULTS = 100_000
TIDY_MS = 2000
# Once nobody waits for their answer, these are not worth the work, or would do harm.
_PERISHABLE = (Look, Probe, Report, Seek, AskHint)

logger = logging.getLogger(__name__)


class Partition:
    """Any failure of the store ends `run`, and all that is in memory is thrown away with it."""

    def __init__(self, lease: Lease, store: Store, sender: Sender, solver: SolverPool) -> None:
        self._lease = lease
        self._store = store
        self._sender = sender
        self._shelf = Shelf(lease, store)
        self._effects = Effects(lease, store, sender, solver)
        self._queue = MatchQueue()
        self._deadlines = Deadlines({})
        self._tidied_at = 0
        self._lag = metrics.STREAM_LAG.labels(lease.partition)

    async def run(self) -> None:
        self._deadlines = Deadlines(await self._lease.deadlines())
        ticking = asyncio.create_task(self._deadlines.run(self._store.clock, self._tick))
        try:
            for effect_id, effect in (await self._lease.effects()).items():
                self._effects.start(effect_id, effect)
            while True:
                await self._commit(await self._apply(await self._lease.read()))
        finally:
            ticking.cancel()
            self._lag.set(0)
            metrics.ROOMS.labels(self._lease.partition).set(0)
            await asyncio.gather(ticking, *self._effects.cancel(), return_exceptions=True)

    async def _apply(self, entries: list[Entry]) -> Turn:
        """Apply a batch. Where a command raises, begin again from the logs without it."""
        commands = self._timed(entries)
        faulty: set[int] = set()
        while True:
            turn = await self._new_turn(commands)
            for index, (now, command) in enumerate(commands):
                try:
                    if index in faulty:
                        turn.fail(command, "unavailable", "the server failed on this request")
                    else:
                        turn.apply(command, now)
                except Exception:
                    logger.exception("%s failed in room %r", type(command).__name__, command.room)
                    metrics.FAULTS.inc()
                    faulty.add(index)
                    break
            else:
                return turn
            for room_id in turn.touched:
                del self._shelf.rooms[room_id]

    def _timed(self, entries: list[Entry]) -> list[tuple[int, Command]]:
        now, offset, timed = self._lease.redis_time(), self._store.clock.offset, []
        for sent_at, commands in entries:
            if now - sent_at > 1000 * ANSWER_SECONDS:
                commands = [each for each in commands if type(each) not in _PERISHABLE]
            timed += [(sent_at + offset, command) for command in commands]
        self._lag.set(max(0, now - entries[0][0]) / 1000 if entries else 0)
        metrics.COMMANDS.inc(len(timed))
        return timed

    async def _new_turn(self, commands: list[tuple[int, Command]]) -> Turn:
        rooms, pairings = self._shelf.rooms, {}
        if elsewhere := [command for _, command in commands if command.room not in rooms]:
            await self._shelf.load(list({each.room for each in elsewhere if needs_room(each)}))
            tickets = {each.ticket for each in elsewhere if isinstance(each, Seek | Withdraw)}
            if unknown := [ticket for ticket in tickets if ticket not in self._queue]:
                pairings = await self._lease.pairings(unknown)
        is_overloaded = (
            len(self._effects) > PENDING_EFFECTS or self._lease.results_backlog > UNHANDLED_RESULTS
        )
        out = Output(self._lease.keys)
        return Turn(out, self._shelf, self._queue, pairings, self._effects, is_overloaded)

    async def _commit(self, turn: Turn) -> None:
        out, now = turn.out, self._store.clock.now()
        deadlines: dict[str, int | None] = dict.fromkeys(turn.void_deadlines)
        for room in turn.touched.values():
            room.store(now, self._store.lifetimes, out)
            room.used_at = now
            if room.deadline != self._deadlines.get(room.id):
                deadlines[room.id] = room.deadline
            if room.record.phase == "ended":
                self._shelf.put_away(room)
        for room_id, at in deadlines.items():
            out.set_deadline(room_id, at)
        effects = {self._effects.new_id(): effect for effect in out.effects}
        for effect_id, effect in effects.items():
            out.add_effect(effect_id, effect)

        await self._lease.commit(out)

        metrics.COMMITS.inc()
        for room_id, at in deadlines.items():
            self._deadlines.set(room_id, at)
        for effect_id in turn.ended_effects:
            self._effects.end(effect_id)
        for effect_id, effect in effects.items():
            self._effects.start(effect_id, effect)
        if abs(now - self._tidied_at) > TIDY_MS:
            self._tidied_at = now
            self._shelf.evict(now)
            self._queue.drop_silent(now)
            metrics.ROOMS.labels(self._lease.partition).set(len(self._shelf.rooms))

    def _tick(self, room: str) -> None:
        self._sender.send(self._lease.partition, Tick(room, None))
