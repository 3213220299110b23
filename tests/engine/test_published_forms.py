"""Forms in which people publish solutions: headings, boards, tables, other notations and slips."""

from pathlib import Path

import pytest

from cellrace_engine import Game, TranslationError, dealt_board, heading_of, translate
from cellrace_engine.deal_numbers import deal_number
from cellrace_engine.translation import read_solution
from tests.engine.vectors import cases

TEXTS = Path(__file__).parent / "texts"
COLUMNS = dealt_board(617).columns


def failure(text, deal=617, variant=None):
    with pytest.raises(TranslationError) as raised:
        read_solution(text, deal, variant)
    return raised.value


@pytest.mark.parametrize(
    ("name", "asked", "solution"),
    [
        ("heading-spaced", None, (11982, "freecell", ["1a"])),
        ("heading-freecell", None, (617, "freecell", ["83"])),
        ("board-with-10", 617, (617, "freecell", ["83"])),
        ("board-in-rows", 617, (617, "freecell", ["83"])),
        ("numbered-table", 617, (617, "freecell", ["83", "8a"])),
        ("own-export-seahaven", 1977, (1977, "seahaven", ["01"])),
    ],
)
def test_a_published_form_gives_its_deal_and_its_moves(name, asked, solution):
    assert read_solution((TEXTS / f"{name}.txt").read_bytes(), asked, None) == solution


@pytest.mark.parametrize("case", cases("deal-numbers"), ids=lambda case: case["deal"])
def test_a_deals_number_is_read_alike_alone_and_in_a_heading(case):
    for text in case["texts"]:
        if case["deal"] is None:
            with pytest.raises(ValueError, match="from 1 to 1,000,000"):
                deal_number(text)
        else:
            assert deal_number(text) == heading_of(f"Deal {text}\n1a")[0] == case["deal"]


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        *[
            (line, (617, None))
            for line in (
                *("FreeCell 617", "MS FreeCell No. 617", "Solution for #617:", "**Game 617**"),
                *("## Deal 617", "Расклад № 617", "Решение игры 617", "Game number: 617"),
                *("#617 100 moves", "#617 1999", "deal,617", "№617"),
            )
        ],
        ("Seahaven Towers #1977", (1977, "seahaven")),
        ("Baker's Game #3", (3, "bakers")),
        ("#3 (Baker’s Game)", (3, "bakers")),
        *[(line, (None, None)) for line in ("Move #3", "Attempt 2", "freecell 1", "no 5 here")],
    ],
)
def test_a_heading_is_told_from_a_line_that_only_has_a_number(line, heading):
    assert heading_of(f"{line}\n1a") == heading


def test_moves_of_digits_alone_on_the_headings_line_are_played():
    assert translate("#617 83 53\n8a", 617) == ["83", "53", "8a"]


BOARDS = {
    "numbered columns": [f"{n}: {' '.join(cards)}" for n, cards in enumerate(COLUMNS, 1)],
    "named columns": [f"Column {n}: {', '.join(cards)}" for n, cards in enumerate(COLUMNS, 1)],
    "suit signs": [" ".join(cards).translate(str.maketrans("CDHS", "♣♦♥♠")) for cards in COLUMNS],
    "rows under the columns' numbers": [
        "1 2 3 4 5 6 7 8",
        *("\t".join(cards[row] for cards in COLUMNS if row < len(cards)) for row in range(7)),
    ],
}


@pytest.mark.parametrize("form", BOARDS)
def test_a_board_above_the_moves_is_no_move_and_must_be_the_deals(form):
    text = "\n".join([*BOARDS[form], "83 8a"])
    assert translate(text, 617) == ["83", "8a"]
    assert failure(text, 618).reason == "other_board"


def test_a_board_may_be_shown_after_its_aces_have_gone_home():
    board = "\n".join(" ".join(cards) for cards in Game(4).board.columns)
    assert translate(f"{board}\n3a", 4) == ["3a"]


@pytest.mark.parametrize(
    "text", [(TEXTS / "patsolve-style.txt").read_text(), "1. Q♥ → K♣\n2. 2♠ → cell a"]
)
def test_moves_written_by_card_are_named_as_a_notation_that_is_not_read(text):
    error = failure(text)
    assert (error.reason, error.values) == ("card_notation", {"move": "qh to kc"})
    assert "'qh to kc' names a card" in error.message


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("83 8a 4. 2c", "4."),
        ("83 8a 4) 2c", "4)"),
        ("83 8a\n4. 2c 27", "4."),
        ("1. 83 8a 4. 2c\n5. 27", "4."),
        ("83 8a 4s", "4s"),
        ("n,move\n1,83\n2,8a\n3,oops\n4,2c", "oops"),
    ],
)
def test_a_slip_that_looks_like_numbering_or_a_card_is_named(text, slip):
    error = failure(text)
    assert (error.number, error.move, error.commands) == (3, slip, ["83", "8a"])


def test_a_full_stop_after_a_move_does_not_make_it_a_lines_number():
    assert translate("83. 8a 4b 2c 27. 72", 617) == ["83", "8a", "4b", "2c", "27", "72"]


@pytest.mark.parametrize(
    ("text", "deal", "variant", "reason", "values"),
    [
        ("83", None, None, "no_deal", {}),
        ("#0\n83", None, None, "bad_deal", {"named": 0}),
        ("#5\n83", 6, None, "other_deal", {"named": 5, "deal": 6}),
        ("#5 cellrace spider", None, None, "bad_variant", {"named": "spider"}),
        ("8a 7a", 617, None, "cell_taken", {"number": 2, "move": "7a", "place": "a", "card": "QH"}),
        ("81", 617, None, "not_on_card", {"number": 1, "move": "81", "card": "QH", "base": "JD"}),
    ],
)
def test_an_error_has_a_reason_and_the_values_that_its_message_names(
    text, deal, variant, reason, values
):
    error = failure(text, deal, variant)
    assert (error.reason, error.values) == (reason, values)
