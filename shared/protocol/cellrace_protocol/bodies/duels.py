"""Duels: rated races whose two players need not be online together."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from cellrace_protocol.bodies.games import HeadToHead
from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_protocol.shapes import Player, Tally

DuelState = Literal["your_turn", "waiting", "decided", "declined", "expired"]


class NewDuel(Struct):
    """With no `rival` it is an open duel. A repeat with the same `key` gives the same duel."""

    rival: Annotated[str, Meta(max_length=64)] | None = None
    key: Annotated[str, Meta(max_length=256)] | None = None


class Duellist(Struct):
    """One player of a duel. What is hidden from the viewer, or is not known yet, is null.

    The player has `started` once their cards are dealt. `time` is in seconds, and both players of
    a draw have `place` 1. `rating` comes a moment after a rated duel is decided.
    """

    player: Player
    room: str | None
    tally: Tally | None
    time: float | None
    place: int | None
    started: bool = False
    rating: RatingChange | None = None


class Duel(Struct):
    """A duel, as this viewer may see it. Its maker is the first of `players`.

    `expires_at` is the time by which both games must have begun, and `you` the viewer's index in
    `players`. `against` is the viewer's record against the other player, where it could be read.
    """

    duel: str
    state: DuelState
    rated: bool
    expires_at: int | None
    players: list[Duellist]
    named: bool = False
    you: int | None = None
    deal: int | None = None
    ended_at: int | None = None
    can_decline: bool = False
    against: HeadToHead | None = None


class Duels(Struct):
    total: int
    duels: list[Duel]


class DuelNews(Struct):
    """The first few duels in which it is `your_turn`, and the latest that have `ended` unread.

    `turns` counts all in which it is the caller's turn, and `waiting` those that wait for a rival.
    """

    your_turn: list[Duel]
    ended: list[Duel]
    turns: int
    waiting: int


class Blocks(Struct):
    """The players whose named duels the caller refuses."""

    players: list[Player]
