"""The engine has the one list of variants, and all else follows it."""

import pytest

from cellrace_engine.texts import heading_of
from cellrace_engine.variants import VARIANTS
from scripts.make_variants import generated


def test_the_protocol_and_the_pages_have_the_engines_variants():
    stale = [path.name for path, text in generated().items() if path.read_text() != text]
    assert stale == [], "run scripts/schemas"


@pytest.mark.parametrize("name", [name for name in VARIANTS if name != "freecell"])
def test_a_heading_may_name_any_variant(name):
    assert heading_of(f"#3 {name} winnable in 1 moves: 1a") == (3, name)
    assert heading_of(f"{name} #3") == (3, name)
