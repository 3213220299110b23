"""One beam search of a given width: its memory, its clock and its answer."""

import time
from dataclasses import dataclass
from functools import cache

import numpy as np

from cellrace_engine import VARIANTS, Board
from cellrace_engine.cards import CARD_NAMES
from cellrace_engine.notation import HOME, write_move
from cellrace_solver import kernel
from cellrace_solver.estimate import CAUTIOUS, WEIGHTS, Weights, rulebook

# With the widest beam, these bound the memory of a search.
MOST_POSITIONS = 3_000_000
MOST_CANDIDATES = 1_500_000

# A beam that has kept this many full layers without a win is wandering; a wider one does better.
LAYERS = 96
CANDIDATES_PER_POSITION = 24
# Positions expanded between looks at the clock, which is also when Ctrl-C is seen.
EFFORT = 1000
# The next step between looks at the clock may take this many times as long as the last.
STEP_MARGIN = 1.5

_CARDS = {name: card for card, name in enumerate(CARD_NAMES)}


@dataclass(frozen=True, slots=True)
class Outcome:
    line: list[str] | None
    # No position was passed over: there is no shorter line than this, or than the limit.
    exhaustive: bool
    out_of_time: bool = False


class Beam:
    """Searches from one position, as often as asked."""

    # Wide enough to exhaust each of the first 32,000 deals that three cells cannot win.
    WIDEST = 1 << 17

    def __init__(self, variant: str, board: Board, weights: Weights = WEIGHTS) -> None:
        self._variant = variant
        self._weights = weights
        layout = list(board.homes.values())
        for pile in (*board.columns, *[(card,) if card else () for card in board.cells]):
            layout += [_CARDS[card] for card in pile]
            layout.append(kernel.FLOOR)
        self._layout = bytes(layout)

    def search(
        self, width: int, longest: int | None, deadline: float, *, cautious: bool = False
    ) -> Outcome:
        """Look for a win of at most `longest` moves, keeping `width` positions at each depth."""
        rules = rulebook(self._variant, CAUTIOUS if cautious else self._weights)
        start = np.zeros(1, kernel.POSITION)
        kernel.lay_out(start, rules, self._layout)

        depth = min(longest or LAYERS, LAYERS) + kernel.TAPER
        capacity = min(width * depth + 2, MOST_POSITIONS)
        progress = np.array([(0, 1, 1, 0)], kernel.PROGRESS)
        layers = np.empty((2, width), kernel.POSITION)
        layers[0, 0] = start[0]
        children = min(width * CANDIDATES_PER_POSITION, MOST_CANDIDATES)
        candidates = np.empty(children + 2 * kernel.MOST_MOVES, kernel.CANDIDATE)
        buckets = np.zeros(kernel.ESTIMATES, np.int32)
        seen = np.zeros(1 << (capacity * 4 // 3).bit_length(), np.int64)
        key = start["key"][0]
        seen[key & (len(seen) - 1)] = key
        trail = np.empty(capacity, kernel.TRAIL)
        moves = np.empty(kernel.MOST_MOVES, np.uint16)
        memory = (progress, layers, candidates, buckets, seen, trail, moves)

        limit = capacity if longest is None else longest
        now = time.monotonic()
        while (state := kernel.advance(rules, *memory, limit, EFFORT)) == kernel.RUNNING:
            before, now = now, time.monotonic()
            # A layer cannot be interrupted, so none is begun that might end too late.
            if now + STEP_MARGIN * (now - before) >= deadline:
                return Outcome(None, exhaustive=False, out_of_time=True)
        _, _, kept, dropped_any = progress.item(0)
        line = self._line_to(trail, kept - 1) if state == kernel.WON else None
        return Outcome(line, exhaustive=not dropped_any)

    def _line_to(self, trail: kernel.Records, index: int) -> list[str]:
        line = []
        while index:
            back, move = trail.item(index)
            line.append(_command(self._variant, move))
            index -= back
        return line[::-1]


@cache
def _command(variant: str, move: int) -> str:
    source, target, cards = move & 15, move >> 4 & 15, move >> 8 & 15
    return write_move(
        VARIANTS[variant],
        source,
        HOME if target == kernel.HOME else target,
        cards if move & kernel.FILLS_COLUMN and cards > 1 else 0,
    )
