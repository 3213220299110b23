"""What a name or a title may hold on any server, and how one is written among other text."""

import regex

from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import BYTES_A_CHARACTER, NAME_LENGTH

# The `regex` package knows characters that are newer than Python's own tables.
_PADDING = r"[\s\p{Bidi_Control}\u200b\u2060\ufeff]*"
_TEXT_START = regex.compile(_PADDING)
_TEXT_END = regex.compile(_PADDING, regex.REVERSE)
_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]")
_CHARACTER = regex.compile(r"\X")
# Fonts draw the Hangul fillers, which are ignorable, and the empty Braille cell as nothing.
UNSEEN = r"[\p{Default_Ignorable_Code_Point}\u2800]"
_VISIBLE = regex.compile(rf"(?!{UNSEEN})[\p{{L}}\p{{N}}\p{{P}}\p{{S}}\p{{Extended_Pictographic}}]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Bidi_Class=AN}]")


def well_formed(text: str, length: int = NAME_LENGTH, what: str = "name") -> str:
    """Return the text without what pasting has added to its ends, or refuse it with the cause.

    `length` counts characters as a person sees them, so a family emoji is one.
    """
    text = _TEXT_END.sub("", _TEXT_START.sub("", text, count=1), count=1)
    if control := _CONTROL.search(text):
        point = f"U+{ord(control[0]):04X}"
        message = f"a {what} may hold no control or text-direction characters: {point}"
        raise RequestError("bad_message", message, "control_character", {"character": point})
    most = length * BYTES_A_CHARACTER
    # Only the start is counted, because a long row of flags takes quadratic time.
    if (count := len(_CHARACTER.findall(text[:most]))) > length:
        found = count if len(text) <= most else "more"
        message = f"a {what} has at most {length} characters, and this has {found}"
        raise RequestError("bad_message", message, "text_too_long", {"limit": length})
    if len(text.encode()) > most:
        message = f"a {what} has at most {most} bytes: use fewer emoji or accents"
        raise RequestError("bad_message", message, "text_too_large", {"limit": most})
    if not _VISIBLE.search(text):
        message = f"a {what} needs at least one visible character"
        raise RequestError("bad_message", message, "blank_text")
    return text


def isolated(text: str) -> str:
    """A user's text for use in a sentence, whose order a right-to-left name would upset."""
    return f"\u2068{text}\u2069" if _RIGHT_TO_LEFT.search(text) else text
