"""What is worth announcing now, in words that hold no deal, card or move."""

import re
from collections.abc import AsyncIterator
from itertools import islice
from typing import NamedTuple

from cellrace_gateway.access.addresses import Allowance
from cellrace_gateway.events.entrant_names import names_in
from cellrace_gateway.events.standings import table_of
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.readers.events import EventCopy
from cellrace_protocol.names import isolated
from cellrace_protocol.namesakes import label
from cellrace_store.clock import DAY, day_close, day_of
from cellrace_store.data.event_lists import LISTED, EventLists
from cellrace_store.schema.commands import MATCH_QUEUE, ListSeekers
from cellrace_store.schema.updates import Seekers

MINUTE = 60_000
UNANSWERED_MS = 10_000
# A player's seek is announced at most this often.
SEEKER_MS = 30 * MINUTE
NOTICE_MS = 5 * MINUTE
PODIUM_MS = 10 * MINUTE
PLACES = 3

SEEKS = Allowance("announced seeks", 3, 900)
# Anyone can list an event, so those must not use up what the heats have.
EVENTS = Allowance("announced events", 8, 3600)
HEATS = Allowance("announced heats", 8, 3600)
DAYS = Allowance("announced days", 2, 3600)

# Chats read these as mentions, markup or links, and read the signs that look like them as text.
_LOOKALIKES = str.maketrans("@<>[]*_~`|#\\/", "＠‹›［］∗‗∼ˋ∣＃＼∕")
_DOT_IN_A_WORD = re.compile(r"\.(?=\w)")


class News(NamedTuple):
    """News of one `subject` is posted only once in `once_in_ms`."""

    subject: str
    allowance: Allowance
    text: str
    path: str
    once_in_ms: int = 2 * DAY


def inert(text: str) -> str:
    """A user's text, in a form with which no chat pings anyone, formats or links."""
    return isolated(_DOT_IN_A_WORD.sub("․", text.translate(_LOOKALIKES)))


class Newsroom:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._store = gateway.store
        # An event leaves the list as it closes, which is before its podium is known.
        self._watched: set[str] = set()

    async def of_seeks(self) -> AsyncIterator[News]:
        reply = await self._gateway.workers.ask(ListSeekers(MATCH_QUEUE, None, None))
        assert isinstance(reply, Seekers)
        now = self._store.clock.now()
        seekers = [each for each in reply.seekers if now - each.since >= UNANSWERED_MS]
        names = await self._store.players.named(each.player for each in seekers)
        for seeker in seekers:
            if not (player := names[seeker.player]).deleted:
                deal = " on today’s deal" * seeker.is_daily
                text = f"Who will race {inert(player.name)}{deal}? Nobody has come yet."
                path = "/race?quick" + "=daily" * seeker.is_daily
                yield News(f"seek:{player.id}", SEEKS, text, path, SEEKER_MS)

    async def of_events(self) -> AsyncIterator[News]:
        listed = await EventLists(self._store.connection).listed(LISTED)
        self._watched.update(listed)
        for event in sorted(self._watched):
            copy = await self._gateway.events.find(event, may_be_stale=True)
            if copy is None or not self._may_have_news(copy, event in listed):
                self._watched.discard(event)
            elif news := (await self._podium(copy) if copy.state.has_ended else self._start(copy)):
                yield news

    async def of_yesterday(self) -> AsyncIterator[News]:
        now = self._store.clock.now()
        day = day_of(now - DAY)
        if now < day_close(day):
            return
        total, best, _ = await self._store.days.look(day, 0, PLACES, [])
        names = await self._store.players.named(each.player for each in best)
        places = [
            f"{each.rank}. {inert(names[each.player].name)}, score {each.standing.tally.score}"
            for each in best
            if not names[each.player].deleted
        ]
        if places:
            heading = f"The best of yesterday’s daily, out of {total:,}:"
            yield News(f"day:{day}", DAYS, "\n".join([heading, *places]), f"/daily?day={day}")

    def _may_have_news(self, copy: EventCopy, is_in_list: bool) -> bool:
        state = copy.state
        if not state.terms.listed or state.is_cancelled:
            return False
        if state.closed_at is None:
            # The copy may not have heard yet of the close that took the event off the list.
            return is_in_list or state.began_at is not None
        return self._store.clock.now() - state.closed_at <= PODIUM_MS

    def _start(self, copy: EventCopy) -> News | None:
        state, now = copy.state, self._store.clock.now()
        start = state.began_at or state.terms.starts_at
        is_empty_heat = state.host is None and not state.entrants
        if start is None or is_empty_heat or state.closed_at is not None:
            return None
        if state.began_at is None and 0 < start - now <= NOTICE_MS:
            minutes = round((start - now) / MINUTE)
            when = f"starts in {minutes} minutes" if minutes > 1 else "is about to start"
        elif state.began_at is not None and now - start <= MINUTE:
            # An event that its host starts by hand gives no earlier notice.
            when = "is starting"
        else:
            return None
        entered = f" Entered so far: {len(state.entrants):,}." if state.entrants else ""
        return _of_event(copy, "start", f"{when}.{entered}")

    async def _podium(self, copy: EventCopy) -> News | None:
        state = copy.state
        table = await table_of(copy)
        names = await names_in(self._store, copy, table)
        places = [
            f"{rank}. {inert(label(names[player]))}{' (bot)' * state.entrants[player].bot}"
            for player, (rank, points, _) in islice(table.lines.items(), PLACES)
            if points > 0 and not names[player].deleted
        ]
        return _of_event(copy, "podium", "\n".join(["is over.", *places])) if places else None


def _of_event(copy: EventCopy, moment: str, words: str) -> News:
    allowance = HEATS if copy.state.host is None else EVENTS
    text = f"“{inert(copy.state.terms.title)}” {words}"
    return News(f"{moment}:{copy.id}", allowance, text, f"/event/{copy.id}")
