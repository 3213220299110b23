"""What a viewer may see of a room. The socket and HTTP both go through these pure functions."""

from dataclasses import dataclass, field, replace
from typing import Literal

from cellrace_gateway.access.fairness import contest_of, hints_off_error
from cellrace_protocol.errors import RequestError
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord
from cellrace_store.schema.snapshots import SeatState, Snapshot


@dataclass(frozen=True, slots=True)
class Viewer:
    """Someone who looks, as settled on the day `today`.

    `secrets` has the deal of each open day on which their attempt has not ended, and `running`
    the room of each attempt that they have begun. `event` is what a room's event lets them see
    of it; an `outsider` looks at a daily attempt that was played in a club's event.

    `withheld_by` has the races and rounds that keep the deal's solutions from them. They
    `follow_live` an event's round once it is decided, or their own game in it has ended.
    """

    player: str | None
    today: str
    secrets: dict[str, int | None]
    running: dict[str, str] = field(default_factory=dict)
    event: Literal["progress", "boards", "outsider"] = "progress"
    withheld_by: frozenset[str] = frozenset()
    follow_live: bool = False

    def secret_day(self, day: str | None, deal: int | None) -> str | None:
        """The day that a game on this day or deal would spoil, if any."""
        if day is not None and (day in self.secrets or day > self.today):
            return day
        spoiled = (day for day, secret in self.secrets.items() if deal and deal == secret)
        return next(spoiled, None)


@dataclass(frozen=True, slots=True)
class Sight:
    """All that makes one viewer's `room` message differ from another's."""

    you: int | None
    deal: bool
    boards: tuple[int, ...]
    hidden: Literal["daily", "race"] | None
    seat_refusal: str | None = None
    revealable: bool = False
    shows_event: bool = True
    hints_off: bool = False


def sight_of(room: Snapshot, viewer: Viewer) -> Sight:
    sight = _boards_seen(room, viewer)
    if room.phase == "lobby" and sight.you is None:
        refusal = daily_refusal(room, viewer) or room.seat_refusal(viewer.player or "")
        sight = replace(sight, seat_refusal=refusal.code if refusal else None)
    if sight.hidden == "daily" and not viewer.running:
        sight = replace(sight, revealable=is_worth_revealing(room, viewer))
    return replace(sight, shows_event=False) if viewer.event == "outsider" else sight


def delay_for(room: Snapshot, viewer: Viewer, now: int) -> int:
    """How many seconds this viewer must be behind the room's games."""
    delay = room.rules.delay
    is_dealt = room.phase in ("playing", "ended") and room.deal is not None
    if not delay or not is_dealt or viewer.follow_live or room.seat_of(viewer.player) is not None:
        return 0
    if not isinstance(room.purpose, EventGame):
        return 0 if room.is_decided else delay
    last_move_at = (room.starts_at or 0) + room.seats[0].last_time
    return 0 if room.phase == "ended" and last_move_at + 1000 * delay <= now else delay


def is_raced_elsewhere(room: Snapshot, viewer: Viewer) -> bool:
    """Whether this room's moves would help the viewer, or a friend, in another race or round."""
    return bool(viewer.withheld_by - {contest_of(room.room, room.purpose)})


def is_worth_revealing(room: Snapshot, viewer: Viewer) -> bool:
    """Whether the day's attempt is all that keeps this room's boards from the viewer."""
    if room.seat_of(viewer.player) is not None and room.phase in ("lobby", "countdown"):
        return False
    if _boards_seen(room, viewer).deal or (room.phase == "ended" and room.deal is None):
        return False
    return not _is_progress_only(room, viewer)


def may_have_a_day(record: RoomRecord) -> bool:
    """Whether the room is, or may become, a day's. Any other spoils one only by its deal."""
    is_daily = record.source == "daily" or record.day is not None
    return is_daily or isinstance(record.purpose, EventGame)


