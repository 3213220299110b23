"""The loop of one partition under one lease: read a batch, apply it, commit it."""

import asyncio
import logging
import time
from collections.abc import Mapping
from itertools import repeat

from cellrace_game import metrics
from cellrace_game.partition.batch import Batch, needs_log
from cellrace_game.partition.cache import Cache, Timed
from cellrace_game.partition.deadlines import Deadlines
from cellrace_game.partition.effects import Effects
from cellrace_game.partition.match_queue import MatchQueue
from cellrace_game.partition.progress import Progress
from cellrace_game.partition.storing import store_event, store_room
from cellrace_game.room.state import Room
from cellrace_protocol.limits import ANSWER_SECONDS
from cellrace_protocol.shapes import Player
from cellrace_solver.pool import SolverPool
from cellrace_store import topics
from cellrace_store.metrics import STAGES
from cellrace_store.partition.commit import Commit
from cellrace_store.partition.lease import Entry, Lease
from cellrace_store.partition.sender import Sender
from cellrace_store.schema.commands import (
    AskHint,
    FindMatch,
    ListSeekers,
    Look,
    Probe,
    Refresh,
    Report,
    Tick,
    Withdraw,
)
from cellrace_store.schema.effects import Effect, Send
from cellrace_store.schema.event_commands import NextGame, Progressed, SetGame
from cellrace_store.store import Store

PENDING_EFFECTS = 50_000
UNHANDLED_RESULTS = 100_000
TIDY_MS = 2000
# A worker that is this far behind its stream has been out, as far as a round's start goes.
OUTAGE_MS = 1500
# Once nobody waits for their answer, these are not worth the work, or would do harm.
_PERISHABLE = (Look, Probe, Report, FindMatch, ListSeekers, AskHint, NextGame, Progressed)

_IN_STREAM, _APPLIED, _COMMITTED = map(STAGES.of, ("in_stream", "applied", "committed"))

logger = logging.getLogger(__name__)


