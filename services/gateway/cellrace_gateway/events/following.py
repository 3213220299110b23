"""Keeps an event's followers current, at a cost that does not grow with the number of moves."""

import asyncio
import logging
import time
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from cellrace_gateway.events import answers, entrant_names
from cellrace_gateway.events.digest import Digest
from cellrace_gateway.events.spectated import copy_for, is_delayed
from cellrace_gateway.events.standings import table_of
from cellrace_gateway.readers.events import TRUSTED_SECONDS, EventCopy, EventReader
from cellrace_gateway.rooms.client import Client
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import (
    FOLLOWED_EVENTS,
)
from cellrace_protocol.shapes import Player, Ref
from cellrace_store.errors import StoreUnavailable
from cellrace_store.store import Store

DIGEST_SECONDS = 0.5
# A crowd gets its digests less often, so that they take a bounded share of the CPU.
SECONDS_A_FOLLOWER = 0.000_5
LONGEST_DIGEST_SECONDS = 1.0
SHORTEST_TURN_SECONDS = 0.05
FOLLOWERS_A_SLICE = 40

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class _Told:
    """What a follower was last sent: the event's course, their own part in it, and the digest."""

    course: Hashable
    own: Hashable
    digest: int = 0


class EventFeed:
    def __init__(self, store: Store, reader: EventReader, copy: EventCopy) -> None:
        self.followers: dict[Client, _Told] = {}
        self._store = store
        self._reader = reader
        self._copy = copy
        self._names: dict[str, Player] = {}
        self._renamed: set[str] = set()
        self._course: Hashable = None
        self._digested = -1
        self._digest_due = 0.0
        # Spectators who are behind see the standings change while the event itself does not.
        self._has_delayed = False

    def enter(self, client: Client, copy: EventCopy, names: answers.Names, ref: Ref) -> None:
        message = answers.event_message(copy, client.player, names)
        message.ref = ref
        client.send(message)
        self.followers[client] = _Told(_course(copy, names), _own(copy, client.player))
        self._digested = -1
        self._copy.changed.set()

    def refresh(self, players: set[str]) -> None:
        self._renamed |= players & self._names.keys()
        if self._renamed or players & self._copy.state.entrants.keys():
            self._digested = -1
            self._copy.changed.set()

    async def run(self) -> None:
        """Return when the last follower has left."""
        while self.followers:
            try:
                await self._turn()
            except RequestError as error:
                self._dismiss(error)
            except StoreUnavailable:
                await asyncio.sleep(DIGEST_SECONDS)
            except Exception:
                logger.exception("Could not update the followers of %s", self._copy.id)
                await asyncio.sleep(TRUSTED_SECONDS)
            await asyncio.sleep(SHORTEST_TURN_SECONDS)
            is_owed = self._digested != self._copy.version or self._has_delayed
            wait = self._digest_due - time.monotonic() if is_owed else TRUSTED_SECONDS
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._copy.changed.wait()

    async def _turn(self) -> None:
        self._copy.changed.clear()
        copy = await self._reader.get(self._copy.id, may_be_stale=True)
        if copy is not self._copy:
            self._copy, self._digested = copy, -1
        await self._learn_names([copy.state.host])
        if (course := _course(copy, self._names)) != self._course:
            self._course = course
            await self._tell(None)
        began = time.monotonic()
        if (self._digested != copy.version or self._has_delayed) and began >= self._digest_due:
            table = await table_of(copy)
            names = await entrant_names.names_in(self._store, copy, table)
            self._digested = table.version
            digest, delayed = Digest(copy, table, names), None
            self._has_delayed = self._has_delayed_followers()
            if self._has_delayed:
                past = await table_of(copy_for(copy, None, self._store.clock.now()))
                delayed = Digest(copy, past, await entrant_names.names_in(self._store, copy, past))
            await self._tell(digest, delayed)
            gap = min(LONGEST_DIGEST_SECONDS, SECONDS_A_FOLLOWER * len(self.followers))
            self._digest_due = max(began + gap, time.monotonic() + DIGEST_SECONDS)

    def _has_delayed_followers(self) -> bool:
        copy = self._copy
        return is_delayed(copy, None) and any(is_delayed(copy, c.player) for c in self.followers)

    async def _learn_names(self, players: Iterable[str | None]) -> None:
        renamed = self._renamed.copy()
        unknown = [player for player in players if player and player not in self._names]
        if unknown or renamed:
            self._names |= await answers.names_of(self._store, [*unknown, *renamed])
            self._renamed -= renamed

    async def _tell(self, live: Digest | None, delayed: Digest | None = None) -> None:
        copy, names, followers = self._copy, self._names, list(self.followers.items())
        for start in range(0, len(followers), FOLLOWERS_A_SLICE):
            course, began = _course(copy, names), time.perf_counter()
            for client, told in followers[start : start + FOLLOWERS_A_SLICE]:
                if self.followers.get(client) is not told:
                    continue
                player = client.player
                if told.own != (own := _own(copy, player)) or told.course != course:
                    told.course, told.own = course, own
                    client.outbox.append(
                        client.codec.encode(answers.event_message(copy, player, names))
                    )
                digest = delayed if is_delayed(copy, player) else live
                if digest and told.digest != hash(data := digest.encoded(player, client.codec)):
                    told.digest = hash(data)
                    client.outbox.append(data)
                client.flush()
            # Moves get the CPU for as long as the slice has taken.
            await asyncio.sleep(time.perf_counter() - began)

    def _dismiss(self, error: RequestError) -> None:
        """The event is gone, as a heat is that nobody entered."""
        for client in self.followers:
            client.events.discard(self._copy.id)
            client.error(gone_error(error, self._copy.id))
        self.followers.clear()


