from itertools import pairwise

import pytest

from cellrace_engine import VARIANTS, replay
from cellrace_solver.pacing import PACES, QUICKEST_MS, pace_line
from tests.solver.games import WINNABLE_DEALS
from tests.support.lines import winning_line


def paced(pace, seed, variant="freecell"):
    deal = WINNABLE_DEALS[variant]
    return pace_line(variant, deal, winning_line(deal, variant), pace, seed)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_bot_wins_in_spite_of_its_detours(variant):
    undos = 0
    for seed in range(10):
        commands = [command for _, command in paced("relaxed", seed, variant)]
        game = replay(WINNABLE_DEALS[variant], variant, commands)
        assert game.status == "won"
        undos += game.undos
    assert undos > 0


@pytest.mark.parametrize("pace", PACES)
def test_no_two_commands_come_faster_than_a_hand_could_play_them(pace):
    times = [0, *(time for time, _ in paced(pace, 1))]
    assert min(later - time for time, later in pairwise(times)) >= QUICKEST_MS


def test_a_quicker_pace_finishes_sooner_whatever_the_seed():
    relaxed, steady, swift = ([paced(pace, seed)[-1][0] for seed in range(10)] for pace in PACES)
    assert min(relaxed) > max(steady)
    assert min(steady) > max(swift)


def test_the_seed_decides_the_game():
    assert paced("steady", 1) == paced("steady", 1) != paced("steady", 2)


def test_an_unknown_pace_is_named_with_the_choices():
    with pytest.raises(ValueError, match=r"no pace 'warp'.*swift"):
        paced("warp", 1)
