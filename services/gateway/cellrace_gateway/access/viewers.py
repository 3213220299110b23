"""Settles what the daily hides from someone, and which ended games they may study."""

from contextlib import suppress

from cellrace_gateway.access.visibility import Viewer, sight_of
from cellrace_gateway.workers import Workers
from cellrace_protocol.bodies.daily import Attempt
from cellrace_protocol.errors import RequestError
from cellrace_store.schema.updates import SeatState, Snapshot
from cellrace_store.store import Store


class Viewers:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers

    async def settle(self, player: str | None) -> Viewer:
        days = self._store.clock.open_days()
        viewer = Viewer(player, days[-1], {})
        for day in days:
            attempt = await self.attempt(day, player) if player else Attempt(day, "unused")
            if attempt.state in ("unused", "running"):
                viewer.secrets[day] = await self._store.deals.of_day(day)
            if attempt.state == "running" and attempt.room:
                viewer.running[day] = attempt.room
        return viewer

    async def attempt(self, day: str, player: str) -> Attempt:
        """The attempt as it is now, though its end may not have reached the day's list yet."""
        attempt = await self._store.days.attempt(day, player)
        if attempt.state == "running" and attempt.room:
            with suppress(RequestError):
                room = await self._workers.look(attempt.room)
                index = room.seat_of(player)
                if index is not None and has_ended(room.seats[index]):
                    await self._store.days.end_attempt(day, player, attempt.room)
                    attempt.state = "ended"
        return attempt


def has_ended(seat: SeatState) -> bool:
    return seat.tally is not None and seat.tally.status != "playing"


def ended_seat(room: Snapshot, index: int) -> SeatState:
    if index >= len(room.seats):
        raise RequestError("not_found", f"this room has no seat {index}")
    if not has_ended(room.seats[index]):
        raise RequestError("not_ended", "that game has not ended")
    return room.seats[index]


def deal_to_study(room: Snapshot, viewer: Viewer) -> int:
    """The room's deal, if the solver's lines for it may be shown to this viewer."""
    sight = sight_of(room, viewer)
    if sight.hidden == "daily":
        raise daily_deal_error()
    own = None if sight.you is None else room.seats[sight.you]
    if room.deal is None or not (
        room.phase == "ended" or (own and has_ended(own) and sight.boards)
    ):
        raise RequestError("not_ended", "this shows once the race, or your game in it, has ended")
    return room.deal


def daily_deal_error() -> RequestError:
    return RequestError("daily_deal", "this is the daily deal, and your attempt has not ended")


def attempt_running_error(room: str) -> RequestError:
    return RequestError("attempt_running", f"your daily attempt is running in room {room}")
