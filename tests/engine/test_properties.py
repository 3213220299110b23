"""Invariants of random play, in every variant."""

from itertools import product
from random import Random

import pytest

from cellrace_engine import MAX_DEAL, VARIANTS, Game, Refusal, replay

RANKS = "A23456789TJQK"
DECK = sorted(rank + suit for rank in RANKS for suit in "CDHS")
PLACES = "1234567890abcdh"
MOVES = [source + target for source, target in product(PLACES, PLACES)]

pytestmark = pytest.mark.parametrize("variant", VARIANTS)


def random_play(variant, games=12, length=80):
    """Yield each game before and after each command, with the command and its steps."""
    random = Random(variant)
    for _ in range(games):
        game = Game(random.randint(1, MAX_DEAL), variant)
        for _ in range(length):
            moves = game.legal_moves()
            if game.status != "playing" or not (moves or game.moves > 2 * game.undos):
                break
            take_back = game.moves > 2 * game.undos and random.random() < 0.2
            command = "undo" if take_back or not moves else random.choice(moves)
            before = game.copy()
            yield before, command, game.play(command), game


def piles_of(board):
    piles = {name: list(column) for name, column in zip(PLACES, board.columns, strict=False)}
    piles |= {name: [card] if card else [] for name, card in zip("abcd", board.cells, strict=False)}
    return piles | {suit: [rank + suit for rank in RANKS[:n]] for suit, n in board.homes.items()}


def test_there_are_always_52_distinct_cards(variant):
    for _, _, _, game in random_play(variant):
        assert sorted(card for pile in piles_of(game.board).values() for card in pile) == DECK
        assert game.home == sum(game.board.homes.values())


def test_undo_restores_the_board(variant):
    for before, command, _, game in random_play(variant):
        if command != "undo":
            twin = game.copy()
            twin.play("undo")
            assert twin.board == before.board
            assert twin.score <= before.score


def test_steps_alone_lead_to_the_next_board(variant):
    for before, _, steps, game in random_play(variant):
        piles = piles_of(before.board)
        for card, place in steps:
            source = next(pile for pile in piles.values() if card in pile)
            index = source.index(card)
            piles[card[1] if place == "h" else place] += source[index:]
            del source[index:]
        assert piles == piles_of(game.board)


def test_unlisted_moves_are_refused_and_change_nothing(variant):
    for _, _, _, game in random_play(variant, games=3, length=40):
        board, tally, legal = game.board, game.tally, game.legal_moves()
        for command in MOVES:
            if command not in legal:
                with pytest.raises(Refusal):
                    game.play(command)
        assert (game.board, game.tally) == (board, tally)


def test_a_replay_gives_the_same_tally(variant):
    commands = {}
    for _, command, _, game in random_play(variant):
        commands.setdefault(game, []).append(command)
    for game, played in commands.items():
        again = replay(game.deal, variant, played)
        assert (again.tally, again.board) == (game.tally, game.board)
