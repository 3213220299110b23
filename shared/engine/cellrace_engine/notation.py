"""Moves as text: the source, the target, and perhaps ``v`` with a number of cards."""

import re
from functools import cache
from typing import NamedTuple

from cellrace_engine.cards import RANKS
from cellrace_engine.refusals import Refusal
from cellrace_engine.variants import VARIANTS, Variant

# Piles are numbered from 0, columns first. Home is no pile; the number fits a byte of history.
HOME = 255

_MOVE_SHAPE = re.compile(r"([0-9a-z])([0-9a-z])(v.*)?")
_QUOTED_LENGTH = 20


class Move(NamedTuple):
    source: int
    target: int
    # The number after ``v``; 0 where the command gives none.
    cards: int = 0


def write_move(variant: Variant, source: int, target: int, cards: int = 0) -> str:
    places = variant.places
    command = places[source] + ("h" if target == HOME else places[target])
    return f"{command}v{cards:x}" if cards else command


@cache
def well_formed_moves(variant_name: str) -> dict[str, Move]:
    """Every move that can be written in a variant. One look-up is the whole parser."""
    variant = VARIANTS[variant_name]
    piles = range(len(variant.places))
    moves = [
        Move(source, target, cards)
        for source in piles
        for target in (*piles, HOME)
        if source != target
        for cards in range(len(RANKS) + 1 if max(source, target) < variant.columns else 1)
    ]
    return {write_move(variant, *move): move for move in moves}


def shortened(text: str) -> str:
    return text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "…"


def quoted(text: str) -> str:
    """A user's text, short and escaped enough to stand in a message."""
    return repr(shortened(text))


def bad_notation(variant: Variant, command: str) -> Refusal:
    """Explain why a command is not one of `well_formed_moves`."""
    reason = None if command.isascii() else "not_latin"
    return Refusal("bad_notation", f"{quoted(command)}: {_fault(variant, command)}", reason)


def _fault(variant: Variant, command: str) -> str:
    if not command.isascii():
        return "a command has only Latin letters and digits"
    shape = _MOVE_SHAPE.fullmatch(command)
    if shape is None:
        return "a command is undo, finish, resign or a move such as 3a"
    source, target, _ = shape.groups()
    if source == "h":
        return "nothing leaves a home"
    for place in (source, target):
        if place not in variant.places + "h":
            return f"{variant.name} has no place {place}"
    if source == target:
        return "the source and the target are the same"
    if not (source + target).isdigit():
        return "v is only for a move from column to column"
    return "the number after v is 1 to 9 or a to d"
