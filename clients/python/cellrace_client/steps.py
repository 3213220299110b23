"""Follows a game on a board by its steps, with no knowledge of the rules."""

from cellrace_protocol.shapes import Board


def apply_steps(board: Board, steps: list[tuple[str, str]]) -> None:
    for card, place in steps:
        cards = _lift(board, card)
        if place == "h":
            board.homes[card[1]] += 1
        elif place.isdigit():
            board.columns[(int(place) - 1) % 10] += cards
        else:
            board.cells["abcd".index(place)] = card


def _lift(board: Board, card: str) -> list[str]:
    for column in board.columns:
        if card in column:
            depth = column.index(card)
            cards, column[depth:] = column[depth:], []
            return cards
    if card in board.cells:
        board.cells[board.cells.index(card)] = None
    else:
        board.homes[card[1]] -= 1
    return [card]
