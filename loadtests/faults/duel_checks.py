"""Checks, by the logs alone, that each duel gave two players one game each, and one result."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from cellrace_store.schema.room_log import RoomRecord
from loadtests.faults.room_checks import Violation, final_tally


def games_of_duels(records: Mapping[str, RoomRecord]) -> dict[str, list[RoomRecord]]:
    """For each duel, the rooms in which its cards were dealt."""
    duels = defaultdict(list)
    for record in records.values():
        if record.duel is not None and record.is_dealt:
            duels[record.duel].append(record)
    return duels


def check_duel(games: list[RoomRecord]) -> Iterator[Violation]:
    players = [game.seats[0].player for game in games]
    if len(players) > 2 or len(set(players)) < len(players):
        yield "duel", f"it dealt games to {players}"
    elif len({game.deal for game in games}) > 1:
        yield "duel", "its games have different deals"
    else:
        places = [[seat.place for seat in game.seats if seat.place] for game in games]
        if places != (expected := _places(games)):
            yield "duel", f"its rooms have the places {places}, not {expected}"


def _places(games: list[RoomRecord]) -> list[list[int]]:
    """Each room's places, its own player's first. There are none until both games have ended."""
    merits = []
    for game in games:
        tally = final_tally(game, game.seats[0])
        if tally and tally.status == "won":
            merits.append((1, -game.seats[0].times[-1], tally.score))
        elif tally and tally.status != "playing":
            merits.append((0, tally.home, tally.score))
    if len(merits) < 2:
        return [[] for _ in games]
    places = [1 + (merits[1] > merits[0]), 1 + (merits[0] > merits[1])]
    return [places, places[::-1]]
