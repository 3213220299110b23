"""Players: identities, profiles and exports."""

from typing import Annotated

from msgspec import Meta, Struct

from cellrace_protocol.bodies.daily import Attempt
from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_protocol.shapes import Player


class NewPlayer(Struct):
    """A `bot` is labelled as one in every room, and is never ranked or rated."""

    name: str | None = None
    bot: bool = False


class Identity(Struct):
    id: str
    name: str
    token: str


class NewName(Struct):
    name: str


class Transfer(Struct):
    """A code that carries an identity to another device, once."""

    code: str
    expires_at: int


class TransferCode(Struct):
    code: Annotated[str, Meta(max_length=64)]


class Profile(Struct):
    """What anyone may know of a player. `history` is oldest first."""

    player: Player
    played: int
    won: int
    streak: int
    best_streak: int
    rating: int | None
    history: list[RatingChange]


class Me(Struct):
    """`days` says, for each day with a ranked result, whether it was a win."""

    profile: Profile
    today: Attempt
    running: list[GameSummary]
    best: list[GameSummary]
    days: dict[str, bool]


class ExportedGame(Struct):
    summary: GameSummary
    commands: list[str]
    times: list[int]


class Export(Struct):
    me: Me
    games: list[ExportedGame]
