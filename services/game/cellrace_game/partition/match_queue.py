"""The queue for quick match. It lives in memory: seekers repeat themselves while they wait."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from cellrace_game.changes import Changes
from cellrace_protocol.ids import may_meet
from cellrace_protocol.limits import USUAL_DELAY
from cellrace_store import topics
from cellrace_store.schema.commands import FindMatch, ListSeekers, Open, Withdraw
from cellrace_store.schema.purposes import QuickMatch
from cellrace_store.schema.room_log import Rules
from cellrace_store.schema.updates import Failed, Paired, Queued, Seeker, Seekers

SEEKERS = 10_000
CANDIDATES = 200
LISTED = 20
SILENCE_MS = 1500
FIRST_WINDOW = 100
RULES = Rules(
    seats=2, time_limit=900, hints=False, spectators="boards", listed=True, delay=USUAL_DELAY
)


@dataclass
class _Seeker:
    seek: FindMatch
    since: int
    heard_at: int
    # Whether the rival whom this seeker names has been told of it.
    is_seen: bool = False

    def window(self, now: int) -> float:
        """The widest gap in rating that will do. It doubles with each second of waiting."""
        return FIRST_WINDOW * math.exp2(min((now - self.since) / 1000, 20))

    def is_silent(self, now: int) -> bool:
        return self.heard_at < now - SILENCE_MS


class MatchQueue:
    def __init__(self) -> None:
        self._seekers: dict[str, _Seeker] = {}
        # The same seekers, by the rival whom they name. Those under None will race anyone.
        self._by_rival: dict[str | None, dict[str, _Seeker]] = {}
        self._changed: set[str] = set()

    def __contains__(self, ticket: str) -> bool:
        return ticket in self._seekers

    def handle(
        self, command: FindMatch | Withdraw, now: int, pairings: dict[str, Open], out: Changes
    ) -> dict[str, Open]:
        """`pairings` has those stored for this batch's tickets. Add and return new ones."""
        paired: dict[str, Open] = {}
        if command.ticket not in pairings:
            if isinstance(command, Withdraw):
                self._remove(command.ticket)
            elif command.ticket in self._seekers or len(self._seekers) < SEEKERS:
                paired = self._seek(command, now)
            else:
                out.answer(command.origin, command.room, Failed("unavailable", "the queue is full"))
                return {}
        pairings |= paired
        create, own = pairings.get(command.ticket), self._seekers.get(command.ticket)
        reply = Paired(create) if create else Queued(own is not None and own.is_seen)
        out.answer(command.origin, command.room, reply)
        return paired

    def list_seekers(self, command: ListSeekers, now: int, out: Changes) -> None:
        """Answer with the people who have waited longest, each once for each kind of deal."""
        listed: dict[tuple[str, str], Seeker] = {}
        for each in self._naming(command.rival):
            seek = each.seek
            if len(listed) < LISTED and not seek.player.bot and not each.is_silent(now):
                each.is_seen = command.rival is not None
                entry = Seeker(seek.player.id, seek.rating, seek.source == "daily", each.since)
                listed.setdefault((seek.player.id, seek.source), entry)
        out.answer(command.origin, command.room, Seekers(list(listed.values())))

    def take_changed_topics(self) -> set[str]:
        """The topics of the lists that have changed since the last call."""
        changed, self._changed = self._changed, set()
        return changed

    def drop_silent(self, now: int) -> None:
        for ticket, seeker in list(self._seekers.items()):
            if now - seeker.heard_at > 4 * SILENCE_MS:
                self._remove(ticket)

    def _naming(self, rival: str | None) -> Iterator[_Seeker]:
        return islice(self._by_rival.get(rival, {}).values(), CANDIDATES)

    def _note_change(self, seek: FindMatch) -> None:
        if not seek.player.bot:
            self._changed.add(topics.SEEKS + (seek.rival or ""))

    def _remove(self, ticket: str) -> None:
        if seeker := self._seekers.pop(ticket, None):
            alike = self._by_rival[seeker.seek.rival]
            del alike[ticket]
            if not alike:
                del self._by_rival[seeker.seek.rival]
            self._note_change(seeker.seek)

    def _seek(self, seek: FindMatch, now: int) -> dict[str, Open]:
        own = self._seekers.get(seek.ticket)
        if own is None or own.is_silent(now):
            self._note_change(seek)
        if own is None:
            own = self._seekers[seek.ticket] = _Seeker(seek, now, now)
            self._by_rival.setdefault(seek.rival, {})[seek.ticket] = own
        own.heard_at = now
        others = chain(self._naming(seek.player.id), self._naming(None))
        partner = min(
            (other for other in others if _suits(own, other, now)),
            key=lambda other: (other.seek.rival is None, abs(other.seek.rating - seek.rating)),
            default=None,
        )
        if partner is None:
            return {}
        players = [each.seek.player for each in sorted((own, partner), key=lambda s: s.since)]
        ids: list[str] = [player.id for player in players]
        create = Open(
            seek.new_room, None, players, QuickMatch(ids), "freecell", seek.source, None, RULES
        )
        # A player who waits in two tabs gets this room in both.
        tickets = [ticket for ticket, each in self._seekers.items() if each.seek.player.id in ids]
        for ticket in tickets:
            self._remove(ticket)
        return dict.fromkeys(tickets, create)


def _suits(own: _Seeker, other: _Seeker, now: int) -> bool:
    """`other` names nobody, or names the player of `own`."""
    one, two = own.seek, other.seek
    is_chosen = one.rival is not None or two.rival is not None
    return (
        two.player.id != one.player.id
        and may_meet(one.player.id, two.player.id)
        and one.rival in (None, two.player.id)
        and two.source == one.source
        # Only a partner who was heard after this seeker came is known not to have gone before.
        and other.heard_at >= max(own.since, now - SILENCE_MS)
        and (is_chosen or abs(two.rating - one.rating) <= max(own.window(now), other.window(now)))
    )
