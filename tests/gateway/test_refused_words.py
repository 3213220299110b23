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


# An entry, the names that it refuses, and those that it accepts.
CASES = [
    ("ดู", ["ดู", "มาดูกัน"], ["Susan", "John", "ดี"]),
    ("репа", ["РЕПА", "pепа", "Ре́па"], ["Рейд", "Релакс", "Peña"]),
    ("=лук", ["Лук", "л у к", "лyк"], ["Пук", "Лукас"]),
    ("ёж", ["Еж", "ЁЖ"], []),
    ("бой", ["БОЙ", "6ой"], ["Обои"]),
    ("сор", ["COP"], ["Copper"]),
    ("=ass", ["a55", "@$$", "4ss", "asssss"], ["Room 455", "455!", "Room455", "Cassie"]),
    ("ass", ["b4d4ss"], ["Anna55", "Player455"]),
    ("γάτα", ["ΓΆΤΑ", "ΓΑΤΑ", "γάτα"], ["Renata", "Yata"]),
    ("🥕", ["Ann 🥕", "a🥕b"], ["Ann", "Ann 🥔", "a/b"]),
    ("👎", ["👎🏽"], ["👍🏽"]),
    ("s&m", ["S&M"], ["Smith"]),
    ("1488", ["Ann1488"], ["Iabb"]),
    ("đĩ", ["ĐĨ"], ["Dina"]),
    ("turnip", ["ᴛᴜʀɴɪᴘ", "🅣🅤🅡🅝🅘🅟", "tur🥕nip"], []),
    ("כלב", ["כֶּלֶב"], ["Caleb"]),
]


@pytest.mark.parametrize(("entry", "refused", "accepted"), CASES)
def test_an_entry_is_matched_in_its_own_script(entry, refused, accepted):
    assert list(filter(RefusedWords([entry]).occur_in, refused + accepted)) == refused


@pytest.mark.parametrize("line", ['"=pea"', "=pea,,", "=pea;", "= pea", "=pea # green", "'=PEA\t"])
def test_an_entry_is_read_however_it_was_saved(line):
    assert list(filter(RefusedWords([line]).occur_in, ["Pea", "Speaker"])) == ["Pea"]


def test_a_line_with_several_entries_is_refused_by_its_number():
    with pytest.raises(ValueError, match="line 2 has a comma"):
        RefusedWords(["# one, two", "turnip, kale"])
