"""The queue for quick match. It lives in memory: seekers repeat themselves while they wait."""

import math
from dataclasses import dataclass
from itertools import islice

from cellrace_game.room.changes import Output
from cellrace_store.schema.commands import Create, Seek, Withdraw
from cellrace_store.schema.room_log import Rules, Source
from cellrace_store.schema.updates import Failed, Noted, Paired

SEEKERS = 10_000
CANDIDATES = 200
SILENCE_MS = 1500
FIRST_WINDOW = 100
RULES = Rules(seats=2, time_limit=900, hints=False, spectators="boards", listed=True)


@dataclass
class _Seeker:
    seek: Seek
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
        self, command: Seek | Withdraw, now: int, pairings: dict[str, Create], out: Output
    ) -> None:
        """`pairings` has the stored pairing of each ticket in this batch, and takes new ones."""
        if command.ticket not in pairings:
            if isinstance(command, Withdraw):
                self._seekers.pop(command.ticket, None)
            elif command.ticket in self._seekers or len(self._seekers) < SEEKERS:
                self._seek(command, now, pairings, out)
            else:
                out.answer(command.origin, command.room, Failed("unavailable", "the queue is full"))
                return
        create = pairings.get(command.ticket)
        out.answer(command.origin, command.room, Paired(create) if create else Noted())

    def drop_silent(self, now: int) -> None:
        self._seekers = {
            ticket: seeker
            for ticket, seeker in self._seekers.items()
            if now - seeker.heard_at <= 4 * SILENCE_MS
        }

    def _seek(self, seek: Seek, now: int, pairings: dict[str, Create], out: Output) -> None:
        own = self._seekers.setdefault(seek.ticket, _Seeker(seek, now, now))
        own.heard_at = now
        suitable = (
            other for other in islice(self._seekers.values(), CANDIDATES) if _suits(own, other, now)
        )
        partner = min(
            suitable, key=lambda other: abs(other.seek.rating - seek.rating), default=None
        )
        if partner is None:
            return
        players = [each.seek.player for each in sorted((own, partner), key=lambda s: s.since)]
        source: Source = "daily" if seek.deal is None else "drawn"
        create = Create(
            seek.new_room, None, players, "race", "freecell", source, seek.deal, RULES, matched=True
        )
        # A player who waits in two tabs gets this room in both.
        paired = {player.id for player in players}
        for ticket in [t for t, each in self._seekers.items() if each.seek.player.id in paired]:
            del self._seekers[ticket]
            pairings[ticket] = create
            out.write_pairing(ticket, create)


def _suits(own: _Seeker, other: _Seeker, now: int) -> bool:
    return (
        other.seek.player.id != own.seek.player.id
        and (other.seek.deal is None) == (own.seek.deal is None)
        # Only a partner who was heard after this seeker came is known not to have gone before.
        and other.heard_at >= max(own.since, now - SILENCE_MS)
        and abs(other.seek.rating - own.seek.rating) <= max(own.window(now), other.window(now))
    )
