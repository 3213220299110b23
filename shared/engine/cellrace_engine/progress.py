"""How far a game has come. It searches nothing, so it cannot tell that a position is lost."""


def covering(pile: bytes) -> int:
    """How many cards of a pile lie on top of a lower one."""
    count, lowest = 0, 13
    for card in pile:
        if card >> 2 > lowest:
            count += 1
        else:
            lowest = card >> 2
    return count


def progress_of(covering_now: int, covering_at_deal: int) -> int:
    """From 0 to 99, for a game that is not won.

    The first cards take many moves to dig out and the last few, so the share left is squared.
    """
    return max(0, 99 * (covering_at_deal**2 - covering_now**2) // covering_at_deal**2)
