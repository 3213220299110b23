"""Lists of rooms, and who plays in them."""

from msgspec import Struct

from cellrace_protocol.bodies.games import Meetings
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


class Racer(Struct):
    player: str
    rating: int
    provisional: bool


class Racers(Struct):
    """`ratings` has the people who have one.

    With two people, `record` counts their races, and how often the earlier seat came out `ahead`.
    """

    ratings: list[Racer]
    record: Meetings | None


class Playing(Struct):
    """`room` is null while the player has no game that the caller may be told of.

    For a game of an `event`, `costs_round` says that watching it keeps the caller out of its round.
    """

    room: str | None
    event: str | None = None
    costs_round: bool = False


class Rooms(Struct):
    """Listed rooms that are open or live, best to watch first, and those that ended last."""

    rooms: list[ListedRoom]
    recent: list[ListedRoom]
