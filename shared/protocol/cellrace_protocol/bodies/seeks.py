"""Who waits for a quick match."""

from typing import Literal

from msgspec import Struct

from cellrace_protocol.shapes import Player


class Seek(Struct):
    """`match {rival, deal}` with this player's id and this `deal` accepts it."""

    player: Player
    rating: int
    deal: Literal["daily"] | None
    since: int


class Seeks(Struct):
    """At most 20 people, with the longest wait first. Bots are left out."""

    seeks: list[Seek]
