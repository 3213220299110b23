"""Import: from a solution in any dialect to our commands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cellrace_engine.cards import MAX_DEAL
from cellrace_engine.dialects import (
    CATALOGUE,
    FC_SOLVE,
    FC_SOLVE_BARE,
    Reading,
    read_commands,
    read_dialect,
)
from cellrace_engine.game import dealt_board
from cellrace_engine.notation import quoted, shortened
from cellrace_engine.refusals import Refusal
from cellrace_engine.text_errors import TranslationError
from cellrace_engine.texts import Script, scripts_in
from cellrace_engine.variants import VARIANTS

# fc-solve writes Seahaven's tenth column as 10, where we write 0.
_TENTH_COLUMN = re.compile(r"^10(?=[1-9a-dh])|(?<=^[1-9a-d])10")


class Solution(NamedTuple):
    deal: int
    variant: str
    commands: list[str]


def translate(text: str | bytes, deal: int, variant: str = "freecell") -> list[str]:
    """Return the commands that do what a text says. A legal text may stop short of a win.

    Here the ace at the end of column 4 is sent home by hand, which our rules do by themselves:

    >>> translate("#4 Name (1st try)\\n4H 3A 3B", 4)
    ['3a', '3b']
    """
    dealt_board(deal, variant)
    return read_solution(text, deal, variant).commands


def read_solution(text: str | bytes, deal: int | None, variant: str | None) -> Solution:
    """As `translate`, taking from the text's heading what the caller does not say."""
    scripts = scripts_in(text)
    script = next((script for script in scripts if deal and script.deal == deal), scripts[0])
    deal, variant = _deal_for(script, deal), _variant_for(script, variant)
    words = script.words(dealt_board(deal, variant))
    if not words and not script.strict:
        raise TranslationError("the text holds no moves, such as 3a or 83v4", reason="no_moves")

    readings = []
    for reading in _readings(script, words, deal, variant):
        if reading.won:
            return Solution(deal, variant, reading.commands)
        readings.append(reading)
    best = max(readings, key=lambda reading: reading.words_read)
    if best.obstacle is not None:
        raise _stuck(best, best.obstacle, words[best.words_read])
    return Solution(deal, variant, best.commands)


def _readings(script: Script, words: list[str], deal: int, variant: str) -> Iterator[Reading]:
    """The likeliest reading comes first, and so decides between those that go equally far."""
    if "0" in VARIANTS[variant].places:
        words = [_TENTH_COLUMN.sub("0", word) for word in words]
    if script.strict:
        yield read_commands(deal, variant, words, spares=False)
    elif script.from_solver:
        yield read_dialect(deal, variant, words, FC_SOLVE)
        yield read_dialect(deal, variant, words, FC_SOLVE_BARE)
    else:
        yield read_commands(deal, variant, words, spares=True)
        yield read_dialect(deal, variant, words, CATALOGUE)
        yield read_dialect(deal, variant, words, FC_SOLVE)


def _deal_for(script: Script, asked: int | None) -> int:
    named = script.deal
    if asked is not None:
        if named is not None and named != asked:
            message = f"the text is for deal {named}, not {asked}"
            raise TranslationError(
                message, reason="other_deal", values={"named": named, "deal": asked}
            )
        return asked
    if named is None:
        raise TranslationError("the text does not say which deal it is for", reason="no_deal")
    if not 1 <= named <= MAX_DEAL:
        message = f"deals are numbered 1 to {MAX_DEAL}, not {named}"
        raise TranslationError(message, reason="bad_deal", values={"named": named})
    return named


def _variant_for(script: Script, asked: str | None) -> str:
    named = script.variant
    if named is None:
        return asked or "freecell"
    if named not in VARIANTS:
        message = f"the text is for {quoted(named)}, which is none of {', '.join(VARIANTS)}"
        raise TranslationError(message, reason="bad_variant", values={"named": shortened(named)})
    if asked is not None and named != asked:
        message = f"the text is for {named!r}, not {asked!r}"
        raise TranslationError(
            message, reason="other_variant", values={"named_variant": named, "variant": asked}
        )
    return named


def _stuck(reading: Reading, refusal: Refusal, word: str) -> TranslationError:
    number = reading.words_read + 1
    cause = refusal.message.removeprefix(f"{quoted(word)}: ")
    message = f"move {number}, {quoted(word)}, cannot be played: {cause}"
    values = {"number": number, "move": shortened(word), **refusal.values}
    return TranslationError(
        message, number, word, reading.commands, reason=refusal.reason, values=values
    )
