"""Finds the heading and the moves in a solution, however it was saved. It knows no rules."""

import codecs
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from cellrace_engine.variants import VARIANTS

MAX_TEXT_BYTES = 64 * 1024
COMMANDS_A_LINE = 10
OUR_NAME = "cellrace"
# Fewer words like moves than this at the end of a heading may be initials or a date.
FEWEST_MOVES_IN_HEADING = 5

# UTF-32 comes first, because its little-endian mark begins like UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_NUMBER = r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})\b"
_HEADING = re.compile(rf"(?:# ?|(?:[a-z]+ ){{0,3}}(?:game|deal)\b[ :=]*(?:#|no\.?)? ?){_NUMBER}")
_SEPARATORS = re.compile(r"""[\s,;|"'“”‘’`\[\]]+""")
_REMARK = re.compile(r"\([^()]*\)|(?:^| )(?:#|//).*")
_LABEL = re.compile(r"^[^\W\d]{3,}(?: [^\W\d]+){0,3} ?:|^[-*•>] ")
_NUMBERING = re.compile(r"(?<![^\s,;\"])\d{1,5}(?:-\d{1,5})?[.):](?= ?\w)")
_MOVE = re.compile(r"[0-9a-d][0-9a-dh](?:v[0-9a-f])?|undo|finish|resign")
_LIKE_A_MOVE = re.compile(r"(?=.*\d)\w{1,5}")

_JSON_LINE = re.compile(r'\{(?:"deal": ?(\d{1,12}),)?[^\[]*"commands": ?(\[[^\]]*\]|null)')
_SOLVER_BANNER = "-=-=-=-=-=-"
_SOLVER_BOARD_END = "=" * 20
_SOLVER_SENTENCE = re.compile(
    r"move (a|\d{1,2}) cards? from (stack \d|freecell [0-3]) to "
    r"(stack \d|freecell [0-3]|the foundations)"
)


class UnreadableText(ValueError):
    pass


@dataclass
class Script:
    """One game in a text."""

    deal: int | None = None
    variant: str | None = None
    # The heading is ours, so the words are commands and in no other dialect.
    strict: bool = False
    from_solver: bool = False
    words: list[str] = field(default_factory=list)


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
    except UnreadableText:
        return None, None
    return script.deal, script.variant


def scripts_in(text: str | bytes, board_lines: Collection[str] = ()) -> list[Script]:
    """Split a text at its headings. `board_lines`, in lower case, are cards and not moves."""
    lines = [" ".join(line.split()) for line in _decoded(text).lower().splitlines()]
    sections: list[tuple[Script, list[str]]] = [(Script(), [])]
    for line in lines:
        if heading := _read_heading(line):
            sections.append((heading[0], [heading[1]]))
        elif line not in board_lines:
            sections[-1][1].append(line)

    for script, body in sections:
        script.from_solver = any(line.startswith(_SOLVER_BANNER) for line in body)
        script.words = _solver_moves(body)
        if script.from_solver and not script.words and _SOLVER_BOARD_END in body:
            raise UnreadableText("fc-solve wrote boards but no moves: run it with -m -snx")
        script.words = script.words or _words_in(body, strict=script.strict)
    scripts = [script for script, _ in sections]
    return [script for script in scripts if script.words or script.strict] or scripts[-1:]


def _decoded(text: str | bytes) -> str:
    size = len(text if isinstance(text, bytes) else text.encode(errors="replace"))
    if size > MAX_TEXT_BYTES:
        raise UnreadableText(f"the text is longer than {MAX_TEXT_BYTES // 1024} KiB")
    if isinstance(text, bytes):
        # Moves are ASCII, so a name in some older code page may be lost without harm.
        text = text.decode(_encoding_of(text), errors="replace")
    if _CONTROL.search(text):
        raise UnreadableText("this is not plain text: it holds control characters")
    if text.startswith(("{\\rtf", "%PDF")):
        raise UnreadableText("this is a formatted document: save it as plain text")
    # One character at a time, because a long row of accents takes quadratic time to normalise.
    return _INVISIBLE.sub("", "".join(unicodedata.normalize("NFKC", char) for char in text))


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each ASCII character.
    for half, encoding in ((data[1::2], "utf-16-le"), (data[::2], "utf-16-be")):
        if half.count(0) > len(half) // 2:
            return encoding
    return "utf-8"


