"""What a player's games add up to. It has a bounded size, and outlives the games themselves.

The order of fields is part of the stored format.
"""

import msgspec
from msgspec import Struct

from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.shapes import Difficulty, Variant

BEST_GAMES = 5


class Best(Struct, array_like=True, order=True):
    score: int
    ended_at: int
    room: str


class Kind(Struct, array_like=True):
    """The games of one variant and difficulty. `best_time` is the fastest timed win, in ms."""

    variant: Variant
    difficulty: Difficulty | None
    played: int = 0
    won: int = 0
    best_time: int | None = None


class Totals(Struct, array_like=True):
    """`streak` counts the games won since the last that was not."""

    streak: int = 0
    best_streak: int = 0
    best: list[Best] = []
    kinds: list[Kind] = []

    @property
    def best_rooms(self) -> list[str]:
        return [best.room for best in self.best]

    def add(self, game: GameSummary) -> None:
        """A deal that a player alone has looked at and left, with no move, is no loss."""
        if game.mode == "solo" and not (game.ranked or game.event) and _is_untouched(game):
            return
        kind = self._kind_of(game)
        kind.played += 1
        if game.tally is None or game.tally.status != "won":
            self.streak = 0
            return
        kind.won += 1
        self.streak += 1
        self.best_streak = max(self.best_streak, self.streak)
        if game.time is not None:
            time = round(1000 * game.time)
            kind.best_time = time if kind.best_time is None else min(time, kind.best_time)
        entered = Best(game.tally.score, game.ended_at or 0, game.room)
        self.best = sorted([*self.best, entered], reverse=True)[:BEST_GAMES]

    def _kind_of(self, game: GameSummary) -> Kind:
        for kind in self.kinds:
            if (kind.variant, kind.difficulty) == (game.variant, game.difficulty):
                return kind
        self.kinds.append(Kind(game.variant, game.difficulty))
        return self.kinds[-1]


def _is_untouched(game: GameSummary) -> bool:
    return game.tally is not None and game.tally.moves == game.tally.undos == 0


def decode_totals(stored: bytes | None) -> Totals:
    return msgspec.msgpack.decode(stored, type=Totals) if stored else Totals()
