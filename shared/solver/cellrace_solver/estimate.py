"""How far a position seems from a win, as tables for the kernel. Lower is nearer."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from cellrace_engine import VARIANTS
from cellrace_solver import kernel


@dataclass(frozen=True)
class Weights:
    """What each feature adds to the estimate. Only their proportions matter."""

    # Each card that is not home.
    card: float = 3.5
    # A card in a cell, or at the bottom of a column; and more for each rank below the king.
    in_cell: float = 29.8
    in_cell_per_rank: float = -0.3
    on_floor: float = 24.5
    on_floor_per_rank: float = 0.8
    # A card on one that it could not have been put on.
    out_of_sequence: float = 13.7
    # Such a card anywhere above a lower one; more for each rank between them, for each rank that
    # the lower one is below the king, and if they are of one suit.
    blocking: float = 12.4
    blocking_per_gap: float = 1.2
    blocking_per_rank: float = 1.2
    blocking_own_suit: float = 3.2
    # The same for a card that is in sequence, and so may leave with its run.
    covering: float = 1.9
    covering_per_gap: float = 0.4
    covering_per_rank: float = 0.4
    # Divided by the run limit, and by one more than the number of empty places.
    short_runs: float = 22.5
    no_room: float = 31.4


# Tuned on freecell by loadtests/solver/tuning.py. Tuning each variant apart did no better.
WEIGHTS = Weights()
# Keeps more places empty. Its wins are longer, but it seldom fails on the same deals.
CAUTIOUS = replace(WEIGHTS, in_cell=60, on_floor=50, no_room=100)


@lru_cache(maxsize=2 * len(VARIANTS))
def rulebook(variant_name: str, weights: Weights) -> kernel.Records:
    """A variant's rules and estimate, as the one record of an array."""
    variant = VARIANTS[variant_name]
    book = np.zeros(1, kernel.RULES)
    book["columns"] = variant.columns
    book["piles"] = variant.columns + variant.cells
    book["same_suit"] = variant.same_suit
    book["kings_only"] = variant.kings_only
    bases = np.array(
        [sum(1 << base for base in cards if base < kernel.DECK_SIZE) for cards in variant.bases]
    )
    book["bases"] = bases

    cards = np.arange(kernel.DECK_SIZE)
    ranks = cards >> 2
    below_king = ranks.max() - ranks
    in_sequence = bases[:, None] >> np.arange(kernel.SURFACES) & 1
    resting = weights.out_of_sequence * (1.0 - in_sequence)
    resting[:, kernel.FLOOR] = weights.on_floor + weights.on_floor_per_rank * below_king
    resting[:, kernel.CELL] = weights.in_cell + weights.in_cell_per_rank * below_king
    book["resting"] = np.rint(weights.card + resting)

    gap = ranks[:, None] - ranks
    blocking = (
        weights.blocking
        + weights.blocking_per_gap * gap
        + weights.blocking_per_rank * below_king
        + weights.blocking_own_suit * (cards[:, None] & 3 == cards & 3)
    )
    covering = (
        weights.covering + weights.covering_per_gap * gap + weights.covering_per_rank * below_king
    )
    book["covering"] = np.rint(np.array([blocking, covering]) * (gap > 0))

    cells, columns = np.indices(book["cramped"].shape[1:])
    limit = cells + 1 if variant.kings_only else (cells + 1) << columns
    book["cramped"] = np.rint(weights.short_runs / limit + weights.no_room / (1 + cells + columns))
    return book
