"""Settles who a viewer is to a room or an event: their daily attempts, their clubs, their games."""

import dataclasses
from contextlib import suppress

from cellrace_gateway.access import event_rules
from cellrace_gateway.access.fairness import Fairness
from cellrace_gateway.access.visibility import Viewer, delay_for, may_have_a_day
from cellrace_gateway.readers.events import EventCopy, EventReader, no_such_event_error
from cellrace_gateway.readers.rooms import RoomReader
from cellrace_gateway.workers import Workers
from cellrace_protocol.bodies.daily import Attempt
from cellrace_protocol.errors import RequestError
from cellrace_store.data.clubs import Clubs
from cellrace_store.schema import event_commands
from cellrace_store.schema.event_state import EventState
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord
from cellrace_store.schema.snapshots import SeatState, Snapshot
from cellrace_store.store import Store


class Viewers:
    def __init__(
        self, store: Store, workers: Workers, rooms: RoomReader, events: EventReader
    ) -> None:
        self._store = store
        self._workers = workers
        self._rooms = rooms
        self._events = events
        self._clubs = Clubs(store.connection, store.clock)
        self.fairness = Fairness(store, rooms, events)

    async def settle(self, player: str | None) -> Viewer:
        """A viewer to whom no event shows more than progress."""
        days = self._store.clock.open_days()
        viewer = Viewer(player, days[-1], {})
        for day in days:
            attempt = await self.attempt(day, player) if player else Attempt(day, "unused")
            if attempt.state in ("unused", "running"):
                viewer.secrets[day] = await self._store.deals.of_day(day)
            if attempt.state == "running" and attempt.room:
                viewer.running[day] = attempt.room
        return viewer

    async def of_deal(self, player: str | None, deal: int) -> Viewer:
        """As `settle`, but only for games on this deal, so attempts are read only if they count."""
        days = self._store.clock.open_days()
        for day in days:
            if await self._store.deals.of_day(day) in (deal, None):
                return await self.settle(player)
        return Viewer(player, days[-1], {})

    async def of_game(self, player: str | None, record: RoomRecord) -> Viewer:
        """As `settle`, but only for this room."""
        if record.deal is None or may_have_a_day(record):
            return await self.settle(player)
        return await self.of_deal(player, record.deal)

    async def of_room(self, player: str | None, record: RoomRecord) -> Viewer:
        """The viewer of one room. To be shown a running round's boards is to sit that round out."""
        viewer, purpose = await self.of_game(player, record), record.purpose
        withheld_by = await self.fairness.withheld_by(player, record.deal)
        viewer = dataclasses.replace(viewer, withheld_by=withheld_by)
        if not await self.is_admitted(player, record):
            return dataclasses.replace(viewer, event="outsider")
        if not isinstance(purpose, EventGame) or record.seats[0].player == player:
            return viewer
        state = (await self._events.get(purpose.event)).state
        has_played = await self._has_played(player, state, purpose.round)
        viewer = dataclasses.replace(viewer, follow_live=has_played or state.is_past(purpose.round))
        if not has_played and not event_rules.sees_boards(state, player, purpose.round):
            return viewer
        is_shown = viewer.secret_day(record.day, None) is None
        if player and is_shown and event_rules.is_peeking(state, player, purpose.round):
            await self._workers.ask(event_commands.Peek(purpose.event, None, player, purpose.round))
        return dataclasses.replace(viewer, event="boards")

    async def is_admitted(self, player: str | None, record: RoomRecord) -> bool:
        """A club's game is `not_found` to others, unless it is a daily attempt.

        So is a duel's game, until the duel is decided.
        """
        if record.is_undecided_duel and record.seats[0].player != player:
            # The room learns of the decision a moment after the duel does.
            duels = await self._store.duels.get_many([record.duel or ""])
            if not any(duel.outcome == "decided" for duel in duels):
                raise RequestError("not_found", "there is no such room, or it has expired")
        club = record.purpose.club if isinstance(record.purpose, EventGame) else None
        if club is None or await self._clubs.is_member(club, player):
            return True
        if not record.seats[0].ranked:
            raise RequestError("not_found", "there is no such room, or it has expired")
        return False

    async def look(
        self, player: str | None, room: str, full: bool = False
    ) -> tuple[Snapshot, Viewer]:
        """The room as this viewer may have it, which is delayed for a spectator."""
        record = await self._rooms.record(room, may_be_stale=full)
        viewer = await self.of_room(player, record)
        snapshot = await self._rooms.look(room, full, record)
        if delay_for(snapshot, viewer, self._store.clock.now()):
            whole = snapshot if full else await self._rooms.look(room, True, record)
            snapshot = await self._rooms.delayed(whole)
        return snapshot, viewer

    async def event(
        self, player: str | None, event_id: str, may_be_stale: bool = False
    ) -> EventCopy:
        """The event, unless it is a club's and the player is no member."""
        copy = await self._events.get(event_id, may_be_stale)
        club = copy.state.terms.club
        if club is not None and not await self._clubs.is_member(club, player):
            raise no_such_event_error()
        return copy

    async def attempt(self, day: str, player: str) -> Attempt:
        """The attempt as it is now, though its end may not have reached the day's list yet."""
        attempt = await self._store.days.attempt(day, player)
        if attempt.state == "running" and attempt.room:
            with suppress(RequestError):
                room = await self._rooms.look(attempt.room)
                index = room.seat_of(player)
                if index is not None and room.seats[index].has_ended:
                    await self._store.days.end_attempt(day, player, attempt.room)
                    attempt.state = "ended"
        return attempt

    async def check_not_struck(self, room: Snapshot, seat: SeatState) -> None:
        """A struck result can be watched, but nobody is set to race against it."""
        if await self._store.days.is_struck(room.day if seat.ranked else None, seat.player.id):
            raise RequestError("forbidden", "a moderator has removed this result", "struck")

    async def _has_played(self, player: str | None, state: EventState, round_: int) -> bool:
        own = state.game(player, round_)
        # The result of the viewer's own game may still be on its way to the event.
        return own is not None and (own.is_finished or await self._rooms.has_ended(own.room))
