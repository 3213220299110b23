"""Standings and a player's results: from the archive's rows once an event has ended."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from cellrace_archive.rows import EventRow, StandingRow
from cellrace_gateway.api.ended_events import Ended, read_ended
from cellrace_gateway.events import answers
from cellrace_gateway.events.entrant_names import EntrantNames, names_in
from cellrace_gateway.events.spectated import copy_for
from cellrace_gateway.events.standings import Table, table_of
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.readers.events import EventCopy, no_such_event_error
from cellrace_protocol.bodies.events import EventResult, StandingsEntry, StandingsPage
from cellrace_protocol.errors import RequestError
from cellrace_store import keys, topics
from cellrace_store.data.event_lists import EventLists
from cellrace_store.data.standings import decode_games
from cellrace_store.schema.event_order import plain

ROWS_A_SLICE = 25
ROWS_A_PART = 100
NAMES_SECONDS = 30.0

Line = TypeVar("Line")


class _Ranked:
    """The standings of an event that the archive does not have, as they were at one moment."""

    def __init__(self, gateway: Gateway, copy: EventCopy, table: Table, is_live: bool) -> None:
        self.is_live = is_live
        self.club, self.rounds = copy.state.terms.club, copy.state.terms.rounds
        self.total = len(table.lines)
        self._store, self._copy, self._table = gateway.store, copy, table

    async def page(self, offset: int, limit: int) -> list[StandingsEntry]:
        return await self._entries(list(islice(self._table.lines, offset, offset + limit)))

    async def own(self, viewer: str | None) -> list[StandingsEntry]:
        return await self._entries([viewer]) if viewer and viewer in self._table.lines else []

    async def _entries(self, players: list[str]) -> list[StandingsEntry]:
        copy, table = self._copy, self._table
        names = await names_in(self._store, copy, table, players)
        return await _in_slices(lambda p: answers.standings_entry(copy, table, names[p]), players)


class _Stored:
    """The standings of an ended event, from the archive's rows."""

    is_live = True

    def __init__(self, gateway: Gateway, row: EventRow, own: StandingRow | None) -> None:
        self.club, self.rounds, self.total = row.club, row.rounds, row.entrants
        self._gateway, self._event, self._own = gateway, row.event, own

    async def page(self, offset: int, limit: int) -> list[StandingsEntry]:
        read = self._gateway.store.archive.read
        return await self._entries(await read(lambda s: s.events.page(self._event, offset, limit)))

    async def own(self, viewer: str | None) -> list[StandingsEntry]:
        return await self._entries([self._own]) if self._own else []

    async def _entries(self, lines: list[StandingRow]) -> list[StandingsEntry]:
        gateway, key = self._gateway, ("names", self._event)
        entrants, known = await gateway.recent.get(key, NAMES_SECONDS, self._entrants)
        names = await known.of(gateway.store, entrants, (line.entrant for line in lines))
        return await _in_slices(lambda line: _stored_entry(line, names), lines)

    async def _entrants(self) -> tuple[set[str], EntrantNames]:
        read = self._gateway.store.archive.read
        return await read(lambda sql: set(sql.events.entrants(self._event))), EntrantNames()


async def standings_of(
    gateway: Gateway, event: str, viewer: str | None, offset: int, limit: int
) -> StandingsPage:
    """A page of the standings, best first, and the viewer's own entry."""
    standings = await standings_for(gateway, event, viewer)

    async def page() -> list[StandingsEntry]:
        # What is shared must read for itself, or it would not know what it depends on.
        is_shared = topics.reader.get() is not None
        source = (
            await _standings(gateway, event, None, standings.is_live) if is_shared else standings
        )
        return await source.page(offset, limit)

    key = ("standings", event, offset, limit, standings.is_live)
    entries = await gateway.recent.for_trackers(key, page)
    return StandingsPage(standings.total, entries, next(iter(await standings.own(viewer)), None))


async def all_entries(standings: _Ranked | _Stored) -> AsyncIterator[StandingsEntry]:
    for offset in range(0, standings.total, ROWS_A_PART):
        for entry in await standings.page(offset, ROWS_A_PART):
            yield entry


