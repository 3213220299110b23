"""The compiled part of the search: positions, moves, and the steps of a beam.

All compiled code is in this one file, because numba checks its disk cache against the file of the
entry point alone. Cards are numbered as in the engine: suit ``card & 3``, rank ``card >> 2``.
"""

from collections.abc import Callable
from random import Random
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

# numba reads a record's fields as attributes, which numpy's types cannot express.
Record = Any
Records = NDArray[np.void]

DECK_SIZE = 52
MOST_PILES = 14
MOST_MOVES = 128
ESTIMATES = 1 << 13
# A layer takes at most one part in this many of the memory left, so a wide beam narrows as it
# runs short and can still reach a win.
TAPER = 10

# What lies beneath the bottom card of a pile, and so what tops an empty one. Their rank is 14,
# which no home ever waits for.
FLOOR = 56
CELL = 57
SURFACES = CELL + 1

# A move is ``source | target << 4 | cards << 8``, with a flag for one that fills an empty column.
HOME = 15
FILLS_COLUMN = 1 << 12
MOVE_BITS = 13

RUNNING, WON, SPENT = range(3)

# A position's key is the XOR of one number for each (card, what lies beneath it). The order of
# columns and cells therefore makes no difference, and only a won position has the key 0.
KEYS = np.frombuffer(Random(0).randbytes(DECK_SIZE * SURFACES * 8), np.int64).reshape(-1, SURFACES)

RULES = np.dtype(
    [
        ("columns", "u1"),
        ("piles", "u1"),
        ("same_suit", "u1"),
        ("kings_only", "u1"),
        ("bases", "i8", DECK_SIZE),  # a bit for each card that this one may be put on
        ("resting", "i2", (DECK_SIZE, SURFACES)),  # by card and what lies beneath it
        ("covering", "i2", (2, DECK_SIZE, DECK_SIZE)),  # by in sequence, card and `lowest`
        ("cramped", "i2", (5, 11)),  # by empty cells and empty columns
    ],
    align=True,
)
POSITION = np.dtype(
    [
        ("key", "i8"),
        ("burden", "i2"),  # the sum of `resting` and `covering` over the cards
        ("empty_cells", "u1"),
        ("empty_columns", "u1"),
        ("homes", "u1", 4),
        ("top", "u1", MOST_PILES),
        ("beneath", "u1", DECK_SIZE),
        ("lowest", "u1", SURFACES),  # the lowest of a card and all those beneath it
    ],
    align=True,
)
# A position one move on from the beam. Those with the same estimate are linked by `next`.
# `origin` is ``parent << MOVE_BITS | move``.
CANDIDATE = np.dtype([("key", "i8"), ("next", "i4"), ("origin", "i4")], align=True)
# How a position was reached: `back` entries earlier in the trail stands its parent.
TRAIL = np.dtype([("back", "u4"), ("move", "u2")])
PROGRESS = np.dtype(
    [("depth", "i8"), ("size", "i8"), ("kept", "i8"), ("dropped_any", "i8")], align=True
)

Function = TypeVar("Function", bound=Callable[..., Any])


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    options: dict[str, Any] = {
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
        "forceinline": True,
    }
    return cast(Function, numba.njit(**options)(function))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep it on disk where any folder allows that."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:
        return cast(Function, numba.njit(nogil=True)(function))


@inner
def burden_of(position: Record, rules: Record, card: int) -> Any:
    below = position.beneath[card]
    in_sequence = rules.bases[card] >> below & 1
    return rules.resting[card, below] + rules.covering[in_sequence, card, position.lowest[card]]


@inner
def lift(position: Record, rules: Record, card: int, pile: int) -> None:
    below = position.beneath[card]
    position.top[pile] = below
    position.key ^= KEYS[card, below]
    position.burden -= burden_of(position, rules, card)
    position.empty_columns += below == FLOOR
    position.empty_cells += below == CELL


@inner
def put(position: Record, rules: Record, card: int, below: int) -> None:
    position.beneath[card] = below
    position.lowest[card] = min(card, position.lowest[below])
    position.key ^= KEYS[card, below]
    position.burden += burden_of(position, rules, card)
    position.empty_columns -= below == FLOOR
    position.empty_cells -= below == CELL


@inner
def is_automove(position: Record, rules: Record, card: int) -> Any:
    homes = position.homes
    rank = card >> 2
    suit = card & 3
    # With suits in the order C D H S, flipping either bit changes the colour.
    return homes[suit] == rank and (
        rank < 2 or rules.same_suit != 0 or (homes[suit ^ 1] >= rank and homes[suit ^ 2] >= rank)
    )


@inner
def play(position: Record, rules: Record, move: int) -> None:
    source = move & 15
    target = move >> 4 & 15
    card = position.top[source]
    if target == HOME:
        lift(position, rules, card, source)
        position.homes[card & 3] += 1
    else:
        onto = position.top[target]
        position.top[target] = card
        for _ in range(1, move >> 8 & 15):
            position.burden -= rules.covering[1, card, position.lowest[card]]
            position.lowest[card] = min(card, position.lowest[onto])
            position.burden += rules.covering[1, card, position.lowest[card]]
            card = position.beneath[card]
        lift(position, rules, card, source)
        put(position, rules, card, onto)

    unsettled = target == HOME or is_automove(position, rules, position.top[source])
    while unsettled:
        unsettled = False
        for pile in range(np.int64(rules.piles)):
            card = position.top[pile]
            if is_automove(position, rules, card):
                lift(position, rules, card, pile)
                position.homes[card & 3] += 1
                unsettled = True


