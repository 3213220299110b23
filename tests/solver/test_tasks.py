from random import Random

import pytest

from cellrace_engine import VARIANTS, Game, replay
from cellrace_solver import Solution, solve, tasks
from tests.solver.games import FATAL_OPENING, WINNABLE_DEALS
from tests.support.lines import winning_line

PLENTY = 60


@pytest.fixture(autouse=True)
def quick_but_patient(monkeypatch):
    """Settle for early wins, and never give up because the machine is busy."""
    monkeypatch.setattr(tasks, "HINT_BUDGET", 0.001)
    monkeypatch.setattr(tasks, "UNDO_PROBE_BUDGET", PLENTY)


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
    for move in tasks.advise(variant, deal, opening, PLENTY).line:
        game.play(move)
        assert game.board not in boards
        boards.append(game.board)
    assert game.status == "won"


def test_advice_rescues_a_player_who_strays_and_takes_the_undos_advised():
    random = Random(1)
    game = Game(WINNABLE_DEALS["freecell-2"], "freecell-2")
    commands, rescues = [], 0
    while game.status == "playing":
        advice = tasks.advise(game.variant, game.deal, commands, PLENTY)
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
    advice = tasks.advise("freecell", 1, FATAL_OPENING, PLENTY)
    assert (advice.verdict, advice.line) == ("lost", None)

    def verdict_after(undos):
        game = replay(1, "freecell", FATAL_OPENING + ["undo"] * undos)
        return solve(game, 60, first=True).verdict

    assert (verdict_after(advice.undos - 1), verdict_after(advice.undos)) == ("lost", "winnable")


def test_no_undos_help_in_a_lost_deal():
    advice = tasks.advise("freecell", 11982, ["1a", "2b"], PLENTY)
    assert (advice.verdict, advice.undos) == ("lost", None)


def test_a_position_that_is_not_settled_in_time_is_unknown():
    advice = tasks.advise("freecell", 11982, [], 0.002)
    assert (advice.verdict, advice.line, advice.undos) == ("unknown", None, None)


def test_with_no_time_at_all_a_hint_or_a_bot_still_gets_an_ordinary_answer():
    for line in (tasks.advise("freecell", 617, [], 0).line, tasks.bot_line("freecell", 617, 0)):
        assert replay(617, "freecell", line).status == "won"
    advice = tasks.advise("freecell", 1, FATAL_OPENING, 0)
    assert advice.verdict == "lost"
    assert tasks.advise("freecell", 1, FATAL_OPENING + ["undo"] * advice.undos, 0).line


def test_deals_are_graded_by_the_fewest_cells_that_win():
    graded = tasks.grade([*range(1, 13), 11982])
    assert sorted(deal for proved in graded.values() for deal, _ in proved) == list(range(1, 13))
    for difficulty, enough, too_few in [
        ("easy", "freecell-1", None),
        ("medium", "freecell-2", "freecell-1"),
        ("hard", "freecell", "freecell-2"),
    ]:
        deal, line = graded[difficulty][0]
        assert replay(deal, enough, line).status == replay(deal, "freecell", line).status == "won"
        assert not too_few or solve(Game(deal, too_few), PLENTY, first=True).verdict == "lost"


def solutions_of(review):
    return [Solution(position.verdict, position.line) for position in review.positions]


def test_a_rough_review_settles_every_position_and_finds_the_losing_move():
    review = tasks.review_roughly("freecell", 1, [*FATAL_OPENING, "resign"])
    verdicts = [position.verdict for position in review.positions]
    assert (verdicts[0], verdicts[-2:]) == ("winnable", ["lost", "lost"])
    assert (review.marks[-1].kind, review.marks[-1].seq) == ("losing", verdicts.index("lost"))


def test_a_review_goes_further_in_turns_and_its_lines_never_get_longer():
    commands = ["6a", "undo", "6a", "6b", "resign"]
    rough = review = tasks.review_roughly("freecell", 1, commands)
    searched = [0]
    while searched[-1] < 6:
        known = solutions_of(review)
        review, done = tasks.review_further("freecell", 1, commands, known, searched[-1], 0.01, 0)
        searched.append(done)
    # A turn searches at least one board, and none that the game has had before.
    assert searched == [0, 1, 4, 6]
    for before, after in zip(rough.positions, review.positions, strict=True):
        assert after.needed <= before.needed
        assert replay(1, "freecell", commands[: min(after.seq, 4)] + after.line).status == "won"


def test_the_last_position_of_a_win_needs_nothing():
    assert tasks.review_roughly("freecell", 1, winning_line(1)).positions[-1].line == []
