"""A deal's number as people write it. The web client's `dealNumber` reads the same forms."""

import re
import unicodedata

from cellrace_engine.cards import MAX_DEAL
from cellrace_engine.notation import quoted

# In `617 100 moves`, the second number is no group of the first.
_COUNTED = r" ?(?:%|(?:moves?|steps?|points?|pts|s|sec\w*|ход\w*|очк\w*|сек\w*)\b)"
# Digits, perhaps in groups of three.
NUMBER = rf"(?:[1-9][0-9]{{0,2}}(?:[,.'’ ][0-9]{{3}}\b(?!{_COUNTED})){{1,3}}|[0-9]{{1,12}})\b"
# Normalised, the sign № is `no`.
NUMBER_SIGN = r"(?:#|no\.?)"

_DEAL = re.compile(rf"{NUMBER_SIGN}? ?({NUMBER})")


def value_of(number: str) -> int:
    """What a match of `NUMBER` stands for."""
    return int(re.sub("[^0-9]", "", number))


def deal_number(text: str) -> int:
    """Read a text that is one deal's number, or raise `ValueError`.

    >>> [deal_number(text) for text in ("617", "#617", "11,982", "№ 11 982")]
    [617, 617, 11982, 11982]
    """
    match = _DEAL.fullmatch(" ".join(unicodedata.normalize("NFKC", text[:64]).lower().split()))
    deal = value_of(match[1]) if match and len(text) <= 64 else None
    if deal is None or not 1 <= deal <= MAX_DEAL:
        named = quoted(text) if deal is None else deal
        raise ValueError(f"a deal is a whole number from 1 to {MAX_DEAL:,}, not {named}")
    return deal
