"""One solution, saved in the ways that people save files."""

import json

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
    "unit", ["(", "1", "1 ", "1.", "a ", "\u0301", "\ufdfa", "#1\n", '{"', "1a\n"]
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
