"""Who may see what. The socket and HTTP both go through these pure functions."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import UNSET

from cellrace_protocol.messages import Room
from cellrace_protocol.shapes import Options, Seat
from cellrace_store.schema.updates import Snapshot


@dataclass(frozen=True, slots=True)
class Viewer:
    """Someone who looks, as settled on the day `today`.

    `secrets` has the deal of each open day on which their attempt has not ended, and `running`
    the room of each attempt that they have begun.
    """

    player: str | None
    today: str
    secrets: dict[str, int | None]
    running: dict[str, str] = field(default_factory=dict)

    def secret_day(self, day: str | None, deal: int | None) -> str | None:
        """The day that a game on this day or deal would spoil, if any."""
        if day is not None and (day in self.secrets or day > self.today):
            return day
        spoiled = (day for day, secret in self.secrets.items() if deal and deal == secret)
        return next(spoiled, None)


@dataclass(frozen=True, slots=True)
class Sight:
    you: int | None
    deal: bool
    boards: tuple[int, ...]
    hidden: Literal["daily", "race"] | None


def sight_of(room: Snapshot, viewer: Viewer) -> Sight:
    you = room.seat_of(viewer.player)
    has_started = room.phase in ("playing", "ended")
    own = room.seats[you] if you is not None and has_started else None
    was_dealt_in = own is not None and not own.barred

    if not was_dealt_in and viewer.secret_day(room.day, room.deal):
        return Sight(you, False, (), "daily" if has_started else None)
    if not has_started:
        return Sight(you, room.source == "chosen", (), None)
    if you is not None and own and own.tally and own.tally.status == "playing":
        return Sight(you, True, (you,), "race" if len(room.seats) > 1 else None)
    if room.phase == "playing" and not was_dealt_in and room.rules.spectators == "progress":
        return Sight(you, True, (), "race")
    return Sight(you, True, tuple(range(len(room.seats))), None)


def room_message(room: Snapshot, sight: Sight) -> Room:
    seats = []
    for index, state in enumerate(room.seats):
        is_seen = index in sight.boards
        commands = state.commands if is_seen else None
        times = [(room.starts_at or 0) + time for time in state.times or ()]
        seats.append(
            Seat(
                player=state.player,
                ready=state.ready,
                ranked=state.ranked,
                place=state.place,
                seq=state.seq,
                tally=state.tally,
                board=state.board if is_seen else None,
                kind=state.kind,
                wins=state.wins,
                commands=UNSET if commands is None else commands,
                times=UNSET if commands is None else times,
            )
        )
    rules = room.rules
    return Room(
        room=room.room,
        v=room.v,
        mode=room.mode,
        variant=room.variant,
        day=room.day,
        deal=room.deal if sight.deal else None,
        phase=room.phase,
        starts_at=room.starts_at,
        ends_at=room.ends_at,
        you=sight.you,
        seats=seats,
        options=Options(rules.seats, rules.time_limit, rules.hints, rules.spectators, rules.listed),
        hidden=sight.hidden,
        host=room.host,
        rated=room.rated,
        rematch=room.rematch,
        round=room.round,
    )
