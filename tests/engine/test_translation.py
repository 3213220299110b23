import pickle
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellrace_engine import (
    VARIANTS,
    Game,
    TranslationError,
    dialects,
    export,
    heading_of,
    replay,
    translate,
)
from cellrace_engine.notation import well_formed_moves, write_move
from cellrace_engine.table import Table
from tests.engine.vectors import cases

BANNER = "-=-=-=-=-=-=-=-=-=-=-=-\n"
CATALOGUE_WIN = cases("imports")[0]
DEAL = CATALOGUE_WIN["deal"]
WORDS = CATALOGUE_WIN["text"].split("\n", 1)[1].split()


def failure(text, deal=DEAL, variant="freecell"):
    with pytest.raises(TranslationError) as raised:
        translate(text, deal, variant)
    return raised.value


@pytest.mark.parametrize("case", cases("imports"), ids=lambda case: str(case["deal"]))
def test_a_catalogue_solution_wins(case):
    commands = translate(case["text"], case["deal"])
    assert replay(case["deal"], "freecell", commands).status == case["status"]


@pytest.mark.parametrize("case", cases("fc-solve"), ids=lambda case: case["options"])
def test_what_fc_solve_prints_wins(case):
    deal, variant = case["deal"], case["variant"]
    assert replay(deal, variant, translate(case["text"], deal, variant)).status == "won"


@pytest.mark.parametrize("variant", VARIANTS)
def test_any_play_without_automoves_reaches_the_same_cards_here(variant):
    """Carry on from a real solution at random, so that empty columns and swaps are common."""
    case = next(case for case in cases("fc-solve") if case["variant"] == variant)
    rules = VARIANTS[variant]
    solution = translate(case["text"], case["deal"], variant)
    random = Random(variant)
    for _ in range(25):
        table = Table.dealt(case["deal"], rules)
        words = []

        def write(source, target, cards, table=table, words=words):
            words.append(write_move(rules, source, target, cards if cards > 1 else 0))
            table.shift(source, target, cards)

        for command in [None, *solution[: random.randrange(len(solution))]]:
            if command:
                source, target, cards = well_formed_moves(variant)[command]
                write(source, target, table.check(source, target, cards))
            words += [write_move(rules, source, home) for _, source, home in table.settle()]
        for _ in range(30):
            moves = [(*move[:2], table.check(*move)) for move in table.legal_moves()]
            for kind in (range(rules.columns), range(rules.columns, len(rules.places))):
                full = [pile for pile in kind if table.piles[pile]]
                empty = [pile for pile in kind if not table.piles[pile]]
                moves += [
                    (source, target, 1)
                    for source in full
                    for target in empty
                    if len(table.piles[source]) == 1
                    and (not rules.kings_only or source >= rules.columns)
                ]
            if moves:
                write(*random.choice(moves))

        commands = translate(BANNER + " ".join(words), case["deal"], variant)
        ours = replay(case["deal"], variant, commands).board
        table.settle()
        theirs = table.board()
        assert (set(ours.columns), set(ours.cells)) == (set(theirs.columns), set(theirs.cells))


def test_a_spare_move_after_the_win_is_dropped():
    assert translate(" ".join([*WORDS, "1h"]), DEAL) == translate(" ".join(WORDS), DEAL)


def test_a_text_that_stops_short_is_translated_as_far_as_it_goes():
    whole, part = translate(" ".join(WORDS), DEAL), translate(" ".join(WORDS[:10]), DEAL)
    assert part == whole[:9]


@pytest.mark.parametrize(
    ("word", "cause"),
    [("1h", "cannot go home"), ("9z", "freecell has no place 9"), ("3с", "only Latin letters")],
)
def test_a_wrong_move_is_named_by_number_and_text_and_not_repaired(word, cause):
    error = failure(" ".join([*WORDS[:20], word, *WORDS[20:]]))
    assert (error.number, error.move) == (21, word)
    assert error.message.startswith(f"move 21, {word!r}, cannot be played: ")
    assert cause in error.message
    assert error.commands == translate(" ".join(WORDS[:20]), DEAL)
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)


def test_a_text_for_another_deal_or_variant_is_refused():
    assert failure(CATALOGUE_WIN["text"], 5).message == "the text is for deal 4, not 5"
    assert "for 'bakers', not 'freecell'" in failure(export(DEAL, "bakers", [])).message


def test_the_asked_deal_is_picked_from_a_catalogue():
    catalogue = "\n".join(case["text"] for case in cases("imports"))
    for case in cases("imports"):
        assert translate(catalogue, case["deal"]) == translate(case["text"], case["deal"])


def test_backtracking_is_bounded(monkeypatch):
    case = cases("imports")[2]
    words = case["text"].split("\n", 1)[1].split()
    monkeypatch.setattr(dialects, "MOST_RETRIES", 0)
    assert not dialects.read_dialect(case["deal"], "freecell", words, dialects.CATALOGUE).won


@pytest.mark.parametrize("case", cases("games"), ids=lambda case: f"{case['variant']}")
def test_an_exported_game_imports_to_the_same_commands(case):
    deal, variant = case["deal"], case["variant"]
    commands = [command for command, refusal, _ in case["steps"] if refusal is None]
    text = export(deal, variant, commands)
    assert heading_of(text) == (deal, variant)
    assert translate(text, deal, variant) == commands


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_opening_survives_export_even_where_it_looks_like_numbering(variant):
    for deal in range(1, 25):
        assert translate(export(deal, variant, []), deal, variant) == []
        for move in Game(deal, variant).legal_moves():
            for commands in ([move], [move, "undo"] * 6):
                assert translate(export(deal, variant, commands), deal, variant) == commands


def test_the_longest_game_fits_in_a_text():
    commands = ["6a", "undo"] * 5000 + ["resign"]
    assert translate(export(1, "freecell", commands), 1) == commands


SCRAPS = st.sampled_from(
    [
        *WORDS[:12],
        *("83v4", "10h", "undo", "finish", "resign", "#4", "cellrace", "seahaven", "1.", "1"),
        *("\n", "\r\n", ",", "(", ")", "Move: ", "Move 99 cards from stack 9 to freecell 3"),
        *(BANNER, '{"commands": [', "]", "Game", "٣", "²", "\ud800", "9" * 5000),
    ]
)
EDITS = st.dictionaries(st.integers(0, len(WORDS) - 1), SCRAPS | st.text(max_size=3), max_size=3)
TEXTS = st.one_of(
    st.binary(max_size=60),
    st.text(max_size=60),
    st.lists(SCRAPS, max_size=20).map(" ".join),
    st.lists(SCRAPS, max_size=20).map("".join),
    EDITS.map(lambda edits: " ".join(edits.get(*word) for word in enumerate(WORDS))),
)


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(TEXTS, st.sampled_from(["freecell", "freecell-1", "seahaven"]))
def test_any_text_gives_legal_commands_or_a_short_printable_message(text, variant):
    heading_of(text)
    try:
        commands = translate(text, DEAL, variant)
    except TranslationError as error:
        message, commands = error.message, error.commands
    else:
        message = ""
    assert message.isprintable()
    assert len(message) < 400
    assert replay(DEAL, variant, commands).moves >= len(commands) - 1
