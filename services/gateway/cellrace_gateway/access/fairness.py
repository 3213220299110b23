"""The one rule for when the site keeps a deal's solutions from a viewer.

It does so while the viewer has a game of that deal running without hints. It also does so while a
rated race or a live round that drew the deal is undecided, or a duel's game runs on it, unless
their own game there has ended.
A deal is its number in any variant, since a line for fewer cells also wins with more.
"""

from contextlib import suppress

from cellrace_gateway.readers.events import EventReader
from cellrace_gateway.readers.rooms import RoomReader
from cellrace_protocol.errors import RequestError
from cellrace_store import topics
from cellrace_store.data.guards import round_guard
from cellrace_store.schema.purposes import DuelGame, EventGame, Purpose
from cellrace_store.schema.room_log import RoomRecord
from cellrace_store.store import Store

# Nothing announces that a guard has stopped holding.
RECHECK_SECONDS = 2.0


def hints_off_error() -> RequestError:
    message = "this deal is being raced without hints: its solutions show once that race is over"
    return RequestError("hints_off", message, "deal_in_play")


def contest_of(room: str, purpose: Purpose) -> str:
    """What a room's games are part of: its event's round, its duel, or else the room itself."""
    if isinstance(purpose, DuelGame):
        return purpose.duel
    return round_guard(purpose.event, purpose.round) if isinstance(purpose, EventGame) else room


def _room_withholds(record: RoomRecord, player: str | None) -> bool:
    own = [seat for seat in record.seats if seat.player == player]
    if any(seat.final is None and not seat.is_scripted for seat in own):
        return record.phase == "playing" and not record.rules.hints
    return record.closes_deal and not own


class Fairness:
    def __init__(self, store: Store, rooms: RoomReader, events: EventReader) -> None:
        self._store = store
        self._rooms = rooms
        self._events = events

    async def withheld_by(self, player: str | None, deal: int | None) -> frozenset[str]:
        """The races and rounds that keep this deal's solutions from the viewer now."""
        contests = set()
        for guard in await self._store.guards.of(deal, player) if deal else ():
            event, _, round_ = guard.partition(":")
            if round_:
                if await self._round_withholds(event, int(round_), player):
                    contests.add(guard)
            elif (record := await self._live_record(guard)) and await self._withholds(
                record, player
            ):
                contests.add(contest_of(guard, record.purpose))
        if contests:
            topics.recheck_in(RECHECK_SECONDS)
        return frozenset(contests)

    async def check(self, player: str | None, deal: int | None) -> None:
        if await self.withheld_by(player, deal):
            raise hints_off_error()

    async def _withholds(self, record: RoomRecord, player: str | None) -> bool:
        if not _room_withholds(record, player):
            return False
        if record.duel is None or player in (None, record.seats[0].player):
            return True
        # Two duellists who play at the same time are not seated in each other's rooms.
        sides = [duel.side_of(player) for duel in await self._store.duels.get_many([record.duel])]
        return not any(side and side.tally for side in sides)

    async def _round_withholds(self, event: str, round_: int, player: str | None) -> bool:
        is_in_redis = await self._store.logs.in_redis([event])
        copy = await self._events.find(event) if is_in_redis else None
        if copy is None or copy.state.running_round != round_:
            return False
        own = copy.state.game(player, round_)
        if own is None or own.is_finished:
            return own is None
        # The result of the viewer's own game may still be on its way to the event.
        return not await self._rooms.has_ended(own.room)

    async def _live_record(self, room: str) -> RoomRecord | None:
        """A room that has left Redis has ended, so the archive is never asked."""
        with suppress(RequestError):
            return await self._rooms.live_record(room)
        return None