def _read_heading(line: str) -> tuple[Script, str] | None:
    """The script that a line begins, and any moves on the same line."""
    if answer := _JSON_LINE.match(line):
        return Script(int(answer[1]) if answer[1] else None), answer[2]
    line = line.lstrip("\"'")
    heading = _HEADING.match(line)
    if heading is None:
        return None
    script = Script(int(heading[1].replace(",", "")))
    words = _split(line[heading.end() :])
    if len(words) > 1 and words[0] == OUR_NAME and (words[1] in VARIANTS or len(words) == 2):
        script.strict, script.variant = True, words[1]
        return script, " ".join(words[2:])
    # "FreeCell" in someone else's heading names the family, not our variant.
    if words and words[0] in VARIANTS and words[0] != "freecell":
        script.variant = words[0]
    if all(map(_MOVE.fullmatch, words)) and any(map(_is_surely_a_move, words)):
        return script, " ".join(words)
    for start in range(len(words) - FEWEST_MOVES_IN_HEADING + 1):
        if all(map(_MOVE.fullmatch, words[start : start + FEWEST_MOVES_IN_HEADING])):
            return script, " ".join(words[start:])
    return script, ""


def _solver_moves(lines: list[str]) -> list[str]:
    """The moves of fc-solve's long forms, where all other lines are boards."""
    moves = []
    for line in lines:
        if sentence := _SOLVER_SENTENCE.fullmatch(line):
            cards, source, target = sentence.groups()
            count = "" if cards in ("a", "1") else f"v{int(cards):x}"
            moves.append(_solver_place(source) + _solver_place(target) + count)
        elif line.startswith("move: "):
            moves += line.split()[1:]
    return moves


def _solver_place(place: str) -> str:
    kind, number = place.split()
    if kind == "the":
        return "h"
    return ("1234567890" if kind == "stack" else "abcd")[int(number)]


def _words_in(lines: list[str], *, strict: bool) -> list[str]:
    """Everything that is meant as a move. A mistyped one stays, to be reported in its place."""
    rows: list[list[str]] = []
    for line in lines:
        if line.startswith(("foundations:", "freecells:", ": ")):
            continue
        words = _split(_NUMBERING.sub(" ", _LABEL.sub("", _REMARK.sub(" ", line))))
        if words and not _is_prose(words, among_moves=bool(rows)):
            rows.append(words)
    # A Seahaven game may open with the move 01.
    if _is_numbered(rows) and not (strict and rows[0][0] == "01"):
        rows = [row[1:] for row in rows]
    return [word for row in rows for word in row]


def _split(line: str) -> list[str]:
    words = (word.rstrip(".") for word in _SEPARATORS.split(line))
    return [word for word in words if any(map(str.isalnum, word))]


def _is_surely_a_move(word: str) -> bool:
    """Unlike 12 or ad, which may be a number or a word."""
    return bool(_MOVE.fullmatch(word)) and not word.isdigit() and not word.isalpha()


def _is_prose(words: list[str], *, among_moves: bool) -> bool:
    if _MOVE.fullmatch(words[0]) and not words[0].isdigit():
        return False
    # To skip a line that may hold a move would be to guess a repair.
    if len(words) < 3 and (among_moves or _is_surely_a_move(words[-1])):
        return False
    if among_moves and any(map(_is_surely_a_move, words)):
        return False
    moves = sum(bool(_MOVE.fullmatch(word) or _LIKE_A_MOVE.fullmatch(word)) for word in words)
    if not among_moves and len(words) > 1 and not any(map(_MOVE.fullmatch, words)):
        return True
    return moves * 2 <= len(words)


def _is_numbered(rows: list[list[str]]) -> bool:
    """Whether each row begins with a bare count of the rows, or of the moves, so far."""
    if not rows or len(rows[0]) < 2:
        return False
    if not all(re.fullmatch("[0-9]{1,5}", row[0]) for row in rows):
        return False
    if int(rows[0][0]) > 1 or (len(rows) == 1 and rows[0][0] != "1"):
        return False
    return all(int(after[0]) - int(row[0]) in (1, len(row) - 1) for row, after in pairwise(rows))
