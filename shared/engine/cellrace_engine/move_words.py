"""Picks the moves out of a solution's lines, leaving boards, numbering, remarks and prose.

Lines are in lower case, with single spaces. A mistyped move stays, to be reported in its place.
"""

import re
from collections.abc import Iterable
from itertools import pairwise, zip_longest

from cellrace_engine.notation import shortened
from cellrace_engine.table import Board
from cellrace_engine.text_errors import TranslationError

MOVE = re.compile(r"[0-9a-d][0-9a-dh](?:v[0-9a-f])?|undo|finish|resign")
# This many lines of this many cards are a board, and not moves with a slip among them.
FEWEST_IN_BOARD = 4
QUOTED_LINE = 80

_SEPARATORS = re.compile(r"""[\s,;|"'“”‘’`*\[\]]+""")
_REMARK = re.compile(r"\([^()]*\)|(?:^| )(?:#|//).*")
_LABEL = re.compile(r"^[^\W\d]{3,}(?: [^\W\d]+){0,3} ?:|^[-*•>] ")
_NUMBERING = re.compile(r"(?<![^\s,;\"|])(\d{1,5})(?:-\d{1,5})?[.):](?=[ ,;\"|]*\w)")
_LIKE_A_MOVE = re.compile(r"(?=.*\d)\w{1,5}")
_SUIT_LETTERS = str.maketrans("♣♧♦♢♥♡♠♤", "ccddhhss", "\ufe0e\ufe0f")
_CARD = re.compile(r"(?:[a2-9tjqk]|10)[cdhs]")
_MOVE_BY_CARD = re.compile(rf"{_CARD.pattern} (?:(?:to|on|onto|на|в) \w+(?: \w+)?|out|home)")

_RUN_TOGETHER = re.compile(rf"(?=.*\d)(?=.*[a-z])(?:{MOVE.pattern}){{2,}}")
# The heading of a board on which cards have gone home or to cells.
_UNDER_WAY = re.compile(rf"foundations:.*[cdhs]-[a1-9tjqk]|freecells:.*\b{_CARD.pattern}\b")

_SOLVER_SENTENCE = re.compile(
    r"[\W\d]{0,8}move (a|\d{1,2}) cards? from (stack \d|freecell [0-3]) to "
    r"(stack \d|freecell [0-3]|the foundations)\W{0,8}"
)
_SOLVER_WORDS = {"move", "card", "cards", "from", "stack", "freecell", "to", "foundations"}
_MISTYPED_LABEL = re.compile(rf"(?!move: )[a-z]{{2,5}}[:;] ?(?:{MOVE.pattern})")


def split(line: str) -> list[str]:
    words = (word.rstrip(".") for word in _SEPARATORS.split(line))
    return [word for word in words if any(map(str.isalnum, word))]


def is_surely_a_move(word: str) -> bool:
    """Unlike 12 or ad, which may be a number or a word."""
    return bool(MOVE.fullmatch(word)) and not word.isdigit() and not word.isalpha()


def spaced(line: str) -> str:
    """Put spaces between moves that were run together, in a line that holds only moves."""
    words = _unnumbered(line)
    if not all(MOVE.fullmatch(word) or _RUN_TOGETHER.fullmatch(word) for word in words):
        return line

    def apart(word: re.Match[str]) -> str:
        return " ".join(MOVE.findall(word[0])) if _RUN_TOGETHER.fullmatch(word[0]) else word[0]

    return re.sub(r"\w+", apart, line)


def check_solver_lines(lines: list[str], first_number: int) -> None:
    """Refuse a mistyped move of fc-solve's. If it were skipped, a later move would be blamed."""
    has_moves = bool(solver_moves(lines))
    for number, line in enumerate(lines, first_number):
        words = line.split()
        is_like_a_sentence = (
            len(_SOLVER_WORDS.intersection(words)) >= 4
            and (len(words) <= 11 or words[0] == "move")
            and any(map(str.isdigit, line))
            and (has_moves or words[0] == "move")
        )
        if (is_like_a_sentence and not _solver_sentence(line)) or (
            has_moves and _MISTYPED_LABEL.fullmatch(line)
        ):
            text = line[:QUOTED_LINE]
            raise TranslationError(
                f"line {number}, {text!r}, cannot be read as a move",
                reason="bad_line",
                values={"line": number, "text": text},
            )


