"""Cards and Microsoft's shuffle.

A card is its index in the deck ``AC AD AH AS 2C … KS``: its suit is ``card & 3`` and its rank,
counted from 0, is ``card >> 2``. A pile is ``bytes``, with the free card last.
"""

RANKS = "A23456789TJQK"
SUITS = "CDHS"
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
DECK_SIZE = len(CARD_NAMES)
KING = RANKS.index("K")
MAX_DEAL = 1_000_000

# For each suit, the two suits of the other colour.
OTHER_COLOUR = ((1, 2), (0, 3), (0, 3), (1, 2))


def shuffled(deal: int) -> bytes:
    """Return the deck in the order in which this deal lays it out."""
    if isinstance(deal, bool) or not isinstance(deal, int) or not 1 <= deal <= MAX_DEAL:
        raise ValueError(f"a deal is a whole number from 1 to {MAX_DEAL:,}, not {deal!r}")
    deck = list(range(DECK_SIZE))
    drawn = []
    seed = deal
    for left in range(DECK_SIZE, 0, -1):
        seed = (seed * 214013 + 2531011) & 0x7FFFFFFF
        index = (seed >> 16) % left
        drawn.append(deck[index])
        deck[index] = deck[left - 1]
    return bytes(drawn)
