"""Follows a solution written elsewhere on a table of its own rules, and rewrites it in ours."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Optional

from cellrace_engine.game import Game
from cellrace_engine.notation import HOME, Move, bad_notation, well_formed_moves, write_move
from cellrace_engine.refusals import Refusal
from cellrace_engine.table import Table
from cellrace_engine.variants import VARIANTS, Variant

# How many moves may be tried beyond one for each word of the text.
MOST_RETRIES = 20_000


@dataclass(frozen=True)
class Dialect:
    # After each move, but not after the deal.
    automoves: bool
    # A move to an empty column, with no number, may take a run.
    bare_runs: bool
    cell_to_cell: bool


CATALOGUE = Dialect(automoves=True, bare_runs=True, cell_to_cell=False)
FC_SOLVE = Dialect(automoves=False, bare_runs=False, cell_to_cell=True)
# With -sn instead of -snx, fc-solve leaves out how many cards a move takes.
FC_SOLVE_BARE = Dialect(automoves=False, bare_runs=True, cell_to_cell=True)


@dataclass(frozen=True)
class Reading:
    """How far a text could be read in one way."""

    commands: list[str]
    won: bool
    words_read: int
    # Why the next word could not be played; None when there is no next word, or no need of it.
    obstacle: Refusal | None


class _Path(NamedTuple):
    """The moves of a reading so far, last first. Readings share their beginnings."""

    source: int
    target: int
    cards: bytes
    earlier: Optional["_Path"]


def read_commands(deal: int, variant: str, words: list[str], *, spares: bool) -> Reading:
    """Read words as our own commands. With `spares`, whatever follows a win is ignored."""
    game = Game(deal, variant)
    for index, word in enumerate(words):
        if spares and game.status == "won":
            return Reading(words[:index], True, index, None)
        try:
            game.play(word)
        except Refusal as refusal:
            return Reading(words[:index], False, index, refusal)
    return Reading(words, game.status == "won", len(words), None)


def read_dialect(deal: int, variant: str, words: list[str], dialect: Dialect) -> Reading:
    """Find the reading that wins or goes furthest, trying the more usual choices first."""
    order = count()
    start = Table.dealt(deal, VARIANTS[variant])
    waiting: list[tuple[int, int, int, Table, _Path | None]] = [(0, 0, next(order), start, None)]
    seen = set()
    furthest: tuple[int, _Path | None, Refusal | None] = (-1, None, None)
    tries = len(words) + MOST_RETRIES
    while waiting and (tries > 0 or furthest[0] < 0):
        unusual, behind, _, table, path = heapq.heappop(waiting)
        index = -behind
        if not any(table.piles):
            furthest = (index, path, None)
            break
        try:
            choices = list(_choices(table, words[index], dialect)) if index < len(words) else []
            obstacle = None
        except Refusal as refusal:
            choices, obstacle = [], refusal
        if not choices and index > furthest[0]:
            furthest = (index, path, obstacle)
        # Once the tries are spent, only the reading in hand is followed to its end.
        for rank, (source, target, cards) in enumerate(choices if tries > 0 else choices[:1]):
            tries -= 1
            after = table.copy()
            longer = _Path(source, target, table.piles[source][-cards:], path)
            after.shift(source, target, cards)
            if dialect.automoves:
                after.settle()
            if (key := (index, *after.piles)) not in seen:
                seen.add(key)
                heapq.heappush(waiting, (unusual + rank, -index - 1, next(order), after, longer))

    index, path, obstacle = furthest
    commands, won = _rewrite(Game(deal, variant), path)
    return Reading(commands, won, index, None if won else obstacle)


def _choices(table: Table, word: str, dialect: Dialect) -> Iterator[Move]:
    """What a word may mean on this table, the most usual first."""
    variant = table.variant
    move = well_formed_moves(variant.name).get(word)
    if move is None:
        raise bad_notation(variant, word)
    source, target, cards = move
    counts = [cards]
    if dialect.bare_runs and not cards and target < variant.columns and not table.piles[target]:
        longest = min(table.run_length(table.piles[source]), table.run_limit(to_empty_column=True))
        usual = min(longest, table.empty_cells() + 1)
        counts = list(dict.fromkeys([usual, 1, longest, *range(longest, 1, -1)]))

    refusals = []
    for cards in counts:
        try:
            yield Move(source, target, table.check(source, target, cards))
        except Refusal as refusal:
            allowed = target < variant.columns or dialect.cell_to_cell
            if refusal.code == "pointless" and allowed and not table.piles[target]:
                yield Move(source, target, len(table.piles[source]))
            else:
                refusals.append(refusal)
    if len(refusals) == len(counts):
        raise refusals[0]


def _rewrite(game: Game, path: _Path | None) -> tuple[list[str], bool]:
    """Play the same cards in our game, which differs only by having sent some home sooner."""
    moves = []
    while path is not None:
        moves.append(path)
        path = path.earlier
    variant = VARIANTS[game.variant]
    table = Table.dealt(game.deal, variant)
    table.settle()
    # Which of our piles each of the text's stands for.
    ours = {pile: pile for pile in (*range(len(variant.places)), HOME)}
    commands = []
    for their_source, their_target, their_cards, _ in reversed(moves):
        source, target = ours[their_source], ours[their_target]
        cards = sum(card >> 2 >= table.homes[card & 3] for card in their_cards)
        if not cards:
            continue
        fills = target != HOME and not table.piles[target]
        if fills and cards == len(table.piles[source]) and _alike(variant, source, target):
            ours[their_source], ours[their_target] = target, source
            continue
        commands.append(write_move(variant, source, target, cards if fills and cards > 1 else 0))
        game.play(commands[-1])
        table.shift(source, target, cards)
        table.settle()
    return commands, game.status == "won"


def _alike(variant: Variant, source: int, target: int) -> bool:
    return (source < variant.columns) == (target < variant.columns)
