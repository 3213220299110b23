"""Splits a text into its games and reads their headings, however it was saved."""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from cellrace_engine.deal_numbers import NUMBER, NUMBER_SIGN, value_of
from cellrace_engine.move_words import (
    MOVE,
    check_solver_lines,
    is_surely_a_move,
    solver_moves,
    spaced,
    split,
    written_moves,
)
from cellrace_engine.table import Board
from cellrace_engine.text_errors import TranslationError
from cellrace_engine.variants import VARIANTS

MAX_TEXT_BYTES = 64 * 1024
COMMANDS_A_LINE = 10
OUR_NAME = "cellrace"
# Fewer words like moves than this at the end of a heading may be initials or a date.
FEWEST_MOVES_IN_HEADING = 5
SOLVER_BANNER = "-=-=-=-=-=-"

# The last of these is a terminal's code for a colour.
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]|\x1b\\[[0-9;]{0,20}m")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_WORDS = r"(?:[^\W\d][\w'’-]*[,:]? ){0,4}"
_DEAL_WORD = "(?:game|deal|игр[аы]|расклада?|парти[яи])"
# "FreeCell" in someone else's heading names the family, not our variant.
_VARIANTS = "|".join(sorted(VARIANTS.keys() - {"freecell"}, reverse=True)) + "|baker['’]s"
_GAME_NAME = rf"(?:seahaven towers|{_VARIANTS}|free ?cell)"
# What may stand before a deal's number. `Move #3`, `Attempt 2` and `freecell 1` name no deal.
_LEADS = (
    r"(?:#|no\.) ?",
    rf"{_WORDS}{_DEAL_WORD}\b[ :=,;\"]*(?:{NUMBER_SIGN}|number|номер)?[ :]*",
    rf"{_WORDS}(?:{_GAME_NAME}|ms|microsoft|for|to|для)[ :]*{NUMBER_SIGN} ?",
    rf"(?:ms |microsoft )?{_GAME_NAME}:? (?=[0-9]{{2}})",
)
_HEADING = re.compile(rf"(?:#+ )?({'|'.join(_LEADS)})({NUMBER})")
_VARIANT_NAME = re.compile(rf"\b(?:{_VARIANTS})\b")
_JSON_LINE = re.compile(r'\{(?:"deal": ?(\d{1,12}),)?[^\[]*"commands": ?(\[[^\]]*\]|null)')
_SOLVER_BOARD_END = "=" * 20


@dataclass
class Script:
    """One game in a text."""

    deal: int | None = None
    variant: str | None = None
    # The heading is ours, so the words are commands and in no other dialect.
    strict: bool = False
    lines: list[str] = field(default_factory=list)
    # The number in the whole text of the first of `lines`.
    first_line: int = 1

    @property
    def from_solver(self) -> bool:
        return any(line.startswith(SOLVER_BANNER) for line in self.lines)

    def words(self, board: Board | None = None) -> list[str]:
        """Its moves as they are written. `board` is the deal's, which the text may show too."""
        if board is not None:
            check_solver_lines(self.lines, self.first_line)
        if moves := solver_moves(self.lines):
            return moves
        if board is not None and self.from_solver and _SOLVER_BOARD_END in self.lines:
            message = "fc-solve wrote boards but no moves: run it with -m -snx"
            raise TranslationError(message, reason="solver_boards")
        return written_moves(self.lines, board, strict=self.strict)


def export(deal: int, variant: str, commands: Iterable[str]) -> str:
    """Write a game as text that `translate` reads back to the same commands.

    >>> print(export(1, "freecell", ["6a", "undo", "resign"]), end="")
    #1 cellrace freecell
    6a undo resign
    """
    words = list(commands)
    lines = [
        " ".join(words[start : start + COMMANDS_A_LINE])
        for start in range(0, len(words), COMMANDS_A_LINE)
    ]
    return "\n".join([f"#{deal} {OUR_NAME} {variant}", *lines, ""])


def heading_of(text: str | bytes) -> tuple[int | None, str | None]:
    """The deal and the variant that a text names, if it does. Neither is checked.

    >>> heading_of("#617 Name (2nd try)")
    (617, None)
    """
    try:
        script = scripts_in(text[: MAX_TEXT_BYTES // 4])[0]
    except TranslationError:
        return None, None
    return script.deal, script.variant


def scripts_in(text: str | bytes) -> list[Script]:
    """Split a text at its headings, and keep the parts that hold moves, or else the last."""
    scripts = [Script()]
    for number, written in enumerate(_decoded(text).lower().splitlines(), 1):
        line = " ".join(written.split())
        if script := _read_heading(line):
            script.first_line = number
            scripts.append(script)
        else:
            scripts[-1].lines.append(line)
    return [script for script in scripts if script.strict or script.words()] or scripts[-1:]


def _decoded(text: str | bytes) -> str:
    size = len(text if isinstance(text, bytes) else text.encode(errors="replace"))
    if isinstance(text, bytes):
        # Moves are ASCII, so a name in some older code page may be lost without harm.
        text = text.decode(json.detect_encoding(text), errors="replace")
    if size > MAX_TEXT_BYTES:
        message = f"the text is longer than {MAX_TEXT_BYTES // 1024} KiB"
        advice = ": run fc-solve with -m -snx" if SOLVER_BANNER in text else ""
        raise TranslationError(message + advice, reason="too_long")
    if _CONTROL.search(text):
        message = "this is not plain text: it holds control characters"
        raise TranslationError(message, reason="not_text")
    if text.startswith(("{\\rtf", "%PDF")):
        message = "this is a formatted document: save it as plain text"
        raise TranslationError(message, reason="not_text")
    text = text.replace("№", "#")
    # One character at a time, because a long row of accents takes quadratic time to normalise.
    return _INVISIBLE.sub("", "".join(unicodedata.normalize("NFKC", char) for char in text))


def _read_heading(line: str) -> Script | None:
    """The script that a line begins, with any moves on the same line."""
    if answer := _JSON_LINE.match(line):
        return Script(int(answer[1]) if answer[1] else None, lines=[answer[2]])
    line = line.lstrip("\"'*> ")
    heading = _HEADING.match(line)
    if heading is None:
        return None
    deal, rest = value_of(heading[2]), line[heading.end() :]
    words = split(spaced(rest))
    if len(words) > 1 and words[0] == OUR_NAME and (words[1] in VARIANTS or len(words) == 2):
        return Script(deal, words[1], strict=True, lines=[" ".join(words[2:])])
    named = _VARIANT_NAME.search(heading[1]) or _VARIANT_NAME.match(rest.lstrip(" ,(·"))
    variant = re.sub("['’]", "", named[0]) if named else None
    return Script(deal, variant, lines=[" ".join(_moves_in_heading(words))])


def _moves_in_heading(words: list[str]) -> list[str]:
    if all(map(MOVE.fullmatch, words)) and (len(words) > 1 or any(map(is_surely_a_move, words))):
        return words
    for start in range(len(words) - FEWEST_MOVES_IN_HEADING + 1):
        if all(map(MOVE.fullmatch, words[start : start + FEWEST_MOVES_IN_HEADING])):
            return words[start:]
    return []
