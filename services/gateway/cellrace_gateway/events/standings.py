"""The order in a round, its points, and the standings."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import TypeVar
from weakref import WeakKeyDictionary

from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol.shapes import RankBy, Tally
from cellrace_store.schema.event_state import Game

# The tally of a game of which nothing has been heard yet.
UNHEARD = Tally("playing", 0, 0, 0, 0, 0, 0)

Item = TypeVar("Item")
Key = tuple[float, ...]


def ranked(keyed: list[tuple[Key, Item]]) -> Iterator[tuple[int, float, Item]]:
    """Least key first, each with its place and points. Equals share a place and the mean."""
    keyed.sort(key=itemgetter(0))
    place = 1
    for _, group in groupby(keyed, itemgetter(0)):
        equals = list(group)
        points = len(keyed) - place + 1 - (len(equals) - 1) / 2
        for _, item in equals:
            yield place, points, item
        place += len(equals)


def order_in_round(tally: Tally, time_ms: int, rank_by: RankBy) -> Key:
    if tally.status != "won":
        return (1, -tally.home, -tally.score)
    return (0, time_ms, -tally.score) if rank_by == "time" else (0, -tally.score, time_ms)


@dataclass
class Round:
    """`games` has the dealt games by player, with their tallies as they were when it was ranked."""

    version: int
    games: dict[str, tuple[Game, Tally]]
    points: dict[str, float]
    win_times: dict[str, int]
    rank_by: RankBy

    @cached_property
    def by_progress(self) -> list[tuple[int, str]]:
        """Places as a race shows them: cards home hardly move until a game's last seconds."""
        keyed: list[tuple[Key, str]] = [
            ((-(tally.progress or 0), *order_in_round(tally, game.time, self.rank_by)), player)
            for player, (game, tally) in self.games.items()
        ]
        return [(place, player) for place, _, player in ranked(keyed)]

    @cached_property
    def index(self) -> dict[str, int]:
        return {player: index for index, (_, player) in enumerate(self.by_progress)}


@dataclass
class Table:
    """`lines` has each entrant's rank, points and wins, best first."""

    version: int
    rounds: dict[int, Round]
    lines: dict[str, tuple[int, float, int]]

    @property
    def players(self) -> set[str]:
        return set(self.lines).union(*(round_.games for round_ in self.rounds.values()))


_tables: WeakKeyDictionary[EventCopy, Table] = WeakKeyDictionary()


async def table_of(copy: EventCopy) -> Table:
    """It ranks again only the rounds that have changed, and lets moves pass between its steps."""
    last, version = _tables.get(copy), copy.version
    if last and last.version == version:
        return last
    rounds = {}
    for number, round_version in list(copy.round_versions.items()):
        if last and number in last.rounds and last.rounds[number].version == round_version:
            rounds[number] = last.rounds[number]
        elif copy.state.has_started(number):
            rounds[number] = _round(copy, number, round_version)
            await asyncio.sleep(0)
    # Negated, so that the least comes first: points, wins, and then the time of the wins.
    totals = {player: [0.0, 0, 0] for player in copy.state.entrants}
    for round_ in rounds.values():
        for player in totals.keys() & round_.points:
            totals[player][0] -= round_.points[player]
        for player in totals.keys() & round_.win_times:
            totals[player][1] -= 1
            totals[player][2] += round_.win_times[player]
        await asyncio.sleep(0)
    keyed = [(tuple(total), player) for player, total in totals.items()]
    lines = {p: (rank, abs(totals[p][0]), -int(totals[p][1])) for rank, _, p in ranked(keyed)}
    table = _tables[copy] = Table(version, rounds, lines)
    return table


def _round(copy: EventCopy, number: int, version: int) -> Round:
    state, heard = copy.state, copy.progress.get(number, {})
    # Today's deal goes only to a connected player, so a game that is unheard of may not be dealt.
    unheard = None if state.terms.source == "daily" else UNHEARD
    games = {}
    for player, entrant in state.entrants.items():
        game = entrant.games.get(number)
        if game and (tally := game.tally if game.is_finished else heard.get(player, unheard)):
            games[player] = (game, tally)
    rank_by = state.terms.rank_by
    keyed = [(order_in_round(t, game.time, rank_by), player) for player, (game, t) in games.items()]
    points = {player: earned for _, earned, player in ranked(keyed)}
    times = {player: game.time for player, (game, tally) in games.items() if tally.status == "won"}
    return Round(version, games, points, times, rank_by)
