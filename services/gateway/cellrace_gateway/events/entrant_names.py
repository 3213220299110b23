"""The names of all who are in an event, which it takes to tell namesakes apart on any page."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from cellrace_gateway.events.answers import Names, names_of
from cellrace_gateway.events.standings import Table
from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol.namesakes import told_apart
from cellrace_store.store import Store


@dataclass
class _Known:
    plain: Names = field(default_factory=dict)
    tagged: Names = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)


_known: WeakKeyDictionary[EventCopy, _Known] = WeakKeyDictionary()


async def names_in(store: Store, copy: EventCopy, table: Table, fresh: Iterable[str] = ()) -> Names:
    """All the table's players. Names are kept until they change, but the `fresh` are read again."""
    known, players = _known.setdefault(copy, _Known()), table.players
    again = await names_of(store, players.intersection(fresh, known.plain))
    known.changed.update(key for key, player in again.items() if known.plain.get(key) != player)
    if not known.changed and players == known.tagged.keys():
        return known.tagged
    async with known.reading:
        changed, known.changed = known.changed, set()
        known.plain = {key: known.plain[key] for key in (players & known.plain.keys()) - changed}
        if changed or players != known.tagged.keys():
            known.tagged = {}
            read = await names_of(store, players - known.plain.keys())
            known.plain |= {key: read[key] for key in players & read.keys()}
            known.tagged = told_apart(known.plain)
        return known.tagged


def note_changes(players: set[str]) -> None:
    """These players have been renamed, banned or deleted."""
    for known in _known.values():
        # A read that is under way may bring any of them with the old name.
        known.changed |= players if known.reading.locked() else players & known.plain.keys()
