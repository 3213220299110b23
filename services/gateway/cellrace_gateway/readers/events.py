"""A gateway's copies of events. A log only grows, so a copy catches up by reading its tail."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from cellrace_gateway import turns
from cellrace_gateway.readers.heats import coming_heats
from cellrace_gateway.workers import Workers
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Tally
from cellrace_store import keys, topics
from cellrace_store.errors import StoreUnavailable
from cellrace_store.schema import commands, event_log
from cellrace_store.schema.event_log import Terms, decode_entries
from cellrace_store.schema.event_state import EventState, applied
from cellrace_store.schema.room_log import UnreadableLog
from cellrace_store.schema.updates import (
    Logged,
    Progressing,
)
from cellrace_store.store import Store

IDLE_SECONDS = 60.0
COPIES = 1000
# An update can be lost, so a copy that has had none is still checked this often.
TRUSTED_SECONDS = 3.0
PROGRESS_SECONDS = 0.5
# Copies that are not in use are dropped early while all their logs add up to more than this.
LOG_BYTES = 8 << 20
IN_USE_SECONDS = 3.0
_HEATS = "heats"


class EventCopy:
    """`progress` has the last tally heard of each running game, by round and player."""

    def __init__(self, event_id: str) -> None:
        self.id = event_id
        self.state: EventState
        self.length = 0
        self.progress: dict[int, dict[str, Tally]] = {}
        # Where spectators are delayed: what was heard and when, and the tallies before all that.
        self._heard: deque[tuple[int, Progressing]] = deque()
        self._earlier: dict[int, dict[str, Tally]] = {}
        # In the spectators' copy: a round, and how many ms of it they have been shown.
        self.shown_until: tuple[int, int] | None = None
        # Counts that rise with each change: of anything, and of what ranks one round.
        self.version = 0
        self.round_versions: dict[int, int] = {}
        self.changed = asyncio.Event()
        # When the gateway last heard that the log may have grown.
        self.logged_at = 0.0
        self.is_subscribed = False
        self.read_at = 0.0
        self.used_at = time.monotonic()
        self.reading: asyncio.Task[None] | None = None

    def take_entries(self, entries: list[event_log.Entry]) -> None:
        self.state = applied(self.state if self.length else None, entries)
        self.version += 1
        for entry in entries:
            if isinstance(entry, event_log.Dealt | event_log.Finished):
                self.round_versions[entry.round] = self.version
            elif isinstance(entry, event_log.Left | event_log.Started):
                self.round_versions = dict.fromkeys(self.round_versions, self.version)
        self.changed.set()

    def take_progress(self, update: Progressing, now: int, is_new: bool = True) -> None:
        self.version += 1
        if self.length and self.state.terms.delay and self.state.terms.pace == "live":
            self._heard.append((now, update))
            self._take_heard(now - 1000 * self.state.terms.delay)
        for game in update.games:
            tallies = self.progress.setdefault(game.round, {})
            if game.tally and (is_new or game.player not in tallies):
                tallies[game.player] = game.tally
                self.round_versions[game.round] = self.version
        self.changed.set()

    def progress_at(self, round_: int, moment: int) -> dict[str, Tally]:
        """The tallies that had been heard by then, which is at least the event's delay ago."""
        self._take_heard(moment)
        return self._earlier.get(round_, {})

    def _take_heard(self, moment: int) -> None:
        while self._heard and self._heard[0][0] <= moment:
            for game in self._heard.popleft()[1].games:
                if game.tally:
                    self._earlier.setdefault(game.round, {})[game.player] = game.tally


