import math
import subprocess
import sys
from itertools import count
from random import Random

import pytest

from cellrace_engine import VARIANTS, Game, replay
from cellrace_solver import Solution, beam, search, solve
from tests.solver.games import WINNABLE_DEALS
from tests.support.lines import winning_line

# Only a bound: each search here ends by itself long before.
PLENTY = 60


def wins(game, line):
    game = game.copy()
    for command in line:
        game.play(command)
    return game.status == "won"


def shortest_by_the_engine(game, most_positions):
    """Moves to win by a plain breadth-first search: inf if lost, None if it grows too big."""
    seen = set()
    layer = [game]
    depth = 0
    while layer:
        depth += 1
        children = []
        for parent in layer:
            for move in parent.legal_moves():
                child = parent.copy()
                child.play(move)
                if child.status == "won":
                    return depth
                board = child.board
                if (key := (frozenset(board.columns), frozenset(board.cells))) not in seen:
                    seen.add(key)
                    children.append(child)
            if len(seen) > most_positions:
                return None
        layer = children
    return math.inf


@pytest.fixture
def ticking_clock(monkeypatch):
    """Each look at the clock takes a millisecond, so a budget buys the same work on any machine."""
    search.warm_up()
    ticks = count()
    monkeypatch.setattr("time.monotonic", lambda: next(ticks) / 1000)
    return ticks


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_deal_is_won_or_proved_lost(variant):
    won = 0
    for deal in range(1, 31):
        game = Game(deal, variant)
        solution = solve(game, PLENTY, first=True)
        assert solution == Solution("lost", None) or wins(game, solution.commands)
        won += solution.verdict == "winnable"
    assert won >= 3


@pytest.mark.parametrize("deal", [11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948])
def test_the_eight_lost_deals_are_proved_lost(deal):
    assert solve(Game(deal), PLENTY) == Solution("lost", None)


@pytest.mark.parametrize("variant", VARIANTS)
def test_an_endgame_gets_the_shortest_line_there_is(variant):
    deal = WINNABLE_DEALS[variant]
    game = replay(deal, variant, winning_line(deal, variant)[:-3])
    assert len(solve(game, PLENTY).commands) == shortest_by_the_engine(game, 50_000)


@pytest.mark.parametrize("variant", VARIANTS)
def test_lost_is_said_of_just_the_positions_that_the_engine_cannot_win(variant):
    random = Random(variant)
    lost = 0
    for deal in range(1, 31):
        game = Game(deal, variant)
        while game.moves < 8 and (moves := game.legal_moves()):
            game.play(random.choice(moves))
        if (moves_to_win := shortest_by_the_engine(game, 60)) is not None:
            verdict = solve(game, PLENTY, first=True).verdict
            assert verdict == ("lost" if moves_to_win == math.inf else "winnable")
            lost += verdict == "lost"
    assert lost >= 3


def test_a_deal_whose_proof_needs_the_widest_beam_is_proved_lost():
    assert solve(Game(14904, "freecell-3"), PLENTY) == Solution("lost", None)


def test_more_time_gives_shorter_lines(ticking_clock):
    games = [Game(deal) for deal in range(1, 6)]
    firsts = [len(solve(game, PLENTY, first=True).commands) for game in games]
    bests = [len(solve(game, 0.04).commands) for game in games]
    assert all(best <= first for best, first in zip(bests, firsts, strict=True))
    assert sum(bests) < sum(firsts)


def test_a_search_that_runs_out_of_time_says_unknown_and_stops(ticking_clock):
    assert solve(Game(11982), 0.01) == Solution("unknown", None)
    assert next(ticking_clock) <= 14


def test_a_search_that_runs_out_of_memory_says_unknown(monkeypatch):
    monkeypatch.setattr(beam, "MOST_POSITIONS", 1000)
    assert solve(Game(11982), PLENTY) == Solution("unknown", None)


@pytest.mark.parametrize("line", [["6a"], ["1h"]])
def test_a_line_that_the_engine_does_not_win_is_never_shown(monkeypatch, line):
    monkeypatch.setattr(search, "_widen", lambda *_: Solution("winnable", line))
    with pytest.raises(RuntimeError, match="does not win"):
        solve(Game(1), PLENTY)


def test_a_search_leaves_the_game_as_it_was():
    game = replay(1, "freecell", ["6a", "6b"])
    board, tally = game.board, game.tally
    assert wins(game, solve(game, PLENTY, first=True).commands)
    assert (game.board, game.tally) == (board, tally)


def test_a_won_game_needs_no_moves():
    assert solve(replay(1, "freecell", winning_line(1)), 1) == Solution("winnable", [])


def test_a_resigned_game_is_refused():
    with pytest.raises(ValueError, match="resigned"):
        solve(replay(1, "freecell", ["resign"]), 1)


@pytest.mark.parametrize("budget", [0, -1, math.nan])
def test_a_budget_must_be_above_zero(budget):
    with pytest.raises(ValueError, match="above 0"):
        solve(Game(1), budget)


def test_numba_is_not_loaded_until_a_search_needs_it():
    modules = ", ".join(f"cellrace_solver.{name}" for name in ("tasks", "pool", "review", "pacing"))
    code = f"import sys, {modules}; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
