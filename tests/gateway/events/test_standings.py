"""The order in a round, its points, and the standings."""

import pytest

from cellrace_gateway.events.standings import table_of
from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol.shapes import Tally
from cellrace_store.schema import event_log as log


def won(ms, score=1100):
    return Tally("won", 52, 50, 0, 0, score, 100), ms


def lost(home, score=0):
    return Tally("resigned", home, 9, 0, 0, score, 5), 1


async def standings(*rounds, rank_by="time"):
    copy = EventCopy("0-e-event")
    terms = log.Terms("t", "open", "chosen", [1] * len(rounds), rank_by=rank_by)
    entries = [log.Founded(0, "host", terms)]
    entries += [log.Entered(name, False) for name in sorted({name for r in rounds for name in r})]
    for number, games in enumerate(rounds, 1):
        for name, game in games.items():
            entries += [log.Dealt(name, number, "room", 0), log.Finished(name, number, *game)]
    copy.take_entries(entries)
    lines = (await table_of(copy)).lines
    return [(rank, name, points) for name, (rank, points, _) in lines.items()]


@pytest.mark.parametrize(("rank_by", "order"), [("time", "bacedf"), ("score", "cbaedf")])
async def test_wins_come_first_and_the_rest_follow_by_cards_home_and_score(rank_by, order):
    games = {"a": won(5000, 1100), "b": won(5000, 1110), "c": won(5001, 1150)}
    games |= {"d": lost(10, 90), "e": lost(10, 100), "f": lost(9, 900)}
    expected = [(rank, name, 7 - rank) for rank, name in enumerate(order, 1)]
    assert await standings(games, rank_by=rank_by) == expected


async def test_equal_games_share_the_mean_and_equal_entrants_a_rank():
    games = {"a": won(1), "b": lost(3), "c": lost(3), "d": lost(0), "e": (None, 0)}
    expected = [(1, "a", 4), (2, "b", 2.5), (2, "c", 2.5), (4, "d", 1), (5, "e", 0)]
    assert await standings(games) == expected


async def test_equal_points_go_by_wins_and_then_by_the_least_time_of_wins():
    by_wins = await standings({"a": lost(9), "b": lost(1)}, {"a": lost(1), "b": won(9)})
    by_time = await standings({"a": won(10), "b": won(11)}, {"a": won(30), "b": won(28)})
    assert by_wins == by_time == [(1, "b", 3), (2, "a", 3)]
