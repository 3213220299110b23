"""The order in an event's round, its points, and the order of the standings."""

from collections import Counter
from typing import TypeVar

from cellrace_protocol.shapes import RankBy, Tally
from cellrace_store.schema.event_state import EventState

# A crowd is ranked every second, and one number sorts several times faster than a tuple. So the
# parts of an order are packed into one, each below its bound.
SCORES, CARDS, MILLISECONDS, WINS = 1 << 12, 1 << 6, 1 << 40, 1 << 6

Item = TypeVar("Item")


def ranked(keys: dict[Item, int]) -> dict[Item, tuple[int, float]]:
    """Least key first, each with its place and points. Equals share a place and the mean."""
    shares, place = {}, 1
    for key, count in sorted(Counter(keys.values()).items()):
        shares[key] = (place, len(keys) - place + 1 - (count - 1) / 2)
        place += count
    return {item: shares[keys[item]] for item in sorted(keys, key=keys.__getitem__)}


def order_in_round(tally: Tally, time_ms: int, rank_by: RankBy) -> int:
    """Wins are below zero, and the rest from zero up."""
    lost_points = SCORES - 1 - tally.score
    if tally.status != "won":
        return (CARDS - 1 - tally.home) * SCORES + lost_points
    if rank_by == "time":
        return (time_ms - MILLISECONDS) * SCORES + lost_points
    return (lost_points - SCORES) * MILLISECONDS + time_ms


def points_in_round(state: EventState, number: int, orders: dict[str, int]) -> dict[str, float]:
    """The points of these players, best first. The games of those who have left still count."""
    departed = {
        player: order_in_round(game.tally, game.time, state.terms.rank_by)
        for player, game in state.departed.get(number, {}).items()
        if game.tally
    }
    return {p: points for p, (_, points) in ranked(orders | departed).items() if p in orders}


def order_in_standings(points: float, wins: int, winning_ms: int) -> int:
    return winning_ms - (int(2 * points) * WINS + wins) * MILLISECONDS


def plain(points: float) -> float:
    """Whole points are written without a fraction."""
    return int(points) if points.is_integer() else points