async def standings_for(gateway: Gateway, event: str, viewer: str | None) -> _Ranked | _Stored:
    """An event's standings, unless it is a club's and the viewer is no member."""
    standings = await _standings(gateway, event, viewer)
    if standings.club and not await gateway.clubs.is_member(standings.club, viewer):
        raise no_such_event_error()
    return standings


async def _standings(
    gateway: Gateway, event: str, viewer: str | None, is_live: bool = False
) -> _Ranked | _Stored:
    if not keys.is_event_id(event):
        raise no_such_event_error()
    ended = await read_ended(gateway, [event], viewer, None)
    if row := ended.events.get(event):
        return _Stored(gateway, row, ended.own.get(event))
    copy = await gateway.events.get(event)
    seen = copy if is_live else copy_for(copy, viewer, gateway.store.clock.now())
    return _Ranked(gateway, copy, await table_of(seen), is_live=seen is copy)


def _stored_entry(line: StandingRow, names: answers.Names) -> StandingsEntry:
    games = decode_games(line.games)
    for game in filter(None, games):
        game.points = plain(game.points)
    standing = (line.rank, names[line.entrant], plain(line.points), line.wins)
    win_time = sum(game.time or 0.0 for game in games if game and game.tally.status == "won")
    return StandingsEntry(*standing, "bot" if line.bot else "human", round(win_time, 3), games)


async def results_of(
    gateway: Gateway, player: str, viewer: str | None, limit: int
) -> list[EventResult]:
    """A player's newest events. An unlisted one shows only to its own people."""
    events = await EventLists(gateway.store.connection).of_player(player, limit)
    ended, results = await read_ended(gateway, events, player, viewer), []
    for event in events:
        with suppress(RequestError):
            if event in ended.events:
                results.append(await _stored_result(gateway, ended, event, player, viewer))
            else:
                results.append(await _present_result(gateway, event, player, viewer))
    return [result for result in results if result]


async def _stored_result(
    gateway: Gateway, ended: Ended, event: str, player: str, viewer: str | None
) -> EventResult | None:
    row, line = ended.events[event], ended.own.get(event)
    is_inside = viewer is not None and (viewer in (player, row.host) or event in ended.viewers)
    is_shown = (
        await gateway.clubs.is_member(row.club, viewer) if row.club else row.listed or is_inside
    )
    if row.cancelled or not is_shown:
        return None
    rank, points = (line.rank, line.points) if line and line.points else (None, 0)
    return EventResult(
        event, row.title.decode(), "ended", row.at, row.entrants, rank, points, row.host == player
    )


async def _present_result(
    gateway: Gateway, event: str, player: str, viewer: str | None
) -> EventResult | None:
    copy = await gateway.viewers.event(viewer, event, may_be_stale=True)
    state, terms = copy.state, copy.state.terms
    is_inside = viewer is not None and (viewer in (player, state.host) or viewer in state.entrants)
    if state.is_cancelled or not (terms.listed or terms.club or is_inside):
        return None
    rank, points, _ = (await table_of(copy)).lines.get(player, (0, 0, 0))
    # While their first games run, everyone has the same points and would be first.
    games = state.entrants[player].games.values() if player in state.entrants else ()
    has_result = any(game.is_finished and not game.is_void for game in games)
    at = state.began_at or terms.starts_at or state.created_at
    shown, points = (rank, points) if has_result else (None, 0)
    return EventResult(
        event,
        terms.title,
        state.phase,
        at,
        len(state.entrants),
        shown,
        points,
        state.host == player,
    )


async def _in_slices(
    entry: Callable[[Line], StandingsEntry], lines: list[Line]
) -> list[StandingsEntry]:
    """Make each line's entry, and let moves pass in between."""
    entries: list[StandingsEntry] = []
    for start in range(0, len(lines), ROWS_A_SLICE):
        entries += map(entry, lines[start : start + ROWS_A_SLICE])
        await asyncio.sleep(0)
    return entries