def daily_refusal(room: Snapshot, viewer: Viewer) -> RequestError | None:
    """Why the daily's rules keep this viewer from taking a seat."""
    day = viewer.secret_day(room.day, room.deal)
    if day is None or room.seat_of(viewer.player) is not None:
        return None
    if day in viewer.running:
        return attempt_running_error(viewer.running[day])
    if room.phase == "lobby" and (room.source != "daily" or day < viewer.today):
        return daily_deal_error()
    return None


def ended_seat(room: Snapshot, index: int) -> SeatState:
    if index >= len(room.seats):
        raise RequestError("not_found", f"this room has no seat {index}")
    if not room.seats[index].has_ended:
        raise RequestError("not_ended", "that game has not ended")
    return room.seats[index]


def deal_to_study(room: Snapshot, viewer: Viewer) -> int:
    """The room's deal, if the solver's lines for it may be shown to this viewer."""
    sight = sight_of(room, viewer)
    if sight.hidden == "daily":
        raise daily_deal_error()
    if sight.hints_off:
        raise hints_off_error()
    own = None if sight.you is None else room.seats[sight.you]
    if (
        room.deal is None
        or not sight.boards
        or not (room.phase == "ended" or (own and own.has_ended))
    ):
        raise _not_ended_error()
    if viewer.withheld_by:
        raise hints_off_error()
    return room.deal


def ghost_seat(room: Snapshot, index: int, viewer: Viewer) -> SeatState:
    """An ended game that this viewer may race. Racing one of today's is an attempt of their own."""
    seat, sight = ended_seat(room, index), sight_of(room, viewer)
    is_events = isinstance(room.purpose, EventGame) and _is_progress_only(room, viewer)
    is_todays = sight.hidden == "daily" and not is_events and (room.day or room.phase == "ended")
    if index not in sight.boards and not is_todays and not sight.hints_off:
        raise _not_ended_error()
    if viewer.withheld_by:
        raise hints_off_error()
    return seat


def daily_deal_error() -> RequestError:
    return RequestError("daily_deal", "this is the daily deal, and your attempt has not ended")


def attempt_running_error(room: str) -> RequestError:
    message = f"your daily attempt is running in room {room}"
    return RequestError("attempt_running", message, values={"room": room})


def _not_ended_error() -> RequestError:
    return RequestError("not_ended", "this shows once the race, or your game in it, has ended")


def _is_progress_only(room: Snapshot, viewer: Viewer) -> bool:
    """Whether the host, or the event, shows no boards to someone who is not playing here."""
    if isinstance(room.purpose, EventGame):
        return viewer.event == "progress"
    return room.phase != "ended" and room.rules.spectators == "progress"


def _boards_seen(room: Snapshot, viewer: Viewer) -> Sight:
    you = room.seat_of(viewer.player)
    has_started = room.phase in ("playing", "ended")
    own = room.seats[you] if you is not None and has_started else None
    was_dealt_in = own is not None and not own.barred

    if not was_dealt_in and viewer.secret_day(room.day, room.deal):
        return Sight(you, False, (), "daily" if has_started else None)
    if not has_started:
        return Sight(you, room.source == "chosen" and room.purpose.name != "event", (), None)
    if you is not None and own and own.is_playing:
        hidden: Literal["race"] | None = "race" if len(room.seats) > 1 else None
        hints_off = room.rules.hints and is_raced_elsewhere(room, viewer)
        return Sight(you, True, (you,), hidden, hints_off=hints_off)
    if not was_dealt_in and _is_progress_only(room, viewer):
        return Sight(you, room.purpose.name != "event", (), "race")
    if is_raced_elsewhere(room, viewer) and not (was_dealt_in and room.phase == "playing"):
        boards = (you,) if you is not None and was_dealt_in else ()
        is_all = len(boards) == len(room.seats)
        return Sight(you, True, boards, None if is_all else "race", hints_off=True)
    return Sight(you, True, tuple(range(len(room.seats))), None)
