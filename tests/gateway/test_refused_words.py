import pytest

from cellrace_gateway.refused_words import RefusedWords

WORDS = RefusedWords(["turnip", "", "# kale", "  =pea ", "Хрен", "sour cream"])


@pytest.mark.parametrize(
    "name",
    [
        *("TURNIP", "xXturnipXx", "turn1p", "t u r n i p", "t.u.r.n.i.p", "tuuuurnip", "türnip"),
        *("ｔｕｒｎｉｐ", "𝖙𝖚𝖗𝖓𝖎𝖕", "turn\u0456\u0440", "tur\u200bnip", "XPEH", "хреновый"),
        *("pea", "sweet_pea", "(pea)", "pea!", "pea7", "p3a", "SourCream", "my sour  cream"),
    ],
)
def test_a_refused_word_is_found_however_it_is_spelled(name):
    assert WORDS.occur_in(name)


@pytest.mark.parametrize("name", ["Ann", "Speaker", "Saturn ipsum", "kale", "sour", "Храм", "🂡"])
def test_a_name_that_only_comes_close_is_allowed(name):
    assert not WORDS.occur_in(name)
