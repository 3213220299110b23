"""A duel as it is stored, and its rules. Nothing here does I/O or reads a clock.

Fields are stored by position, so a new one goes last and has a default.
"""

from typing import Literal

from msgspec import Struct

from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Tally
from cellrace_store.clock import DAY
from cellrace_store.schema.room_log import Rules, TimedLine

RULES = Rules(seats=2, time_limit=900, hints=False)
OPEN_MS = 7 * DAY
NAMED_MS = 2 * DAY
# A taken duel is held this long for its cards to be asked for, and then for them to be dealt.
HOLD_MS = 60_000
# A duel with two dealt games is given up after this long, which only a damaged log can bring about.
LOST_GAME_MS = 7 * DAY

Outcome = Literal["decided", "declined", "expired"]


class Side(Struct, array_like=True):
    """One player's part. It gets a `room` when they ask for their cards, and a `tally` at the end.

    The `script` of an ended game is kept until both rooms know the result, so that the rival's
    ghost needs no archive. `rating` is the player's before and after the duel.
    """

    player: str
    room: str | None = None
    is_dealt: bool = False
    tally: Tally | None = None
    time: int = 0
    script: TimedLine = []
    rating: tuple[int, int] | None = None

    @property
    def merit(self) -> tuple[int, ...]:
        """The higher is the better: a win, then the faster win, then cards home and score."""
        assert self.tally is not None
        has_won = self.tally.status == "won"
        return has_won, -self.time * has_won, self.tally.home, self.tally.score


class DuelRecord(Struct, array_like=True):
    """The first of the `sides` is its maker's, whose `rating` places an open duel among the others.

    An open duel that has been taken goes back at `held_until`, unless its cards are dealt by then.
    A decided one `is_settled` once it is rated and both rooms know their places.
    """

    id: str
    deal: int
    is_named: bool
    is_for_bots: bool
    rating: int
    created_at: int
    expires_at: int
    sides: list[Side]
    is_rated: bool
    held_until: int | None = None
    outcome: Outcome | None = None
    ended_at: int | None = None
    declined_by: str | None = None
    is_settled: bool = False

    @property
    def players(self) -> list[str]:
        return [side.player for side in self.sides]

    @property
    def are_both_dealt(self) -> bool:
        return sum(side.is_dealt for side in self.sides) == 2

    @property
    def can_be_taken(self) -> bool:
        return self.outcome is None and len(self.sides) == 1 and self.sides[0].tally is not None

    @property
    def race(self) -> str:
        """The room under whose id a decided duel is rated."""
        assert self.sides[1].room is not None
        return self.sides[1].room

    @property
    def due_at(self) -> int | None:
        """When something is next to be done about it, though nobody asks."""
        if self.outcome is None:
            return self.held_until or self.expires_at
        return self.ended_at if self.outcome == "decided" and not self.is_settled else None

    def side_of(self, player: str | None) -> Side | None:
        return next((side for side in self.sides if side.player == player), None)

    def rival_of(self, player: str | None) -> Side | None:
        return next((side for side in self.sides if side.player != player), None)

    def place_of(self, own: Side) -> int:
        return 1 + sum(side.merit > own.merit for side in self.sides)

    def is_turn_of(self, player: str | None) -> bool:
        own = self.side_of(player)
        return self.outcome is None and own is not None and own.tally is None

    def is_held_by(self, player: str) -> bool:
        return self.held_until is not None and self.sides[1].player == player

    def advance(self, now: int) -> None:
        """Do what has fallen due. Every other method expects this to have been called."""
        if self.held_until is not None and self.held_until <= now:
            self._give_back()
        if self.outcome is None and self.held_until is None and self.expires_at <= now:
            self._end("expired", self.expires_at)

    def take(self, player: str, now: int) -> None:
        self.sides.append(Side(player))
        self.held_until = now + HOLD_MS

    def ask_for_cards(self, player: str, new_room: str, may_be_rated: bool, now: int) -> None:
        """Give the player `new_room` for their game, unless they have a room already."""
        own = self._own(player)
        if self.outcome is not None and not own.is_dealt:
            raise self._over_error()
        if own.room is None:
            is_first = not any(side.room for side in self.sides)
            self.is_rated = may_be_rated and not self.is_for_bots and (is_first or self.is_rated)
            own.room = new_room
            if self.held_until is None:
                self.expires_at = max(self.expires_at, now + HOLD_MS)
            else:
                self.held_until = now + HOLD_MS

    def deal_in(self, room: str, now: int) -> None:
        """Let the cards go out in this room, unless it has lost its part during the countdown."""
        own = self.side_in(room)
        if own is not None and not own.is_dealt and self.outcome is None:
            own.is_dealt, self.held_until = True, None
            if self.are_both_dealt:
                self.expires_at = now + LOST_GAME_MS

    def side_in(self, room: str) -> Side | None:
        return next((side for side in self.sides if side.room == room), None)

    def finish(self, room: str, tally: Tally, script: TimedLine, now: int) -> None:
        """Take the result of the game in this room, once."""
        own = self.side_in(room)
        if own is None or own.tally is not None:
            return
        own.tally, own.time = tally, script[-1][0]
        if self.outcome is None:
            own.script = script
            if sum(side.tally is not None for side in self.sides) == 2:
                self._end("decided", now)

    def decline_refusal(self, player: str) -> RequestError | None:
        """Why this player of the duel cannot decline or withdraw it."""
        if self._own(player).is_dealt:
            return RequestError("already_started", "your cards are dealt, so your game counts")
        if self.outcome is not None:
            return self._over_error()
        if self.is_held_by(player):
            return RequestError("forbidden", "an open duel cannot be refused", "taken")
        return None

    def decline(self, player: str, now: int) -> None:
        refusal = self.decline_refusal(player)
        if refusal is None:
            self._end("declined", now, player)
        elif refusal.code != "duel_over" or self.outcome != "declined":
            raise refusal

    def do_without(self, player: str, now: int) -> None:
        """The player is deleted or banned. A duel whose two games have begun is still decided."""
        if self.is_held_by(player):
            self._give_back()
        elif self.outcome is None and self.side_of(player) and not self.are_both_dealt:
            self._end("declined", now, player)

    def settle(self) -> None:
        self.is_settled = True
        for side in self.sides:
            side.script = []

    def _own(self, player: str) -> Side:
        own = self.side_of(player)
        if own is None:
            raise RequestError("not_seated", "this duel is not yours, or it has gone back")
        return own

    def _give_back(self) -> None:
        del self.sides[1:]
        self.held_until, self.is_rated = None, not self.is_for_bots

    def _end(self, outcome: Outcome, at: int, declined_by: str | None = None) -> None:
        self.outcome, self.ended_at, self.declined_by = outcome, at, declined_by
        self.held_until = None
        if outcome != "decided":
            self.is_rated = False
            self.settle()

    def _over_error(self) -> RequestError:
        cause = "was declined" if self.outcome == "declined" else "has expired"
        return RequestError("duel_over", f"this duel {cause}")
