"""Standings and a player's results: from the archive's rows once an event has ended."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from cellrace_archive.rows import EventRow, StandingRow
from cellrace_gateway.events import answers
from cellrace_gateway.events.entrant_names import names_in
from cellrace_gateway.events.standings import table_of
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.readers.events import no_such_event_error
from cellrace_protocol.bodies.events import EventResult, StandingsEntry, StandingsPage
from cellrace_protocol.errors import RequestError
from cellrace_protocol.namesakes import told_apart
from cellrace_store import keys
from cellrace_store.data.event_lists import EventLists
from cellrace_store.data.standings import decode_games
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.schema.event_order import plain

if TYPE_CHECKING:
    from cellrace_archive.transaction import Transaction

ROWS_A_SLICE = 200
NAMES_SECONDS = 5.0

Line = TypeVar("Line")


class _Ended(NamedTuple):
    """Ended events, and the lines in them of a player and of the viewer."""

    events: dict[str, EventRow]
    own: dict[str, StandingRow]
    viewers: dict[str, StandingRow]


async def standings_of(
    gateway: Gateway, event: str, viewer: str | None, offset: int, limit: int
) -> StandingsPage:
    """A page of the standings, best first, and the viewer's own entry."""
    if not keys.is_event_id(event):
        raise no_such_event_error()
    ended = await _ended(gateway, [event], viewer, None)
    if row := ended.events.get(event):
        return await _stored_standings(gateway, row, ended.own.get(event), viewer, offset, limit)
    copy = await gateway.viewers.event(viewer, event)
    table = await table_of(copy)
    page = list(islice(table.lines, offset, offset + limit))
    own = [viewer] if viewer and viewer in table.lines else []
    names = await names_in(gateway.store, copy, table, page + own)
    entries = await _in_slices(lambda p: answers.standings_entry(copy, table, names[p]), page + own)
    return StandingsPage(len(table.lines), entries[: len(page)], entries[-1] if own else None)


async def results_of(
    gateway: Gateway, player: str, viewer: str | None, limit: int
) -> list[EventResult]:
    """A player's newest events. An unlisted one shows only to its own people."""
    events = await EventLists(gateway.store.connection).of_player(player, limit)
    ended, results = await _ended(gateway, events, player, viewer), []
    for event in events:
        with suppress(RequestError):
            if event in ended.events:
                results.append(await _stored_result(gateway, ended, event, player, viewer))
            else:
                results.append(await _present_result(gateway, event, player, viewer))
    return [result for result in results if result]


async def _ended(
    gateway: Gateway, events: list[str], player: str | None, viewer: str | None
) -> _Ended:
    """Those of the events that the archive has. It is not asked about one that runs."""
    running = {*await gateway.store.logs.unarchived(events), *gateway.events.coming_heats()}
    wanted = [event for event in events if event not in running]

    def read(sql: "Transaction") -> _Ended:
        lines = sql.events.lines
        return _Ended(sql.events.get(wanted), lines(wanted, player), lines(wanted, viewer))

    try:
        return await gateway.store.archive.read(read) if wanted else _Ended({}, {}, {})
    except ArchiveUnavailable:
        # An event that has only just ended can still be read from Redis.
        if len(await gateway.store.logs.in_redis(wanted)) < len(wanted):
            raise
        return _Ended({}, {}, {})


async def _stored_standings(
    gateway: Gateway,
    row: EventRow,
    own: StandingRow | None,
    viewer: str | None,
    offset: int,
    limit: int,
) -> StandingsPage:
    store, event = gateway.store, row.event
    if row.club and not await gateway.clubs.is_member(row.club, viewer):
        raise no_such_event_error()

    async def all_names() -> answers.Names:
        entrants = await store.archive.read(lambda sql: sql.events.entrants(event))
        return await answers.names_of(store, entrants)

    def entry(line: StandingRow) -> StandingsEntry:
        games = decode_games(line.games)
        for game in filter(None, games):
            game.points = plain(game.points)
        standing = (line.rank, names[line.entrant], plain(line.points), line.wins)
        win_time = sum(game.time or 0.0 for game in games if game and game.tally.status == "won")
        return StandingsEntry(*standing, "bot" if line.bot else "human", round(win_time, 3), games)

    page = await store.archive.read(lambda sql: sql.events.page(event, offset, limit))
    lines = [*page, own] if own else page
    # Everyone's names serve only to tell namesakes apart, so they may be a little stale.
    everyone = await gateway.recent.get(("names", event), NAMES_SECONDS, all_names)
    fresh = await answers.names_of(store, (line.entrant for line in lines))
    shown = {line.entrant for line in lines}
    names = told_apart(
        {p: name for p, name in everyone.items() if p not in fresh} | {p: fresh[p] for p in shown}
    )
    entries = await _in_slices(entry, lines)
    return StandingsPage(row.entrants, entries[: len(page)], entries[-1] if own else None)


async def _stored_result(
    gateway: Gateway, ended: _Ended, event: str, player: str, viewer: str | None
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
