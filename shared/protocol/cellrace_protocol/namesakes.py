"""How players who have the same name are told apart."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

import regex

from cellrace_protocol.names import UNSEEN, isolated
from cellrace_protocol.shapes import Player

TAG_LENGTH = 3

# An ending that looks like a tag is no difference, or a name could pass for a namesake's label.
_NO_DIFFERENCE = regex.compile(rf"{UNSEEN}|\s|(?:\s*#[0-9a-z]{{{TAG_LENGTH},12}})+$")


def told_apart(players: Mapping[str, Player]) -> dict[str, Player]:
    """The players of one event or club by id, with a `tag` on each whose name another has too.

    A tag is the start of the player's id, so it is the same on every page and day.
    """
    looks = {key: _look(player.name) for key, player in players.items() if not player.deleted}
    names = Counter(looks.values())
    namesakes = {key: (look, key[:TAG_LENGTH]) for key, look in looks.items() if names[look] > 1}
    labels = Counter(namesakes.values())
    return {**players} | {
        key: Player(key, players[key].name, tag=key if labels[each] > 1 else each[1])
        for key, each in namesakes.items()
    }


def label(player: Player, in_sentence: bool = False) -> str:
    """The player's name with its tag, if it has one."""
    name = isolated(player.name) if in_sentence else player.name
    return f"{name} #{player.tag}" if player.tag else name


@lru_cache(20_000)
def _look(name: str) -> str:
    """This is equal for names that differ only in case, spaces or what cannot be seen."""
    return _NO_DIFFERENCE.sub("", unicodedata.normalize("NFKC", name).casefold())
