import pickle

import pytest

from cellrace_engine import Game, Refusal, replay


@pytest.mark.parametrize("deal", [0, -1, 1_000_001, 1.0, "1", True, None])
def test_a_deal_out_of_range_is_named(deal):
    with pytest.raises(ValueError, match=f"1 to 1,000,000, not {deal!r}"):
        Game(deal)


def test_an_unknown_variant_is_named_with_the_choices():
    with pytest.raises(ValueError, match=r"no variant 'spider'.*seahaven"):
        Game(1, "spider")


@pytest.mark.parametrize(
    ("deal", "commands", "message"),
    [
        (25146, "6a 6b 6c 6d 52", "2 cards, but you can move 1"),
        (1, "1a 2a", "cell a holds 6S"),
        (1, "1h", "6S cannot go home before AS"),
        (1, "12", "6S does not go on 9C"),
        (1, "a1", "cell a is empty"),
        (1, "h1", "'h1': nothing leaves a home"),
        (1, "19", "'19': freecell has no place 9"),
        (1, "1av2", "'1av2': v is only for a move from column to column"),
        (1, "resign undo", "the game is already resigned"),
    ],
)
def test_a_refusal_says_why_in_plain_words(deal, commands, message):
    with pytest.raises(Refusal) as raised:
        replay(deal, "freecell", commands.split())
    assert str(raised.value) == raised.value.message == message


def test_a_refusal_quotes_little_of_a_long_command_and_no_control_characters():
    with pytest.raises(Refusal) as raised:
        Game(1).play("\x1b\n" * 2000)
    assert raised.value.message.isprintable()
    assert len(raised.value.message) < 150


def test_a_refusal_crosses_between_processes():
    refusal = pickle.loads(pickle.dumps(Refusal("pointless", "why")))
    assert (refusal.code, refusal.message) == ("pointless", "why")


def test_a_move_under_300_later_ones_is_final():
    game = replay(194, "freecell", ["82", "5a", "5b", "5c", "58", "81"])
    for _ in range(200):
        game.play("a5")
        game.play("5a")
    for _ in range(300):
        game.play("undo")
    with pytest.raises(Refusal, match="no move left"):
        game.play("undo")


def test_a_copy_goes_its_own_way():
    game = replay(1, "freecell", ["6a"])
    board, tally = game.board, game.tally
    twin = game.copy()
    twin.play("undo")
    assert (game.board, game.tally) == (board, tally)
    assert game.play("undo") == [("3D", "6")]


def test_an_ended_game_offers_nothing():
    game = replay(1, "freecell", ["resign"])
    assert (game.legal_moves(), game.can_finish) == ([], False)
