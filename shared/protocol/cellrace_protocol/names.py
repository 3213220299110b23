"""What a name or a title may hold on any server."""

import unicodedata

from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import NAME_LENGTH

_TEXT_DIRECTION = frozenset(
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
_CONTROL_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
# Letters and symbols that fonts draw as nothing: the Hangul fillers and the empty Braille cell.
_BLANKS = frozenset("\u115f\u1160\u3164\uffa0\u2800")


def well_formed(text: str, length: int = NAME_LENGTH, what: str = "name") -> str:
    """Return the text without its outer spaces, or refuse it with the cause."""
    for character in text:
        if character in _TEXT_DIRECTION or unicodedata.category(character) in _CONTROL_CATEGORIES:
            point = f"U+{ord(character):04X}"
            message = f"a {what} may hold no control or text-direction characters: {point}"
            raise RequestError("bad_message", message, "control_character", {"character": point})
    text = text.strip()
    if len(text) > length:
        message = f"a {what} has at most {length} characters, and this has {len(text)}"
        raise RequestError("bad_message", message, "text_too_long", {"limit": length})
    if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in text):
        message = f"a {what} needs at least one visible character"
        raise RequestError("bad_message", message, "blank_text")
    return text
