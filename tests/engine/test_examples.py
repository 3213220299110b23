import doctest
from pathlib import Path

import pytest

import cellrace_engine
from cellrace_engine import deal_numbers, game, texts, translation

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "module", [deal_numbers, game, texts, translation], ids=lambda module: module.__name__
)
def test_the_examples_in_docstrings_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > 0
    assert failed == 0


@pytest.mark.parametrize("page", ["bots/reference/engine.md", "bots/reference/solver.md"])
def test_the_examples_in_the_manual_run(page):
    failed, attempted = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert attempted > 0
    assert failed == 0


def test_the_manual_lists_every_public_name():
    manual = (DOCS / "bots/reference/engine.md").read_text("utf-8")
    assert [name for name in cellrace_engine.__all__ if f"`{name}" not in manual] == []
