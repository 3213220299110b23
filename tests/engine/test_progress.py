import pytest

from cellrace_engine import Game, Refusal, replay, translate
from cellrace_solver import pacing
from loadtests.solver.progress import distances
from loadtests.support.lines import winning_line
from tests.engine.vectors import cases

CATALOGUE_WINS = [
    (case["deal"], "freecell", translate(case["text"], case["deal"])) for case in cases("imports")
]


@pytest.mark.parametrize("case", cases("games"), ids=lambda case: case["deal"])
def test_progress_runs_from_0_and_is_100_only_for_a_win(case):
    game = Game(case["deal"], case["variant"])
    assert game.progress == 0
    for command, _, _ in case["steps"]:
        try:
            game.play(command)
        except Refusal:
            continue
        assert game.progress == 100 if game.status == "won" else 0 <= game.progress <= 99
    assert game.progress == case["progress"]


def test_progress_belongs_to_the_position_and_not_to_the_way_there():
    deal, variant, commands = CATALOGUE_WINS[0]
    halfway = replay(deal, variant, commands[:30])
    assert 0 < halfway.progress < replay(deal, variant, commands[:-1]).progress
    roundabout = replay(deal, variant, [*commands[:-1], *["undo"] * (len(commands) - 31), "resign"])
    assert roundabout.progress == halfway.progress == halfway.copy().progress


def test_progress_follows_the_share_of_moves_played_where_cards_home_does_not():
    paced = [
        (deal, "freecell", [command for _, command in timed])
        for deal in range(1, 13)
        for timed in [pacing.pace_line("freecell", deal, winning_line(deal), "relaxed", deal)]
    ]
    for wins in (CATALOGUE_WINS, paced):
        by_progress, by_home = distances(wins)
        assert by_progress <= 15 < by_home
