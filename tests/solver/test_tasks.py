from random import Random

import pytest

from cellrace_engine import VARIANTS, Game, replay
from cellrace_solver import Solution, solve, tasks
from tests.solver.games import FATAL_OPENING, WINNABLE_DEALS
from tests.support.lines import winning_line


@pytest.fixture(autouse=True)
def quick_but_patient(monkeypatch):
    """Settle for early wins, and never give up because the machine is busy."""
    for name in ("HINT_BUDGET", "REVIEW_BUDGET"):
        monkeypatch.setattr(tasks, name, 0.001)
    for name in ("HARD_HINT_BUDGET", "UNDO_PROBE_BUDGET", "HARD_REVIEW_BUDGET"):
        monkeypatch.setattr(tasks, name, 60)


def test_proving_leaves_out_a_lost_deal():
    proved = tasks.prove("freecell", [1, 11982, 617])
    assert [deal for deal, _ in proved] == [1, 617]
    assert all(replay(deal, "freecell", line).status == "won" for deal, line in proved)


def test_par_is_a_win_no_longer_than_the_first():
    line = tasks.shortest("seahaven", 1, 60).commands
    assert replay(1, "seahaven", line).status == "won"
    assert len(line) <= len(winning_line(1, "seahaven"))


@pytest.mark.parametrize("variant", VARIANTS)
def test_advice_is_a_win_that_visits_no_position_twice(variant):
    deal = WINNABLE_DEALS[variant]
    opening = winning_line(deal, variant)[:2]
    game = replay(deal, variant, opening)
    boards = [game.board]
    for move in tasks.advise(variant, deal, opening).line:
        game.play(move)
        assert game.board not in boards
        boards.append(game.board)
    assert game.status == "won"


def test_advice_rescues_a_player_who_strays_and_takes_the_undos_advised():
    random = Random(1)
    game = Game(WINNABLE_DEALS["freecell-2"], "freecell-2")
    commands, rescues = [], 0
    while game.status == "playing":
        advice = tasks.advise(game.variant, game.deal, commands)
        if advice.verdict == "lost":
            rescues += 1
            moves = ["undo"] * advice.undos
        else:
            moves = [random.choice(game.legal_moves())] if rescues < 3 else advice.line
        for move in moves:
            game.play(move)
        commands += moves
        assert len(commands) < 1000
    assert (game.status, rescues) == ("won", 3)


def test_a_lost_position_names_the_fewest_undos_that_help():
    advice = tasks.advise("freecell", 1, FATAL_OPENING)
    assert (advice.verdict, advice.line) == ("lost", None)

    def verdict_after(undos):
        game = replay(1, "freecell", FATAL_OPENING + ["undo"] * undos)
        return solve(game, 60, first=True).verdict

    assert (verdict_after(advice.undos - 1), verdict_after(advice.undos)) == ("lost", "winnable")


def test_no_undos_help_in_a_lost_deal():
    advice = tasks.advise("freecell", 11982, ["1a", "2b"])
    assert (advice.verdict, advice.undos) == ("lost", None)


def test_a_position_that_is_not_settled_in_time_is_unknown(monkeypatch):
    monkeypatch.setattr(tasks, "HARD_HINT_BUDGET", 0.002)
    advice = tasks.advise("freecell", 11982, [])
    assert (advice.verdict, advice.line, advice.undos) == ("unknown", None, None)


def test_a_review_can_be_searched_in_parts():
    commands = ["6a", "undo", "6a", "6b", "resign"]
    solutions = tasks.review_positions("freecell", 1, commands, 0, 2)
    solutions += tasks.review_positions("freecell", 1, commands, 2, 6)
    assert len(solutions) == 6
    for seq, solution in enumerate(solutions):
        assert replay(1, "freecell", commands[: min(seq, 4)] + solution.commands).status == "won"


@pytest.mark.parametrize(("share", "verdict"), [(0.05, "lost"), (1, "unknown")])
def test_a_review_searches_longer_only_where_it_got_little_of_the_cpu(monkeypatch, share, verdict):
    used = []

    def solve_slowly(game, budget, first=False):
        used.append(share * budget)
        return Solution("lost" if budget == tasks.STARVED_REVIEW_BUDGET else "unknown", None)

    monkeypatch.setattr(tasks, "solve", solve_slowly)
    monkeypatch.setattr(tasks.time, "process_time", lambda: sum(used))
    assert tasks.review_positions("freecell", 1, [], 0, 1) == [Solution(verdict, None)]


def test_the_last_position_of_a_win_needs_nothing():
    line = winning_line(1)
    last = tasks.review_positions("freecell", 1, line, len(line), len(line) + 1)
    assert last == [Solution("winnable", [])]


def test_positions_that_a_game_does_not_have_are_named():
    with pytest.raises(ValueError, match="positions 0 to 1, not 0 to 2"):
        tasks.review_positions("freecell", 1, ["6a"], 0, 3)
