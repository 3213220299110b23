import pytest

from cellrace_engine import Game, Refusal, dealt_board
from tests.engine.vectors import as_json, cases


def label(case):
    return case.get("about") or f"{case['variant']}-{case['deal']}"


@pytest.mark.parametrize("case", cases("deals"), ids=label)
def test_a_deal_is_laid_out_and_settled(case):
    assert as_json(dealt_board(case["deal"], case["variant"])) == case["dealt"]
    assert as_json(Game(case["deal"], case["variant"]).board) == case["settled"]


@pytest.mark.parametrize("case", cases("games") + cases("pitfalls"), ids=label)
def test_a_game_gives_each_refusal_and_score(case):
    game = Game(case["deal"], case["variant"])
    for command, expected, score in case["steps"]:
        code = None
        try:
            game.play(command)
        except Refusal as refusal:
            code = refusal.code
        assert (command, code, game.score) == (command, expected, score)
    end = as_json(game.board) | as_json(game.tally)
    assert end == {name: case[name] for name in end}