def solver_moves(lines: list[str]) -> list[str]:
    """The moves of fc-solve's long forms, where all other lines are boards."""
    moves = []
    for line in lines:
        if sentence := _solver_sentence(line):
            cards, source, target = sentence.groups()
            count = "" if cards in ("a", "1") else f"v{int(cards):x}"
            moves.append(_solver_place(source) + _solver_place(target) + count)
        elif line.startswith("move: "):
            moves += line.split()[1:]
    return moves


def _solver_sentence(line: str) -> re.Match[str] | None:
    return _SOLVER_SENTENCE.fullmatch(_REMARK.sub("", line))


def _solver_place(place: str) -> str:
    kind, number = place.split()
    if kind == "the":
        return "h"
    return ("1234567890" if kind == "stack" else "abcd")[int(number)]


def written_moves(lines: list[str], board: Board | None, *, strict: bool) -> list[str]:
    """Everything that is meant as a move. Where the deal is known, `board` is its layout."""
    is_under_way = any(map(_UNDER_WAY.match, lines))
    lines = [
        spaced(_LABEL.sub("", _REMARK.sub(" ", line)).strip().translate(_SUIT_LETTERS))
        for line in lines
        if not line.startswith(("foundations:", "freecells:", ": "))
    ]
    if board is not None:
        lines = _without_board(lines, board)
        _refuse_other_cards(lines, is_under_way)
        _refuse_moves_by_card(lines)
    if moves := _moves_of_table(lines):
        return moves

    kept: list[str] = []
    for line in lines:
        words = _unnumbered(line)
        if words and not _is_prose(words, among_moves=bool(kept)):
            kept.append(line)
    rows = _without_numbering(kept)
    # A Seahaven game may open with the move 01.
    if _is_counted(rows) and not (strict and rows[0][0] == "01"):
        rows = [row[1:] for row in rows]
    return [word for row in rows for word in row]


def _unnumbered(line: str) -> list[str]:
    return split(_NUMBERING.sub(" ", line))


def _without_board(lines: list[str], board: Board) -> list[str]:
    """Leave out the deal's columns and rows, whose cards `ad` and `8h` would pass for moves."""

    def outline(cards: Iterable[str | None]) -> tuple[str, ...]:
        # A board may be shown after its first aces and twos have gone home.
        return tuple(card.lower() for card in cards if card and card[0] not in "A2a")

    ours = set(map(outline, (*board.columns, *zip_longest(*board.columns))))
    kept = []
    for line in lines:
        cards = _cards_of(line)
        if len(cards) > 2 and outline(cards) and outline(cards) in ours:
            continue
        kept.append(line)
    return kept


def _refuse_other_cards(lines: list[str], is_under_way: bool) -> None:
    """Cards that are not the deal's layout are another deal's, or a position from mid-game."""
    rows = [_cards_of(line) for line in lines if split(line)]
    strange = [row for row in rows if not all(map(MOVE.fullmatch, row))]
    if not is_under_way and sum(len(row) >= FEWEST_IN_BOARD for row in strange) >= FEWEST_IN_BOARD:
        raise TranslationError("the board in the text is not this deal's", reason="other_board")
    # One card that is no move may be a slip among moves.
    has_cards = sum(not MOVE.fullmatch(card) for row in strange for card in row) > 1
    if (is_under_way and (has_cards or not rows)) or (has_cards and all(rows)):
        message = "this is a position, and not a solution: give the moves from the deal, such as 3a"
        raise TranslationError(message, reason="position")