class EventFeeds:
    def __init__(self, store: Store, reader: EventReader) -> None:
        self._store = store
        self._reader = reader
        self._feeds: dict[str, tuple[EventFeed, asyncio.Task[None]]] = {}

    async def follow(self, client: Client, copy: EventCopy, ref: Ref) -> None:
        names = await answers.names_of(self._store, [copy.state.host])
        if copy.id not in client.events and len(client.events) >= FOLLOWED_EVENTS:
            message = f"a connection follows at most {FOLLOWED_EVENTS} events: unfollow one"
            raise RequestError("rate_limited", message)
        if copy.id not in self._feeds:
            feed = EventFeed(self._store, self._reader, copy)
            self._feeds[copy.id] = (feed, asyncio.create_task(self._run(copy.id, feed)))
        client.events.add(copy.id)
        self._feeds[copy.id][0].enter(client, copy, names, ref)

    def leave(self, client: Client, event: str) -> None:
        if event in client.events:
            client.events.remove(event)
            del self._feeds[event][0].followers[client]

    def refresh(self, players: set[str]) -> None:
        for feed, _ in self._feeds.values():
            feed.refresh(players)

    async def run(self) -> None:
        """The feeds run until this is cancelled."""
        try:
            await asyncio.Event().wait()
        finally:
            tasks = [task for _, task in self._feeds.values()]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, event: str, feed: EventFeed) -> None:
        await feed.run()
        del self._feeds[event]


def gone_error(error: RequestError, event: str) -> RequestError:
    return RequestError(error.code, error.message, values={"event": event})


def _course(copy: EventCopy, names: answers.Names) -> Hashable:
    state = copy.state
    rounds = (state.round, state.started_rounds, state.round_starts_at)
    return (state.phase, state.closed_at, *rounds, state.edits, names.get(state.host or ""))


def _own(copy: EventCopy, player: str | None) -> Hashable:
    """In a live event the rounds tell an entrant enough; in an open one their own games do."""
    state = copy.state
    entrant = state.entrants.get(player or "")
    if entrant is None or state.terms.pace == "live":
        return (entrant is None, state.peeked.get(player or ""))
    return (len(entrant.games), sum(game.is_finished for game in entrant.games.values()), "games")
