"""How far a game has come. It searches nothing, so it cannot tell that a position is lost."""

from functools import lru_cache


@lru_cache(maxsize=1 << 16)
def covering(pile: bytes) -> int:
    """How many cards of a pile lie on top of a lower one."""
    count, lowest = 0, 13
    for card in pile:
        count += card >> 2 > lowest
        lowest = min(lowest, card >> 2)
    return count
