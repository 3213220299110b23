"""Cuts a snapshot down to one sight."""

from msgspec import UNSET, structs

from cellrace_gateway.access.visibility import Sight
from cellrace_protocol import messages
from cellrace_protocol.shapes import Options, Seat
from cellrace_store.clock import day_close
from cellrace_store.schema.purposes import DuelGame, EventGame, Practice
from cellrace_store.schema.snapshots import SeatState, Snapshot


def room_message(room: Snapshot, sight: Sight) -> messages.Room:
    rules, purpose = room.rules, room.purpose
    is_ranked = any(seat.ranked for seat in room.seats)
    return messages.Room(
        room=room.room,
        v=room.v,
        mode=purpose.mode,
        variant=room.variant,
        day=room.day,
        deal=room.deal if sight.deal else None,
        phase=room.phase,
        starts_at=room.starts_at,
        ends_at=room.ends_at,
        you=sight.you,
        seats=[_seat(room, seat, index in sight.boards) for index, seat in enumerate(room.seats)],
        options=Options(**structs.asdict(rules), untimed=not purpose.is_timed),
        hidden=sight.hidden,
        host=room.host,
        rated=room.rated,
        rematch=room.rematch,
        round=purpose.round if isinstance(purpose, EventGame) else room.round,
        purpose=purpose.name if sight.shows_event else "solo",
        previous=room.previous,
        awaited=room.awaited,
        awaited_until=room.awaited_until,
        decided=room.is_decided,
        seat_refusal=sight.seat_refusal,
        revealable=sight.revealable,
        practice_from=purpose.start if isinstance(purpose, Practice) else None,
        closes_at=day_close(room.day) if room.day and is_ranked else None,
        event=purpose.event if isinstance(purpose, EventGame) and sight.shows_event else None,
        series=room.series,
        series_host=room.series_host,
        host_until=room.host_until,
        anyone_starts=room.anyone_starts,
        ready_by=room.ready_by,
        behind=room.behind,
        hints_off=sight.hints_off,
        duel=purpose.duel if isinstance(purpose, DuelGame) else None,
    )


def _seat(room: Snapshot, state: SeatState, is_seen: bool) -> Seat:
    seat = Seat(
        player=state.player,
        ready=state.ready,
        ranked=state.ranked,
        place=state.place,
        seq=state.seq,
        tally=state.tally,
        board=state.board if is_seen else None,
        kind=state.kind,
        wins=state.wins,
        places=state.places,
        line=state.line if is_seen else UNSET,
        time=state.last_time / 1000 if state.has_ended and room.purpose.is_timed else None,
        ending=state.ending,
        away_until=state.away_until,
        counted=state.counted,
        rematch_until=state.rematch_until,
    )
    if is_seen and state.commands is not None:
        starts_at = room.starts_at or 0
        seat.commands, seat.times = state.commands, [starts_at + at for at in state.times or ()]
    return seat