def _cards_of(line: str) -> list[str]:
    """The cards of a line that holds nothing else, but for a column's number or name."""
    words = _unnumbered(line.rpartition(":")[2])
    if words and len(words[0]) == 1:
        del words[0]
    if not all(map(_CARD.fullmatch, words)):
        return []
    return [word.replace("10", "t") for word in words]


def _refuse_moves_by_card(lines: list[str]) -> None:
    for line in lines:
        if _MOVE_BY_CARD.fullmatch(written := " ".join(_unnumbered(re.sub("->|→", " to ", line)))):
            raise TranslationError(
                f"{shortened(written)!r} names a card, and that notation is not read: "
                "a move names two places, such as 83 or 8a",
                reason="card_notation",
                values={"move": shortened(written)},
            )


def _moves_of_table(lines: list[str]) -> list[str]:
    """The moves of a table whose rows each have a number, one move, and perhaps notes on it."""
    rows: list[list[str]] = []
    counted = 0
    for row in filter(None, map(split, lines)):
        number = str(len(rows) + 1)
        if row[1:] == [number] and row[0] != number:
            row.reverse()
        is_counted = row[0].rstrip("):") == number
        if is_counted or not _is_prose(row, among_moves=bool(rows)):
            rows.append(row)
            counted += is_counted
    if counted * 2 <= len(rows):
        return []
    notes = [word for row in rows for word in row[2:]]
    # Catalogues note each move's card and where it goes, and some cards look like moves.
    cards = [row[2] for row in rows if len(row) == 4 and _CARD.fullmatch(row[2])]
    names_cards = len(cards) * 2 >= len(rows) and not all(map(MOVE.fullmatch, cards))
    has_more_moves = any(MOVE.fullmatch(word) or _LIKE_A_MOVE.fullmatch(word) for word in notes)
    if names_cards or (len(rows) > 2 and not has_more_moves):
        return [row[:2][-1] for row in rows]
    return []


def _is_prose(words: list[str], *, among_moves: bool) -> bool:
    if MOVE.fullmatch(words[0]) and not words[0].isdigit():
        return False
    # To skip a line that may hold a move would be to guess a repair.
    if len(words) < 3 and (among_moves or is_surely_a_move(words[-1])):
        return False
    if among_moves and any(map(is_surely_a_move, words)):
        return False
    moves = sum(bool(MOVE.fullmatch(word) or _LIKE_A_MOVE.fullmatch(word)) for word in words)
    if not among_moves and len(words) > 1 and not any(map(MOVE.fullmatch, words)):
        return True
    return moves * 2 <= len(words)


def _without_numbering(lines: list[str]) -> list[list[str]]:
    """Each line's words. Out of step with the text's numbering, `4.` is a slip and stays."""
    openings = [_NUMBERING.match(line.lstrip('"| ')) for line in lines]
    first = openings[0] if openings else None
    is_numbered = first is not None and (
        int(first[1]) <= 1 or sum(map(bool, openings)) > max(1, len(lines) // 2)
    )
    rows = []
    # The last number, and how many words have followed it.
    number = since = 0
    for line in lines:
        row: list[str] = []
        start = 0
        for mark in _NUMBERING.finditer(line):
            words = split(line[start : mark.start()])
            row += words
            since, start = since + len(words), mark.end()
            if is_numbered and (not row or int(mark[1]) - number in (1, since)):
                number, since = int(mark[1]), 0
            else:
                row.append(mark[1] if mark[0][-1] == "." and MOVE.fullmatch(mark[1]) else mark[0])
                since += 1
        words = split(line[start:])
        rows.append(row + words)
        since += len(words)
    return rows


def _is_counted(rows: list[list[str]]) -> bool:
    """Whether each row begins with a bare count of the rows, or of the moves, so far."""
    if not rows or len(rows[0]) < 2:
        return False
    if not all(re.fullmatch("[0-9]{1,5}", row[0]) for row in rows):
        return False
    if int(rows[0][0]) > 1 or (len(rows) == 1 and rows[0][0] != "1"):
        return False
    return all(int(after[0]) - int(row[0]) in (1, len(row) - 1) for row, after in pairwise(rows))
