"""How players who have the same name are told apart."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TypeVar

import regex

from cellrace_protocol.names import UNSEEN, isolated
from cellrace_protocol.shapes import Player

TAG_LENGTH = 3

Counted = TypeVar("Counted")

# An ending that looks like a tag is no difference, or a name could pass for a namesake's label.
_NO_DIFFERENCE = regex.compile(rf"{UNSEEN}|\s|(?:\s*#[0-9a-z]{{{TAG_LENGTH},12}})+$")


class Namesakes(Mapping[str, Player]):
    """The players of one event or club by id, with a `tag` on each whose name another has too.

    A tag is the start of the player's id, so it is the same on every page and day. Adding,
    changing or looking up one player takes the same time however many there are.
    """

    def __init__(self) -> None:
        self._players: dict[str, Player] = {}
        self._looks: dict[str, str] = {}
        self._names = Counter[str]()
        self._labels = Counter[tuple[str, str]]()

    def put(self, key: str, player: Player) -> None:
        self.leave(key)
        self._players[key] = player
        if not player.deleted:
            look = self._looks[key] = _look(player.name)
            self._names[look] += 1
            self._labels[look, key[:TAG_LENGTH]] += 1

    def leave(self, key: str) -> None:
        """The player is nobody's namesake any more, but can still be looked up."""
        if (look := self._looks.pop(key, None)) is not None:
            _count_down(self._names, look)
            _count_down(self._labels, (look, key[:TAG_LENGTH]))

    def __getitem__(self, key: str) -> Player:
        player, look = self._players[key], self._looks.get(key)
        if look is None or self._names[look] == 1:
            return player
        tag = key[:TAG_LENGTH]
        return Player(key, player.name, tag=key if self._labels[look, tag] > 1 else tag)

    def __iter__(self) -> Iterator[str]:
        return iter(self._players)

    def __len__(self) -> int:
        return len(self._players)


def told_apart(players: Mapping[str, Player]) -> dict[str, Player]:
    """These players, each with the tag that `Namesakes` gives."""
    namesakes = Namesakes()
    for key, player in players.items():
        namesakes.put(key, player)
    return {key: namesakes[key] for key in players}


def label(player: Player, in_sentence: bool = False) -> str:
    """The player's name with its tag, if it has one."""
    name = isolated(player.name) if in_sentence else player.name
    return f"{name} #{player.tag}" if player.tag else name


def _count_down(counts: Counter[Counted], key: Counted) -> None:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]


@lru_cache(20_000)
def _look(name: str) -> str:
    """This is equal for names that differ only in case, spaces or what cannot be seen."""
    return _NO_DIFFERENCE.sub("", unicodedata.normalize("NFKC", name).casefold())
