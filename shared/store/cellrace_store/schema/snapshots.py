"""A whole room as it stands, with nothing hidden. Gateways cut it down for each viewer."""

from collections.abc import Sequence
from typing import get_args

from msgspec import Struct

from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Board, Ending, Pace, Phase, Player, SeatKind, Tally, Variant
from cellrace_store.clock import day_of
from cellrace_store.schema.purposes import Purpose
from cellrace_store.schema.room_log import Position, RoomRecord, Rules, SeatRecord, Source, line_of

SERIES_ROUNDS = 50
# The players that the server's own bots sit as.
BOTS = {pace: Player(f"bot-{pace}", f"{pace.capitalize()} bot") for pace in get_args(Pace)}
BOTS_BY_ID = {bot.id: bot for bot in BOTS.values()}


class SeatState(Struct, array_like=True, gc=False):
    """`scripted` seats are played by the server. `last_time` is that of the last command."""

    player: Player
    kind: SeatKind
    scripted: bool
    ready: bool
    ranked: bool
    barred: bool
    place: int | None
    wins: int
    places: list[int | None]
    seq: int
    line: int
    last_time: int
    ending: Ending | None
    tally: Tally | None
    board: Board | None
    commands: list[str] | None
    times: list[int] | None

    @property
    def is_playing(self) -> bool:
        return self.tally is not None and self.tally.status == "playing"

    @property
    def has_ended(self) -> bool:
        return self.tally is not None and self.tally.status != "playing"


class Snapshot(Struct, array_like=True, tag=True, gc=False):
    room: str
    v: int
    purpose: Purpose
    variant: Variant
    source: Source
    day: str | None
    deal: int | None
    rules: Rules
    phase: Phase
    starts_at: int | None
    ends_at: int | None
    host: int | None
    rated: bool
    previous: str | None
    rematch: str | None
    round: int
    seats: list[SeatState]
    removed: list[str]
    awaited: list[Player]
    awaited_until: int | None
    watchers: int

    @property
    def is_decided(self) -> bool:
        return bool(self.seats) and all(seat.place for seat in self.seats)

    def seat_of(self, player: str | None) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.player.id == player and not seat.scripted:
                return index
        return None

    def seat_refusal(self, player: str) -> RequestError | None:
        """Why this player, who has no seat, cannot take one."""
        kept = sum(other.id != player for other in self.awaited)
        if self.phase != "lobby":
            return already_started_error()
        if player in self.removed:
            return RequestError("removed", "the host has removed you from this room")
        if len(self.seats) >= self.rules.seats:
            return RequestError("room_full", "every seat is taken")
        if not self.purpose.admits(player):
            return RequestError("room_full", "the seats were kept for a quick match")
        if len(self.seats) + kept >= self.rules.seats:
            return RequestError("room_full", "the seats are kept for the last round's players")
        return None


def already_started_error() -> RequestError:
    return RequestError("already_started", "this room has started: you can watch it")


def snapshot_of(
    room: str,
    record: RoomRecord,
    players: Sequence[Player],
    positions: Sequence[Position | None],
    now: int,
    full: bool = False,
    watchers: int = 0,
) -> Snapshot:
    """`players` are those of `record.players`, and `positions` those of its seats."""
    seats = zip(record.seats, players, positions, strict=False)
    return Snapshot(
        room=room,
        v=record.v,
        purpose=record.purpose,
        variant=record.variant,
        source=record.source,
        day=record.day or (day_of(now) if record.source == "daily" else None),
        deal=record.deal,
        rules=record.rules,
        phase=record.phase,
        starts_at=record.starts_at,
        ends_at=record.ends_at,
        host=record.host,
        rated=record.is_rated,
        previous=record.previous,
        rematch=record.rematch,
        round=record.round,
        seats=[_seat(record, *each, full) for each in seats],
        removed=record.removed if record.phase == "lobby" else [],
        awaited=list(players[len(record.seats) :]),
        awaited_until=record.awaited_until if record.awaited else None,
        watchers=watchers,
    )


def _seat(
    room: RoomRecord, seat: SeatRecord, player: Player, position: Position | None, full: bool
) -> SeatState:
    places = room.places.get(seat.player, {})
    return SeatState(
        player=player,
        kind=seat.kind,
        scripted=seat.is_scripted,
        ready=seat.ready,
        ranked=seat.ranked,
        barred=seat.barred,
        place=seat.place,
        wins=room.wins.get(seat.player, 0),
        places=[places.get(n) for n in range(max(1, room.round - SERIES_ROUNDS), room.round)],
        seq=len(seat.commands),
        line=line_of(seat.commands),
        last_time=seat.times[-1] if seat.times else 0,
        ending=seat.ending,
        tally=position.tally if position else None,
        board=position.board if position else None,
        commands=seat.commands.copy() if full else None,
        times=seat.times.copy() if full else None,
    )
