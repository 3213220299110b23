"""Finds a host's refused words in a name, also where look-alikes stand for their letters.

An entry is never folded into another script. The name is read in several ways instead, and each
reading is compared with the entries as they were written.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import decancer_py
import regex

WHOLE_WORD = "="

# Letters that pass for each other in upper or lower case: Latin, Cyrillic and Greek.
_TWINS = (
    *("aаα", "bвβ", "cсϲ", "eеε", "hнη", "iіι", "kкκ"),
    *("mмμ", "oоο", "pрρ", "tтτ", "xхχ", "yуυ"),
)
_INTO_SCRIPT = [
    str.maketrans({letter: twins[script] for twins in _TWINS for letter in twins})
    for script in range(3)
]
_STAND_INS = [
    str.maketrans("013457!|@$", "oieastiias"),
    str.maketrans("013457!|@$", "oleastllas"),
    str.maketrans("0346@", "озчба"),
]

_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Emoji_Modifier}]")
# Writers of these scripts leave marks out at will. The breve makes a letter of its own, й.
_OPTIONAL_MARKS = regex.compile(
    r"(?<=[\p{Greek}\p{Hebrew}\p{Arabic}])\p{Mn}+|(?<=\p{Cyrillic})[^\P{Mn}\u0306]+"
)
_LATIN_MARKS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_WORD_WITH_SIGNS = regex.compile(r"[\p{L}\p{M}\p{N}!|@$]+")
_BETWEEN_WORDS = regex.compile(r"[\s_'’\p{Pd}]+")
_LONG_NUMBER = regex.compile(r"\d{3,}")
_DRAWN_OUT = regex.compile(r"(\p{L})\1\1+")
# A word with Latin letters, or with signs that are drawn as such, like 🅣.
_PARTLY_LATIN = regex.compile(
    r"[\p{L}\p{M}]*[\p{Latin}\U0001F130-\U0001F189][\p{L}\p{M}\U0001F130-\U0001F189]*"
)
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}]")


class RefusedWords:
    """Each line is refused anywhere inside a word, or after `=` only as a whole word.

    Letters spread over several words count too, but only where those words hold nothing else:
    otherwise two harmless neighbours would often spell something between them.
    """

    def __init__(self, lines: Iterable[str] = ()) -> None:
        """Raise ValueError for a line that seems to hold several entries."""
        self._anywhere: set[str] = set()
        self._whole: set[str] = set()
        # Entries with an emoji or a sign, such as `s&m`, count only as they are written.
        self._literal: list[regex.Pattern[str]] = []
        for number, line in enumerate(lines, 1):
            # A spreadsheet adds quotes and separators.
            entry = regex.sub(r"(?:^|\s)#.*", "", _plain(line).strip(" \t\"'“”,;"))
            if regex.search("[,;\t]", entry := entry.strip()):
                raise ValueError(
                    f"line {number} has a comma, semicolon or tab: give one entry a line"
                )
            self._add(entry.removeprefix(WHOLE_WORD).strip(), entry.startswith(WHOLE_WORD))
        self._longest = max(map(len, self._whole), default=0)

    def occur_in(self, text: str) -> bool:
        plain = _plain(text)
        if any(pattern.search(plain) for pattern in self._literal):
            return True
        if not self._whole:
            return False
        for words in _split(_spellings(plain)):
            inside = (stretch for word in words for stretch in self._stretches(word))
            if self._has_whole(words) or not self._anywhere.isdisjoint(inside):
                return True
        return any(map(self._has_whole, _split(_imitations(plain))))

    def _add(self, entry: str, is_whole: bool) -> None:
        letters = _BETWEEN_WORDS.sub("", entry)
        if _WORD.fullmatch(letters):
            self._whole.add(letters)
            if not is_whole:
                self._anywhere.add(letters)
        elif entry:
            pattern = regex.escape(entry)
            self._literal.append(regex.compile(rf"(?<!\w){pattern}(?!\w)" if is_whole else pattern))

    def _has_whole(self, words: Sequence[str]) -> bool:
        return not self._whole.isdisjoint(self._stretches(words))

    def _stretches(self, parts: Sequence[str]) -> Iterator[str]:
        for start in range(len(parts)):
            stretch = ""
            for part in parts[start:]:
                if len(stretch := stretch + part) > self._longest:
                    break
                yield stretch


def _plain(text: str) -> str:
    """The text in its own script, with no case, styling or optional marks."""
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", _UNSEEN.sub("", text)))


def _spellings(plain: str) -> set[str]:
    """The readings of a name in which an entry counts also as a part of a word."""
    bare = _LATIN_MARKS.sub("", unicodedata.normalize("NFD", plain))
    readings = {plain, unicodedata.normalize("NFC", bare)}
    readings.add(_PARTLY_LATIN.sub(lambda word: str(decancer_py.parse(word[0])), plain))
    readings.update(_mixed_words_into(script, plain) for script in _INTO_SCRIPT)
    return readings | {
        _with_letters(each, table, last_digits=False) for each in readings for table in _STAND_INS
    }


def _imitations(plain: str) -> set[str]:
    """The readings that count only as a whole word, since ordinary names often hold such parts."""
    return {plain.translate(script) for script in _INTO_SCRIPT} | {
        _with_letters(plain, table, last_digits=True) for table in _STAND_INS
    }


def _mixed_words_into(script: dict[int, str], text: str) -> str:
    def read(word: regex.Match[str]) -> str:
        is_mixed = _PARTLY_LATIN.search(word[0]) and _OTHER_LETTER.search(word[0])
        return word[0].translate(script) if is_mixed else word[0]

    return _WORD.sub(read, text)


def _with_letters(text: str, stand_ins: dict[int, int], last_digits: bool) -> str:
    """Read digits and signs as letters, but leave numbers alone."""

    def read(match: regex.Match[str]) -> str:
        word = match[0]
        if _LONG_NUMBER.search(word) or (any(map(str.isdigit, word)) and not _LETTERS.search(word)):
            return word
        stem = word if last_digits else word.rstrip("0123456789")
        return stem.translate(stand_ins) + word[len(stem) :]

    return _WORD_WITH_SIGNS.sub(read, text)


def _split(readings: Iterable[str]) -> set[tuple[str, ...]]:
    """Each reading's words. A letter may be drawn out, and a digit may part two words."""
    return {
        tuple(pattern.findall(_DRAWN_OUT.sub(kept, reading)))
        for reading in readings
        for kept in (r"\g<0>", r"\1", r"\1\1")
        for pattern in (_WORD, _LETTERS)
    }
