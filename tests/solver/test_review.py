import pytest

from cellrace_engine import replay
from cellrace_solver import Solution, solve
from cellrace_solver.review import COSTLY_MARKS, summarize
from tests.engine.vectors import cases
from tests.solver.games import FATAL_OPENING
from tests.support.lines import winning_line

UNKNOWN = Solution("unknown", None)
# In deal 194, this opening allows a card to go to a cell and back for ever.
OPENING = ["82", "5a", "5b", "5c", "58", "81"]


def searched(deal, commands):
    """A review from first wins, which do not depend on the machine's speed."""
    solutions = []
    for seq in range(len(commands) + 1):
        played = [command for command in commands[:seq] if command != "resign"]
        solutions.append(solve(replay(deal, "freecell", played), 60, first=True))
    return summarize("freecell", deal, commands, solutions)


def unsearched(deal, commands):
    """A review that knows only what the game itself shows."""
    return summarize(
        "freecell", deal, commands, [UNKNOWN] * len(commands) + [Solution("winnable", [])]
    )


def win_after(deal, commands):
    return commands + solve(replay(deal, "freecell", commands), 60, first=True).commands


def test_every_line_of_a_review_wins_from_its_position():
    commands = win_after(194, [*OPENING, "a5", "5a", "undo"])
    review = searched(194, commands)
    assert [position.seq for position in review.positions] == list(range(len(commands) + 1))
    for position in review.positions:
        assert position.needed == len(position.line) <= len(commands) - position.seq
        assert replay(194, "freecell", commands[: position.seq] + position.line).status == "won"
    assert 0 < len(review.marks) <= COSTLY_MARKS
    for mark in review.marks:
        before, after = review.positions[mark.seq - 1 : mark.seq + 1]
        assert (mark.kind, mark.cost) == ("costly", 1 + after.needed - before.needed)
        assert mark.better == before.line


def test_a_game_that_the_solver_cannot_better_has_no_marks():
    line = winning_line(1)
    review = unsearched(1, line)
    assert [position.needed for position in review.positions] == list(range(len(line), -1, -1))
    assert review.marks == []


def test_a_needless_move_that_is_made_again_is_marked_once():
    line = winning_line(1)
    stray = next(move for move in ("1a", "2a") if move != line[0])
    commands = [stray, "undo", stray, "undo", *line]
    longer = Solution("winnable", ["placeholder"] * (len(line) + 1))
    solutions = [UNKNOWN, longer] + [UNKNOWN] * (len(commands) - 2) + [Solution("winnable", [])]
    (mark,) = summarize("freecell", 1, commands, solutions).marks
    assert (mark.seq, mark.kind, mark.cost, mark.better) == (1, "costly", 2, line)


def test_the_move_that_lost_the_game_is_marked_with_a_win_before_it():
    review = searched(1, [*FATAL_OPENING, "resign"])
    (mark,) = [mark for mark in review.marks if mark.kind == "losing"]
    assert {position.verdict for position in review.positions[mark.seq :]} == {"lost"}
    assert replay(1, "freecell", FATAL_OPENING[: mark.seq - 1] + mark.better).status == "won"


def test_a_loss_that_was_taken_back_did_not_lose_the_game():
    review = searched(1, [*FATAL_OPENING, *["undo"] * 4, "resign"])
    assert "losing" not in [mark.kind for mark in review.marks]


def test_no_move_is_blamed_without_proof():
    solutions = [Solution("winnable", winning_line(1)), UNKNOWN, Solution("lost", None), UNKNOWN]
    review = summarize("freecell", 1, ["7a", "7b", "7c"], solutions)
    assert [position.verdict for position in review.positions[1:]] == ["unknown", "lost", "lost"]
    assert review.marks == []


def test_finish_counts_as_the_moves_that_it_costs():
    game = next(case for case in cases("games") if case["steps"][-1][:2] == ["finish", None])
    deal, variant = game["deal"], game["variant"]
    commands = [command for command, refusal, _ in game["steps"] if refusal is None]
    solutions = [UNKNOWN] * len(commands) + [Solution("winnable", [])]
    before_finish = summarize(variant, deal, commands, solutions).positions[-2]
    assert before_finish.needed == game["moves"] - (len(commands) - 1) > 1
    assert replay(deal, variant, commands[:-1] + before_finish.line).status == "won"


def test_a_solution_is_needed_for_each_position():
    with pytest.raises(ValueError, match="1 commands need 2 solutions, not 1"):
        summarize("freecell", 1, ["6a"], [UNKNOWN])
