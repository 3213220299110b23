"""Lists of rooms."""

from msgspec import Struct

from cellrace_protocol.shapes import Player, Variant


class ListedRoom(Struct):
    """`seats` is how many the room has; `homes` counts each player's cards home.

    `active_at` is when a person last moved in it.
    """

    room: str
    phase: str
    variant: Variant
    day: str | None
    rated: bool
    seats: int
    players: list[Player]
    kinds: list[str]
    homes: list[int]
    watchers: int
    starts_at: int | None
    progress: list[int] = []
    places: list[int | None] = []
    title: str | None = None
    decided: bool = False
    active_at: int | None = None


class Rooms(Struct):
    """Listed rooms that are open or live, best to watch first, and those that ended last."""

    rooms: list[ListedRoom]
    recent: list[ListedRoom]