class Partition:
    """Any failure of the store ends `run`, and all that is in memory is thrown away with it."""

    def __init__(
        self, lease: Lease, store: Store, sender: Sender, solver: SolverPool, countdown_ms: int
    ) -> None:
        self.lease = lease
        self._store = store
        self._sender = sender
        self._cache = Cache(lease, store, countdown_ms, on_loaded=self._tick)
        self._effects = Effects(lease, store, sender, solver)
        self._progress = Progress(store, sender)
        self._queue = MatchQueue()
        self._deadlines = Deadlines(store.clock, self._tick)
        self._resumed_at = store.clock.now()
        self._tidied_at = 0
        self._lag_ms = 0

    @property
    def rooms(self) -> int:
        """How many rooms and events are in memory."""
        return len(self._cache.cached)

    async def run(self) -> None:
        reporting = asyncio.create_task(self._progress.run())
        try:
            for subject, at in (await self.lease.deadlines()).items():
                self._deadlines.set(subject, at)
            for effect_id, effect in (await self.lease.effects()).items():
                self._effects.start(effect_id, effect)
            while True:
                await self._handle(await self.lease.read())
        finally:
            self._deadlines.stop()
            tasks = [reporting, *(each.task for each in self._cache.loading.values())]
            for task in tasks:
                task.cancel()
            self._lag_ms = 0
            self._count(rooms=0)
            await asyncio.gather(*tasks, *self._effects.cancel(), return_exceptions=True)

    def keep_time(self) -> None:
        """Call this about ten times a second."""
        self.lease.renew_if_due()
        self._deadlines.look()

    def refresh(self, players: Mapping[str, Player]) -> None:
        """Tell the rooms in memory who these players now are. Others learn it when loaded."""
        for cached in self._cache.cached.values():
            if isinstance(room := cached.subject, Room):
                for player in players.keys() & room.record.players:
                    command = Refresh(room.id, None, players[player])
                    self._sender.send(self.lease.partition, command)

    async def _handle(self, entries: list[Entry]) -> None:
        began, commands = time.monotonic(), self._timed(entries)
        batch = await self._apply(commands)
        applied_at = time.monotonic()
        await self._commit(batch)
        _IN_STREAM.observe(self._lag_ms / 1000, len(commands))
        _APPLIED.observe(applied_at - began, len(commands))
        _COMMITTED.observe(time.monotonic() - applied_at, len(commands))

    async def _apply(self, commands: Timed) -> Batch:
        """Apply a batch. Where a command raises, begin again from the logs without it."""
        if self._cache.loading:
            commands = self._cache.take_loaded() + commands
        faulty: set[int] = set()
        while True:
            batch = await self._new_batch(commands)
            for index, (now, command) in enumerate(commands):
                try:
                    if index in faulty:
                        batch.fail(command, "unavailable", "the server failed on this request")
                    else:
                        batch.apply(command, now)
                except Exception:
                    logger.exception("%s failed in room %r", type(command).__name__, command.room)
                    metrics.FAULTS.inc()
                    faulty.add(index)
                    break
            else:
                return batch
            for subject in batch.touched:
                del self._cache.cached[subject]

    def _timed(self, entries: list[Entry]) -> Timed:
        now, offset = self.lease.redis_time(), self._store.clock.offset
        timed: Timed = []
        for sent_at, commands in entries:
            if now - sent_at > 1000 * ANSWER_SECONDS:
                commands = [each for each in commands if type(each) not in _PERISHABLE]
            timed += zip(repeat(sent_at + offset), commands)
        self._lag_ms = now - entries[0][0] if entries and now > entries[0][0] else 0
        if self._lag_ms > OUTAGE_MS:
            self._resumed_at = now + offset
        metrics.COMMANDS.inc(len(timed))
        return timed

    async def _new_batch(self, commands: Timed) -> Batch:
        cached, pairings, players = self._cache.cached, {}, {}
        if absent := [command for _, command in commands if command.room not in cached]:
            await self._cache.load(list({each.room for each in absent if needs_log(each)}))
            tickets = {each.ticket for each in absent if isinstance(each, FindMatch | Withdraw)}
            if unknown := [ticket for ticket in tickets if ticket not in self._queue]:
                pairings = await self.lease.pairings(unknown)
            if entrants := [each.player for each in absent if isinstance(each, SetGame)]:
                players = await self._store.players.named(entrants)
        is_overloaded = (
            len(self._effects) > PENDING_EFFECTS or self.lease.results_backlog > UNHANDLED_RESULTS
        )
        given = (pairings, players, is_overloaded, self._resumed_at)
        return Batch(self._cache, self._queue, self._effects, *given)

    async def _commit(self, batch: Batch) -> None:
        commit, now = Commit(self.lease.keys), self._store.clock.now()
        deadlines = self._store_logs(batch, commit, now)
        effects = {}
        for effect in batch.out.effects and _merged(batch.out.effects):
            effects[self._effects.new_id()] = effect
        for subject, at in deadlines.items():
            commit.set_deadline(subject, at)
        for effect_id in batch.ended_effects:
            commit.end_effect(effect_id)
        for effect_id, effect in effects.items():
            commit.add_effect(effect_id, effect)
        for ticket, pairing in batch.new_pairings.items():
            commit.write_pairing(ticket, pairing)
        for result in batch.out.results:
            commit.add_result(result)
        commit.publish(batch.out.updates)

        await self.lease.commit(commit)

        metrics.COMMITS.inc()
        topics.announce(self._store.connection, *self._queue.take_changed_topics())
        for subject, at in deadlines.items():
            self._deadlines.set(subject, at)
        for effect_id in batch.ended_effects:
            self._effects.end(effect_id)
        for effect_id, effect in effects.items():
            self._effects.start(effect_id, effect)
        for timed in batch.waiting:
            self._cache.loading[timed[1].room].waiting.append(timed)
        if abs(now - self._tidied_at) > TIDY_MS:
            self._tidied_at = now
            self._cache.evict(now)
            self._queue.drop_silent(now)
            self._count(self.rooms)

    def _count(self, rooms: int) -> None:
        """Bring the gauges up to date, which costs too much to do for each batch."""
        metrics.ROOMS.labels(self.lease.partition).set(rooms)
        metrics.STREAM_LAG.labels(self.lease.partition).set(self._lag_ms / 1000)

    def _store_logs(self, batch: Batch, commit: Commit, now: int) -> dict[str, int | None]:
        """Return the deadlines that have changed."""
        store = self._store
        deadlines: dict[str, int | None] = dict.fromkeys(batch.void_deadlines)
        for cached in batch.touched.values():
            subject, cached.used_at = cached.subject, now
            if subject.deadline != self._deadlines.at.get(subject.id):
                deadlines[subject.id] = subject.deadline
            if isinstance(subject, Room):
                if subject.is_changed or subject.new_moves:
                    store_room(commit, subject, cached, now, store.lifetimes)
                self._progress.note(subject)
                if subject.record.phase == "ended":
                    self._cache.put_away(subject)
            else:
                store_event(commit, subject, now)
                if subject.state.has_ended:
                    del self._cache.cached[subject.id]
        return deadlines

    def _tick(self, subject: str) -> None:
        self._sender.send(self.lease.partition, Tick(subject, None))


def _merged(effects: list[Effect]) -> list[Effect]:
    """When a round ends, thousands of rooms each send a result. One effect carries them all."""
    sends = [effect for effect in effects if isinstance(effect, Send)]
    if len(sends) < 2:
        return effects
    merged = Send(sends[0].room, [command for send in sends for command in send.commands])
    return [merged, *(effect for effect in effects if not isinstance(effect, Send))]
