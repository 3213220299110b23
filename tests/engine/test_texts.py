"""One solution, saved in the ways that people save files."""

import json
from pathlib import Path

import pytest

from cellrace_engine import TranslationError, heading_of, translate
from cellrace_engine.texts import MAX_TEXT_BYTES
from tests.engine.vectors import cases

TEXT = cases("imports")[0]["text"]
WORDS = TEXT.split("\n", 1)[1].split()
MOVES = " ".join(WORDS)
ROWS = [" ".join(WORDS[start : start + 10]) for start in range(0, len(WORDS), 10)]


def numbered(form, rows, step=1):
    return "\n".join(form.format(1 + index * step, row) for index, row in enumerate(rows))


ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1251"]
FORMS = {
    **{name: TEXT.replace("solver", "Решение").encode(name) for name in ENCODINGS},
    "a BOM in pasted text": "\ufeff" + TEXT,
    "CR alone": TEXT.replace("\r\n", "\r"),
    "blank lines": "\n\n" + TEXT.replace("\r\n", " \n\n\t"),
    "upper case": TEXT.upper(),
    "commas": ", ".join(WORDS) + ".",
    "semicolons and quotes": ";".join(f'"{word}"' for word in WORDS),
    "no-break spaces": "\u00a0".join(WORDS),
    "full-width letters": MOVES.replace("a", "ａ"),
    "no spaces": "".join(WORDS),
    "no spaces in numbered rows": numbered("{}. {}", [row.replace(" ", "") for row in ROWS]),
    "a move to a line": "\n".join(WORDS),
    "numbered moves": numbered("{}. {}", WORDS),
    "numbered moves on one line": numbered("{}) {}", WORDS).replace("\n", " "),
    "numbered rows": numbered("{}: {}", ROWS),
    "rows numbered by their first move": numbered("{}\t{}", ROWS, step=10),
    "a spreadsheet": "n,move\n" + numbered("{},{}", WORDS),
    "a spreadsheet with notes": "n,move,note\n" + numbered("{},{},checked", WORDS),
    "a spreadsheet with the numbers last": "move,n\n" + numbered("{1},{0}", WORDS),
    "bold and coloured moves": " ".join(f"**\x1b[32m{word}\x1b[0m**" for word in WORDS),
    "bullets": "\n".join(f"- {row}" for row in ROWS),
    "a quoted mail": "\n".join(f"> {row}" for row in ROWS),
    "a code fence": f"```\n{MOVES}\n```",
    "remarks": "\n".join(f"{row} (so far so good) // 1a is worse" for row in ROWS),
    "prose around it": f"Here is how I did it:\n{MOVES}\nHope that helps you all!",
    "on the heading's line": f"FreeCell game #4 {MOVES}",
    "JSON": json.dumps({"deal": 4, "commands": WORDS}),
    "indented JSON": json.dumps({"deal": 4, "verdict": "winnable", "commands": WORDS}, indent=2),
    "exactly 64 KiB": MOVES.ljust(MAX_TEXT_BYTES),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_solution_reads_the_same_however_it_was_saved(form):
    assert translate(FORMS[form], 4) == translate(TEXT, 4)


def sample(name):
    return (Path(__file__).parent / "texts" / f"{name}.txt").read_text()


def test_moves_that_were_run_together_are_read_apart():
    for text in (sample("run-together"), "#1 3a327b3c"):
        assert translate(text, 1) == ["3a", "32", "7b", "3c"]


@pytest.mark.parametrize(
    "text",
    [
        sample("position"),
        "KD\nJD TD\n9D",
        "Foundations: H-K C-K D-8 S-K\nFreecells: QD\n: KD\n: JD TD\n: 9D",
        sample("position") + "3h 2h 2h ah 1h",
    ],
)
def test_a_position_is_not_taken_for_a_solution(text):
    with pytest.raises(TranslationError, match="a position, and not a solution"):
        translate(text, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sample("wordy-typo"), "line 2, 'move a card from stak 2"),
        ("Move a card from stack 2 to freecell 0\nMvoe a card from stack 2 to stack 1", "line 2"),
        ("Move a card from stack 2 to freecell 7", "line 1"),
        ("Move a card from stack 2 to freecell 0 + + + + + +", "line 1"),
        ("Move: 3a\n\nMve: 32\nMove: 7b", "line 3"),
    ],
)
def test_a_mistyped_line_of_a_solvers_is_named_and_not_skipped(text, message):
    with pytest.raises(TranslationError, match=message):
        translate(text, 1)


UNREADABLE = {
    "empty": ("", "no moves"),
    "prose": ("Dear all, I could not do this one", "no moves"),
    "a byte too many": (MOVES.ljust(MAX_TEXT_BYTES + 1), "longer than 64 KiB"),
    "few letters but many bytes": ("я" * (MAX_TEXT_BYTES // 2 + 1), "longer than 64 KiB"),
    "a zip file": (b"PK\x03\x04\x14\x00\x06\x00\x08", "not plain text"),
    "RTF": ("{\\rtf1\\ansi " + MOVES + "}", "save it as plain text"),
    "fc-solve without -m": (
        "-=-=-=-=-=-=-=-=-=-=-=-\n\n KS  QC  3D\n 2C  AC  KH\n\n====================\n",
        "run it with -m -snx",
    ),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_text_that_cannot_be_read_is_refused_with_the_cause(name):
    text, cause = UNREADABLE[name]
    with pytest.raises(TranslationError, match=cause) as raised:
        translate(text, 4)
    assert raised.value.number is None


@pytest.mark.parametrize(
    "unit", ["(", "1", "1 ", "1.", "a ", "\u0301", "\ufdfa", "#1\n", '{"', "1a\n", "1a"]
)
def test_the_largest_text_of_one_repeated_scrap_is_answered(unit):
    with pytest.raises(TranslationError):
        translate(unit * (MAX_TEXT_BYTES // len(unit.encode())), 4)


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("#617 Name (2nd try)\n1a", (617, None)),
        ("Game No. 11,982\n1a", (11982, None)),
        ("#3 cellrace seahaven\n1a", (3, "seahaven")),
        ("#3 bakers winnable in 1 moves: 1a", (3, "bakers")),
        ("1a 2b", (None, None)),
        (b"\x00\x01\x02", (None, None)),
    ],
)
def test_a_heading_names_the_deal_and_perhaps_the_variant(text, heading):
    assert heading_of(text) == heading