class EventReader:
    def __init__(self, store: Store, workers: Workers, heats: Sequence[int]) -> None:
        self._store = store
        self._workers = workers
        self._heats = tuple(heats)
        self._copies: dict[str, EventCopy] = {}
        workers.on_event_update = self._receive

    def coming_heats(self) -> Mapping[str, Terms]:
        topics.depend_on(_HEATS)
        return coming_heats(self._heats, self._store.clock.now() // 60_000 * 60_000)

    async def get(self, event_id: str, may_be_stale: bool = False) -> EventCopy:
        """The event with all that was stored before this call, unless it `may_be_stale`."""
        if not keys.is_event_id(event_id):
            raise no_such_event_error()
        copy = self._copies.get(event_id) or self._copies.setdefault(event_id, EventCopy(event_id))
        asked_at = copy.used_at = time.monotonic()
        topics.depend_on(topics.LOG + event_id)
        if may_be_stale:
            asked_at = max(asked_at - TRUSTED_SECONDS, copy.logged_at)
        if copy.read_at <= asked_at and copy.reading:
            # This read may have begun too early to serve. All who wait for it share the next.
            await asyncio.wait([copy.reading])
        if copy.read_at <= asked_at:
            copy.reading = copy.reading or turns.start_shared(partial(self._read_alone, copy))
            # A cancelled read would leave half of a tail applied.
            await asyncio.shield(copy.reading)
        if not copy.is_subscribed and not copy.state.has_ended:
            topics.recheck_in(TRUSTED_SECONDS)
        return copy

    async def find(self, event_id: str, may_be_stale: bool = False) -> EventCopy | None:
        try:
            return await self.get(event_id, may_be_stale)
        except RequestError:
            return None

    async def run(self) -> None:
        """Drop the copies that nobody uses, and note when a heat's time has come."""
        heats = self.coming_heats().keys()
        while True:
            await asyncio.sleep(1)
            if heats != (heats := self.coming_heats().keys()):
                self._workers.changes.note([_HEATS])
            self._drop_unused()

    def _drop_unused(self) -> None:
        now, size = time.monotonic(), 0
        for copy in self._copies.values():
            # Only a copy's subscription tells the trackers of a running event that it has changed.
            is_tracked = topics.LOG + copy.id in self._workers.changes.watches
            if is_tracked and copy.is_subscribed and not copy.state.has_ended:
                copy.used_at = now
        for index, copy in enumerate(sorted(self._copies.values(), key=lambda c: -c.used_at)):
            size += copy.length
            kept_for = IDLE_SECONDS if size <= LOG_BYTES else IN_USE_SECONDS
            if index >= COPIES or copy.used_at < now - kept_for:
                self._drop(copy)
                if copy.used_at == now:
                    self._workers.changes.note([topics.LOG + copy.id])

    async def _read_alone(self, copy: EventCopy) -> None:
        try:
            await self._read(copy)
        finally:
            copy.reading = None

    async def _read(self, copy: EventCopy) -> None:
        began, is_unheard = time.monotonic(), copy.logged_at < copy.read_at
        tail = b""
        if copy.length:
            # It starts one byte early, which tells a log with no news from one that has gone.
            key = keys.log(copy.id)
            tail = await self._store.connection.confirmed.call("GETRANGE", key, copy.length - 1, -1)
        # A heat that is still to come has not ended, so the archive cannot have it.
        heat = self.coming_heats().get(copy.id)
        read = self._store.logs.live if heat else self._store.logs.get
        if tail:
            tail = tail[1:]
        elif (log := await read(copy.id)) is not None:
            tail = log[copy.length :]
        elif heat and not copy.length:
            copy.state = EventState(event_log.Founded(self._store.clock.now(), None, heat))
        else:
            self._drop(copy)
            raise no_such_event_error()
        await self._apply(copy, tail)
        if tail and is_unheard:
            self._workers.changes.note([topics.LOG + copy.id])
        if not copy.is_subscribed and not copy.state.has_ended:
            await self._subscribe(copy)
        copy.read_at = math.inf if copy.state.has_ended else began

    async def _apply(self, copy: EventCopy, tail: bytes) -> None:
        length = copy.length + len(tail)
        try:
            for index, entries in enumerate(decode_entries(tail)):
                if index:
                    await asyncio.sleep(0)
                copy.take_entries(entries)
                copy.length = length
        except (UnreadableLog, ValueError, LookupError):
            self._drop(copy)
            raise RequestError("not_found", "this event's log is damaged") from None

    async def _subscribe(self, copy: EventCopy) -> None:
        """Without its worker an event can still be read, though with no progress."""
        with suppress(RequestError, StoreUnavailable, TimeoutError):
            async with asyncio.timeout(PROGRESS_SECONDS):
                await self._workers.subscribe(copy.id)
                copy.is_subscribed = True
                self._note_logged(copy)
                if any(copy.state.unfinished.values()):
                    reply = await self._workers.ask(commands.Look(copy.id, None))
                    assert isinstance(reply, Progressing)
                    copy.take_progress(reply, self._store.clock.now(), is_new=False)

    def _drop(self, copy: EventCopy) -> None:
        if self._copies.get(copy.id) is copy:
            del self._copies[copy.id]
            self._workers.unsubscribe(copy.id)

    def _receive(self, update: Logged | Progressing) -> None:
        if (copy := self._copies.get(update.event)) is None:
            return
        if isinstance(update, Progressing):
            copy.take_progress(update, self._store.clock.now())
            self._workers.changes.note([topics.PROGRESS + copy.id])
        else:
            self._note_logged(copy)
            copy.changed.set()

    def _note_logged(self, copy: EventCopy) -> None:
        copy.logged_at = time.monotonic()
        self._workers.changes.note([topics.LOG + copy.id])


def no_such_event_error() -> RequestError:
    return RequestError("not_found", "there is no such event")
