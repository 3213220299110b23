"""An event's rounds and standings as they are now, from a gateway's copy of it."""

import asyncio
import math
from collections import Counter
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol.shapes import Tally
from cellrace_store import topics
from cellrace_store.schema.event_order import (
    CARDS,
    SCORES,
    order_in_round,
    order_in_standings,
    points_in_round,
    ranked,
)
from cellrace_store.schema.event_state import Game

# The tally of a game of which nothing has been heard yet.
UNHEARD = Tally("playing", 0, 0, 0, 0, 0, 0)


@dataclass
class Round:
    """`games` are those dealt, with their tallies when it was ranked. `points` are best first."""

    version: int
    games: dict[str, tuple[Game, Tally]]
    points: dict[str, float]
    win_times: dict[str, int]
    # Places and players as a race shows them: cards home hardly move until the last seconds.
    by_progress: list[tuple[int, str]]
    index: dict[str, int]


@dataclass
class Table:
    """`lines` has each entrant's rank, points and wins, best first."""

    version: int
    rounds: dict[int, Round]
    lines: dict[str, tuple[int, float, int]]
    # The entrants, and anyone who left while the rounds were being ranked.
    players: set[str]


_tables: WeakKeyDictionary[EventCopy, Table] = WeakKeyDictionary()
_ranking: WeakKeyDictionary[EventCopy, asyncio.Lock] = WeakKeyDictionary()


async def table_of(copy: EventCopy) -> Table:
    """It ranks again only the rounds that have changed, and lets moves pass between its steps."""
    topics.depend_on(topics.PROGRESS + copy.id)
    version = copy.version
    if (last := _tables.get(copy)) and last.version >= version:
        return last
    # All who ask while the table is being ranked share that work, or the next.
    async with _ranking.setdefault(copy, asyncio.Lock()):
        if (last := _tables.get(copy)) and last.version >= version:
            return last
        return await _rank(copy, last)


async def _rank(copy: EventCopy, last: Table | None) -> Table:
    version = copy.version
    rounds = {}
    for number, round_version in list(copy.round_versions.items()):
        if last and number in last.rounds and last.rounds[number].version == round_version:
            rounds[number] = last.rounds[number]
        elif copy.state.has_started(number):
            rounds[number] = await _round(copy, number, round_version)
    points = dict.fromkeys(copy.state.entrants, 0.0)
    players = set(points)
    wins, times = Counter[str](), Counter[str]()
    for round_ in rounds.values():
        points = {p: total + round_.points.get(p, 0) for p, total in points.items()}
        wins.update(round_.win_times.keys())
        times.update(round_.win_times)
        players.update(round_.games)
        await asyncio.sleep(0)
    keys = {
        player: order_in_standings(total, wins.get(player, 0), times.get(player, 0))
        for player, total in points.items()
    }
    await asyncio.sleep(0)
    lines = {p: (rank, points[p], wins.get(p, 0)) for p, (rank, _) in ranked(keys).items()}
    table = _tables[copy] = Table(version, rounds, lines, players)
    return table


async def _round(copy: EventCopy, number: int, version: int) -> Round:
    state, heard = copy.state, copy.progress.get(number, {})
    # Today's deal goes only to a connected player, so a game that is unheard of may not be dealt.
    unheard = None if state.terms.source == "daily" else UNHEARD
    shown = copy.shown_until[1] if copy.shown_until and copy.shown_until[0] == number else math.inf
    games = {}
    for player, entrant in state.entrants.items():
        game = entrant.games.get(number)
        if game and game.is_finished and game.time > shown and not game.is_void:
            game = Game(game.room, game.seat, game.dealt_at)
        if game and (tally := game.tally if game.is_finished else heard.get(player, unheard)):
            games[player] = (game, tally)
    times = {player: game.time for player, (game, tally) in games.items() if tally.status == "won"}
    await asyncio.sleep(0)
    rank_by = state.terms.rank_by
    keys = {player: order_in_round(t, game.time, rank_by) for player, (game, t) in games.items()}
    points = points_in_round(state, number, keys)
    await asyncio.sleep(0)
    for player, (_, tally) in games.items():
        if player not in times:
            keys[player] += (100 - (tally.progress or 0)) * CARDS * SCORES
    by_progress = [(place, player) for player, (place, _) in ranked(keys).items()]
    await asyncio.sleep(0)
    index = {player: index for index, (_, player) in enumerate(by_progress)}
    return Round(version, games, points, times, by_progress, index)
