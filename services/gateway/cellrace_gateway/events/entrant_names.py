"""The names of all who are in an event, which it takes to tell namesakes apart on any page."""

import asyncio
from collections.abc import Iterable, Set
from weakref import WeakKeyDictionary, WeakSet

from cellrace_gateway.events.answers import NAMES_AT_ONCE, Names, names_of
from cellrace_gateway.events.standings import Table
from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol.namesakes import Namesakes
from cellrace_store import topics
from cellrace_store.store import Store


class EntrantNames:
    """It is also the topic of the answers that use it, since any name can change another's tag."""

    def __init__(self) -> None:
        self.players: Set[str] = frozenset()
        self.unread: set[str] = set()
        self._names = Namesakes()
        self._reading = asyncio.Lock()
        _all.add(self)

    async def of(self, store: Store, players: Set[str], fresh: Iterable[str] = ()) -> Names:
        """Names are kept until they change, but the `fresh` are read again."""
        topics.depend_on(self)
        again = [player for player in fresh if player in self.players]
        await self._read(store, again)
        if players is not self.players or self.unread or self._reading.locked():
            async with self._reading:
                if players is not self.players:
                    for player in self.players - players:
                        self._names.leave(player)
                    self.unread = {*self.unread & players, *players - self.players}
                    self.players = players
                await self._read_unread(store)
        return self._names

    async def _read_unread(self, store: Store) -> None:
        # The answer depends on this object, and needs no topic for each of thousands of names.
        token = topics.reader.set(None)
        try:
            while self.unread:
                some = [self.unread.pop() for _ in range(min(len(self.unread), NAMES_AT_ONCE))]
                try:
                    await self._read(store, some)
                except BaseException:
                    self.unread.update(some)
                    raise
        finally:
            topics.reader.reset(token)

    async def _read(self, store: Store, players: list[str]) -> None:
        names = await names_of(store, players)
        for player in players:
            if player in self.players:
                self._names.put(player, names[player])


_all = WeakSet[EntrantNames]()
_of_copies = WeakKeyDictionary[EventCopy, EntrantNames]()


async def names_in(store: Store, copy: EventCopy, table: Table, fresh: Iterable[str] = ()) -> Names:
    """The names of all the table's players."""
    if copy not in _of_copies:
        _of_copies[copy] = EntrantNames()
    return await _of_copies[copy].of(store, table.players, fresh)


def note_changes(players: set[str]) -> list[EntrantNames]:
    """These players may have been renamed, banned or deleted. Return the topics that change."""
    altered = [names for names in _all if not names.players.isdisjoint(players)]
    for names in altered:
        names.unread |= players & names.players
    return altered
