"""Import: from a solution in any dialect to our commands."""

import re
from collections.abc import Iterator

from cellrace_engine.dialects import (
    CATALOGUE,
    FC_SOLVE,
    FC_SOLVE_BARE,
    Reading,
    read_commands,
    read_dialect,
)
from cellrace_engine.game import dealt_board
from cellrace_engine.notation import quoted
from cellrace_engine.texts import Script, UnreadableText, scripts_in
from cellrace_engine.variants import VARIANTS

# fc-solve writes Seahaven's tenth column as 10, where we write 0.
_TENTH_COLUMN = re.compile(r"^10(?=[1-9a-dh])|(?<=^[1-9a-d])10")


class TranslationError(ValueError):
    """A text could not be played.

    `number` (from 1) and `move` name the furthest move reached, unless the fault is in no move.
    `commands` is the translation of those before it.
    """

    def __init__(
        self,
        message: str,
        number: int | None = None,
        move: str | None = None,
        commands: list[str] | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.number = number
        self.move = move
        self.commands = commands or []


def translate(text: str | bytes, deal: int, variant: str = "freecell") -> list[str]:
    """Return the commands that do what a text says. A legal text may stop short of a win.

    Here the ace at the end of column 4 is sent home by hand, which our rules do by themselves:

    >>> translate("#4 Name (1st try)\\n4H 3A 3B", 4)
    ['3a', '3b']
    """
    columns = {" ".join(column).lower() for column in dealt_board(deal, variant).columns}
    try:
        script = _script_for(scripts_in(text, columns), deal, variant)
    except UnreadableText as error:
        raise TranslationError(str(error)) from None

    readings = []
    for reading in _readings(script, deal, variant):
        if reading.won:
            return reading.commands
        readings.append(reading)
    best = max(readings, key=lambda reading: reading.words_read)
    if best.obstacle is not None:
        raise _stuck(best, script.words[best.words_read])
    return best.commands


def _readings(script: Script, deal: int, variant: str) -> Iterator[Reading]:
    """The likeliest reading comes first, and so decides between those that go equally far."""
    words = script.words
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


def _script_for(scripts: list[Script], deal: int, variant: str) -> Script:
    script = next((script for script in scripts if script.deal == deal), scripts[0])
    if script.deal not in (None, deal):
        raise TranslationError(f"the text is for deal {script.deal}, not {deal}")
    if script.variant not in (None, variant):
        raise TranslationError(f"the text is for {quoted(script.variant or '')}, not {variant!r}")
    if not script.words and not script.strict:
        raise TranslationError("the text holds no moves, such as 3a or 83v4")
    return script


def _stuck(reading: Reading, word: str) -> TranslationError:
    number = reading.words_read + 1
    cause = (reading.obstacle or "").removeprefix(f"{quoted(word)}: ")
    message = f"move {number}, {quoted(word)}, cannot be played: {cause}"
    return TranslationError(message, number, word, reading.commands)