@inner
def list_moves(position: Record, rules: Record, moves: NDArray[np.uint16]) -> int:
    """Write every legal move, but to only one of the empty cells and of the empty columns."""
    exposed = 0
    empty_column = empty_cell = -1
    for pile in range(rules.piles - 1, -1, -1):
        top = position.top[pile]
        exposed |= np.int64(pile < rules.columns) << top
        empty_column = pile if top == FLOOR else empty_column
        empty_cell = pile if top == CELL else empty_cell
    limit = position.empty_cells + 1
    limit_to_empty = limit
    if not rules.kings_only:
        limit <<= position.empty_columns
        limit_to_empty = limit >> 1

    count = 0
    for source in range(np.int64(rules.piles)):
        card = position.top[source]
        if card >= FLOOR:
            continue
        if position.homes[card & 3] == card >> 2:
            moves[count] = source | HOME << 4 | 1 << 8
            count += 1
        if empty_cell >= 0 and source < rules.columns:
            moves[count] = source | empty_cell << 4 | 1 << 8
            count += 1
        for cards in range(1, limit + 1):
            below = position.beneath[card]
            if rules.bases[card] & exposed:
                for target in range(np.int64(rules.columns)):
                    moves[count] = source | target << 4 | cards << 8
                    count += rules.bases[card] >> position.top[target] & 1
            may_fill = below != FLOOR and (not rules.kings_only or card >> 2 == 12)
            if empty_column >= 0 and cards <= limit_to_empty and may_fill:
                moves[count] = source | empty_column << 4 | cards << 8 | FILLS_COLUMN
                count += 1
            if not rules.bases[card] >> below & 1:
                break
            card = below
    return count


@inner
def slot_of(seen: NDArray[np.int64], key: int) -> int:
    """Where a key stands in an open-addressed set, or would stand."""
    mask = len(seen) - 1
    slot = key & mask
    while seen[slot] != 0 and seen[slot] != key:
        slot = (slot + 1) & mask
    return slot


@entry
def lay_out(positions: Records, rulebook: Records, layout: bytes) -> None:
    """Build the first position from four homes, then each pile's cards followed by FLOOR."""
    position: Record = positions[0]
    rules: Record = rulebook[0]
    for suit in range(4):
        position.homes[suit] = layout[suit]
    position.empty_columns = rules.columns
    position.empty_cells = rules.piles - rules.columns
    position.lowest[FLOOR] = position.lowest[CELL] = DECK_SIZE
    index = 4
    for pile in range(np.int64(rules.piles)):
        position.top[pile] = FLOOR if pile < rules.columns else CELL
        while layout[index] != FLOOR:
            put(position, rules, layout[index], position.top[pile])
            position.top[pile] = layout[index]
            index += 1
        index += 1


@entry
def advance(
    rulebook: Records,
    progresses: Records,
    layers: Records,
    candidates: Records,
    buckets: NDArray[np.int32],
    seen: NDArray[np.int64],
    trail: Records,
    moves: NDArray[np.uint16],
    longest: int,
    effort: int,
) -> int:
    """Move a beam on, a whole layer at a time, until about `effort` positions are expanded.

    After WON, the last kept entry of the trail is the winning move. SPENT means that the beam is
    empty or has reached `longest` moves.
    """
    rules: Record = rulebook[0]
    progress: Record = progresses[0]
    width = layers.shape[1]
    while effort > 0:
        if progress.size == 0 or progress.depth >= longest:
            return SPENT
        here = progress.depth & 1
        there = 1 - here
        size = progress.size
        layer_start = progress.kept - size
        progress.depth += 1
        effort -= size

        # Estimate every child, and file it under its estimate. Entry 0 stands for none.
        filed = 0
        best, worst = ESTIMATES, 0
        child: Record = layers[there, 0]
        for parent in range(size):
            if filed + MOST_MOVES >= len(candidates):
                progress.dropped_any = 1
                break
            for index in range(list_moves(layers[here, parent], rules, moves)):
                layers[there, 0] = layers[here, parent]
                play(child, rules, moves[index])
                if child.key == 0:
                    step: Record = trail[progress.kept]
                    step.back = size - parent
                    step.move = moves[index]
                    progress.kept += 1
                    return WON
                estimate = child.burden + rules.cramped[child.empty_cells, child.empty_columns]
                estimate = max(0, min(estimate, ESTIMATES - 1))
                best, worst = min(best, estimate), max(worst, estimate)
                filed += 1
                candidate: Record = candidates[filed]
                candidate.key = child.key
                candidate.origin = parent << MOVE_BITS | moves[index]
                candidate.next = buckets[estimate]
                buckets[estimate] = filed

        # Keep the best new ones. Only these are looked up, and only these are built for good.
        room = min(width, (len(trail) - 1 - progress.kept) // TAPER)
        progress.size = 0
        full = False
        for estimate in range(best, worst + 1):
            filed = buckets[estimate]
            buckets[estimate] = 0
            while filed and not full:
                candidate = candidates[filed]
                filed = candidate.next
                slot = slot_of(seen, candidate.key)
                if seen[slot] != 0:
                    continue
                if progress.size == room:
                    progress.dropped_any = 1
                    full = True
                    break
                seen[slot] = candidate.key
                parent, move = divmod(candidate.origin, 1 << MOVE_BITS)
                layers[there, progress.size] = layers[here, parent]
                play(layers[there, progress.size], rules, move)
                step = trail[progress.kept]
                step.back = progress.kept - layer_start - parent
                step.move = move
                progress.kept += 1
                progress.size += 1
    return RUNNING
