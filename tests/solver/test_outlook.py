"""Spectators' verdicts, against Freecell Solver's."""

from collections import Counter
from random import Random

from cellrace_engine import Game
from cellrace_solver.outlook import look_closer
from loadtests.solver.reference import is_winnable


def test_after_random_moves_fc_solve_agrees_with_every_verdict():
    random, agreed = Random(1), Counter()
    for deal in range(1, 21):
        game, path = Game(deal), []
        while len(path) < 1 + deal % 10 and (moves := game.legal_moves()):
            path.append(random.choice(moves))
            game.play(path[-1])
        verdict = look_closer("freecell", deal, tuple(path), is_after_winnable=True).verdict
        if verdict != "unknown" and (theirs := is_winnable(game)) is not None:
            assert theirs == (verdict == "winnable"), (deal, path)
            agreed[verdict] += 1
    assert min(agreed["lost"], agreed["winnable"]) >= 3, agreed
