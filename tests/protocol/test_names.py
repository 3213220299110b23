import pytest

from cellrace_protocol.errors import RequestError
from cellrace_protocol.names import well_formed

FAMILY = "👨\u200d👩\u200d👧\u200d👦"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "name", ["\U0001fa77", "श्रीलक्ष्मी कृष्णमूर्ति अय्यर", FAMILY * 4, SCOTLAND, "❤\ufe0f", "e\u0301" * 24]
)
def test_a_name_is_counted_as_a_person_sees_it(name):
    assert well_formed(name) == name


@pytest.mark.parametrize(
    "pasted", ["Dana\t", "Dana\u200e", "\u202aDana\u202c\r\n", "\ufeff Dana\u00a0\u200b"]
)
def test_what_pasting_adds_to_the_ends_is_trimmed(pasted):
    assert well_formed(pasted) == "Dana"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("a" * 25, "text_too_long"),
        ("a" + "\u0301" * 200, "text_too_large"),
        pytest.param("🇺" * 16_000, "text_too_long", id="flags"),
        ("a\tb", "control_character"),
        ("a\u202eb", "control_character"),
        ("a\ud800", "control_character"),
        ("\u200e\t", "blank_text"),
        ("\u3164\u2800", "blank_text"),
    ],
)
def test_a_name_is_refused_with_the_cause(name, reason):
    with pytest.raises(RequestError) as raised:
        well_formed(name)
    assert raised.value.reason == reason
