"""Players: identities, profiles and exports."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from cellrace_protocol.bodies.clubs import ClubSummary
from cellrace_protocol.bodies.daily import Attempt
from cellrace_protocol.bodies.duels import Duel
from cellrace_protocol.bodies.events import EventResult
from cellrace_protocol.bodies.games import GameSummary, HeadToHead
from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_protocol.shapes import Player


class NewPlayer(Struct):
    """A `bot` is labelled as one in every room, and is never ranked or rated.

    A `load_test` player is a bot that is on no list, and plays only with others of its kind.
    """

    name: str | None = None
    bot: bool = False
    load_test: bool = False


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
    """A transfer code or a recovery code. With the same secret `key`, its use can be retried."""

    code: Annotated[str, Meta(max_length=128)]
    key: Annotated[str, Meta(min_length=16, max_length=64)] | None = None


class NewRecovery(Struct):
    """With `replace` false, the request is refused if the player already has a code."""

    replace: bool = True


class Recovery(Struct):
    """A code to write down, which gives the player back once."""

    code: str


class Recovered(Identity):
    """`code` replaces the recovery code that was used."""

    code: str


class CodeOwner(Struct):
    kind: Literal["transfer", "recovery"]
    player: Player


class Remembered(Struct):
    identity: Identity | None


class Device(Struct):
    """One of a player's tokens. `label` names its browser and system, where they are known."""

    id: str
    label: str | None
    created_at: int
    used_at: int
    current: bool


class Devices(Struct):
    devices: list[Device]


class Profile(Struct):
    """What anyone may know of a player. `history` is oldest first.

    `won` counts every solved game, and `won_outright` leaves out those that lost their race.
    """

    player: Player
    played: int
    won: int
    streak: int
    best_streak: int
    rating: int | None
    history: list[RatingChange]
    provisional: bool = False
    won_outright: int = 0


class Doings(Struct):
    """A game's `deal` is null while it would spoil a daily. `against` is the caller's record."""

    games: list[GameSummary]
    against: HeadToHead | None
    events: list[EventResult]


class Me(Struct):
    """`days` says, for each day with a ranked result, whether it was a win.

    With `history_unavailable`, the streaks, `history`, `best` and `days` could not be read.
    `struck` has the days whose result a moderator has removed.
    """

    profile: Profile
    today: Attempt
    running: list[GameSummary]
    best: list[GameSummary]
    days: dict[str, bool]
    has_recovery_code: bool = False
    name_locked: bool = False
    moderator: bool = False
    history_unavailable: bool = False
    struck: list[str] = []


class ExportedGame(Struct):
    summary: GameSummary
    commands: list[str]
    times: list[int]


class Export(Struct):
    me: Me
    games: list[ExportedGame]
    devices: list[Device] = []
    events: list[EventResult] = []
    clubs: list[ClubSummary] = []
    duels: list[Duel] = []
    blocked: list[Player] = []
