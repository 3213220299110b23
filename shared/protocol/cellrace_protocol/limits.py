"""The limits that a client can meet."""

import unicodedata

FRAME_BYTES = 4 * 1024
BODY_BYTES = 64 * 1024
UNSENT_BYTES = 256 * 1024
NAME_LENGTH = 24
MESSAGES_PER_SECOND = 30
MESSAGE_BURST = 120
FOLLOWED_ROOMS = 16
COMMANDS_IN_GAME = 10_000
HINTS_IN_GAME = 10_000
HELLO_SECONDS = 10.0
ANSWER_SECONDS = 5.0
RESEND_SECONDS = 2.0
MAX_DEAL = 1_000_000
MAX_SEATS = 8

_TEXT_DIRECTION = frozenset(
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
_CONTROL_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
# Letters and symbols that fonts draw as nothing: the Hangul fillers and the empty Braille cell.
_BLANKS = frozenset("\u115f\u1160\u3164\uffa0\u2800")


def checked_name(name: str) -> str:
    """Return the name without its outer spaces, or raise ValueError with the cause."""
    for character in name:
        if character in _TEXT_DIRECTION or unicodedata.category(character) in _CONTROL_CATEGORIES:
            raise ValueError(
                f"a name may hold no control or text-direction characters: U+{ord(character):04X}"
            )
    name = name.strip()
    if len(name) > NAME_LENGTH:
        raise ValueError(f"a name has at most {NAME_LENGTH} characters, and this has {len(name)}")
    if not any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANKS for c in name):
        raise ValueError("a name needs at least one visible character")
    return name
