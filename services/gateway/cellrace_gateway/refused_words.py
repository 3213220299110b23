"""Finds a host's refused words in a name, also where look-alikes stand for their letters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import decancer_py

WHOLE_WORD = "="
# What decancer leaves as it is, being plain ASCII already.
_STAND_INS = str.maketrans("01l!|34@5$7", "oiiiieaasst")


class RefusedWords:
    """Each line is refused anywhere inside a word, or after `=` only as a whole word.

    Letters spread over several words count too, but only where those words hold nothing else:
    otherwise two harmless neighbours would often spell something between them.
    """

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self._anywhere: set[str] = set()
        self._whole: set[str] = set()
        for line in map(str.strip, lines):
            letters = "".join(_words(str(decancer_py.parse(line))))
            if letters and not line.startswith("#"):
                self._whole.add(letters)
                if not line.startswith(WHOLE_WORD):
                    self._anywhere.add(letters)

    def occur_in(self, text: str) -> bool:
        if not self._whole:
            return False
        plain = str(decancer_py.parse(text))
        # A letter may be drawn out, and a digit or a sign may be just that.
        readings = {plain, re.sub(r"(.)\1\1+", r"\1", plain), re.sub(r"[\d!@$|]", " ", plain)}
        for words in map(_words, readings):
            inside = (stretch for word in words for stretch in _stretches(word))
            if self._whole.intersection(_stretches(words)) or self._anywhere.intersection(inside):
                return True
        return False


def _words(plain: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain.translate(_STAND_INS))


def _stretches(parts: Sequence[str]) -> Iterator[str]:
    for start, stop in combinations(range(len(parts) + 1), 2):
        yield "".join(parts[start:stop])
