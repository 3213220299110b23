"""The queue for quick match. It lives in memory: seekers repeat themselves while they wait."""

import math
from dataclasses import dataclass
from itertools import islice

from cellrace_game.changes import Changes
from cellrace_store.schema.commands import FindMatch, Open, Withdraw
from cellrace_store.schema.purposes import QuickMatch
from cellrace_store.schema.room_log import Rules
from cellrace_store.schema.updates import Failed, Noted, Paired

SEEKERS = 10_000
CANDIDATES = 200
SILENCE_MS = 1500
FIRST_WINDOW = 100
RULES = Rules(seats=2, time_limit=900, hints=False, spectators="boards", listed=True)


@dataclass
class _Seeker:
    seek: FindMatch
    since: int
    heard_at: int

    def window(self, now: int) -> float:
        """The widest gap in rating that will do. It doubles with each second of waiting."""
        return FIRST_WINDOW * math.exp2(min((now - self.since) / 1000, 20))


class MatchQueue:
    def __init__(self) -> None:
        self._seekers: dict[str, _Seeker] = {}

    def __contains__(self, ticket: str) -> bool:
        return ticket in self._seekers

    def handle(
        self, command: FindMatch | Withdraw, now: int, pairings: dict[str, Open], out: Changes
    ) -> dict[str, Open]:
        """`pairings` has those stored for this batch's tickets. Add and return new ones."""
        paired: dict[str, Open] = {}
        if command.ticket not in pairings:
            if isinstance(command, Withdraw):
                self._seekers.pop(command.ticket, None)
            elif command.ticket in self._seekers or len(self._seekers) < SEEKERS:
                paired = self._seek(command, now)
            else:
                out.answer(command.origin, command.room, Failed("unavailable", "the queue is full"))
                return {}
        pairings |= paired
        create = pairings.get(command.ticket)
        out.answer(command.origin, command.room, Paired(create) if create else Noted())
        return paired

    def drop_silent(self, now: int) -> None:
        self._seekers = {
            ticket: seeker
            for ticket, seeker in self._seekers.items()
            if now - seeker.heard_at <= 4 * SILENCE_MS
        }

    def _seek(self, seek: FindMatch, now: int) -> dict[str, Open]:
        own = self._seekers.setdefault(seek.ticket, _Seeker(seek, now, now))
        own.heard_at = now
        suitable = (
            other for other in islice(self._seekers.values(), CANDIDATES) if _suits(own, other, now)
        )
        partner = min(
            suitable, key=lambda other: abs(other.seek.rating - seek.rating), default=None
        )
        if partner is None:
            return {}
        players = [each.seek.player for each in sorted((own, partner), key=lambda s: s.since)]
        ids = [player.id for player in players]
        create = Open(
            seek.new_room, None, players, QuickMatch(ids), "freecell", seek.source, None, RULES
        )
        # A player who waits in two tabs gets this room in both.
        tickets = [ticket for ticket, each in self._seekers.items() if each.seek.player.id in ids]
        for ticket in tickets:
            del self._seekers[ticket]
        return dict.fromkeys(tickets, create)


def _suits(own: _Seeker, other: _Seeker, now: int) -> bool:
    return (
        other.seek.player.id != own.seek.player.id
        and other.seek.source == own.seek.source
        # Only a partner who was heard after this seeker came is known not to have gone before.
        and other.heard_at >= max(own.since, now - SILENCE_MS)
        and abs(other.seek.rating - own.seek.rating) <= max(own.window(now), other.window(now))
    )
