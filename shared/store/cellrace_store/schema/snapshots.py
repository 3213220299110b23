"""A whole room as it stands, with nothing hidden. Gateways cut it down for each viewer."""

from collections.abc import Sequence
from typing import get_args

from msgspec import Struct

from cellrace_protocol.errors import RequestError
from cellrace_protocol.ids import is_load_test, may_meet
from cellrace_protocol.shapes import (
    Board,
    Ending,
    Pace,
    Phase,
    Player,
    SeatKind,
    SeriesLine,
    Tally,
    Variant,
)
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
    away_until: int | None = None
    counted: Tally | None = None
    rematch_until: int | None = None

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
    series: list[SeriesLine] = []
    series_host: str | None = None
    host_until: int | None = None
    anyone_starts: bool = False
    ready_by: int | None = None
    # Only a gateway sets this, on a room that it has taken back by this many seconds.
    behind: int = 0

    @property
    def is_deserted(self) -> bool:
        """Whether it is a lobby in which no seated person is connected."""
        people = (seat for seat in self.seats if not seat.scripted)
        return self.phase == "lobby" and all(seat.away_until for seat in people)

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
        others = [seat.player.id for seat in self.seats if not seat.scripted]
        others += [other.id for other in self.awaited]
        is_apart = not all(may_meet(player, other) for other in others)
        if is_apart or (self.rules.listed and is_load_test(player)):
            return kept_apart_error()
        if len(self.seats) >= self.rules.seats:
            return RequestError("room_full", "every seat is taken")
        if not self.purpose.admits(player):
            return RequestError("room_full", "the seats were kept for a quick match")
        if len(self.seats) + kept >= self.rules.seats:
            return RequestError("room_full", "the seats are kept for the last round's players")
        return None


def kept_apart_error() -> RequestError:
    return RequestError("forbidden", "a load test's players play only with each other")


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
    series = {
        player.id: SeriesLine(player, record.wins.get(player.id, 0), _places(record, player.id))
        for player in players
        if record.places.get(player.id) or player.id in record.wins
    }
    is_host_awaited = record.host is None and record.series_host in record.awaited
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
        awaited=list(players[len(record.seats) : len(record.seats) + len(record.awaited)]),
        awaited_until=max(map(record.awaits_until, record.awaited), default=None),
        watchers=watchers,
        series=list(series.values()),
        series_host=record.series_host,
        host_until=record.awaited_until if is_host_awaited else None,
        anyone_starts=record.anyone_starts,
        ready_by=record.ready_by,
    )


def _places(room: RoomRecord, player: str) -> list[int | None]:
    places = room.places.get(player, {})
    return [places.get(n) for n in range(max(1, room.round - SERIES_ROUNDS), room.round)]


def _seat(
    room: RoomRecord, seat: SeatRecord, player: Player, position: Position | None, full: bool
) -> SeatState:
    return SeatState(
        player=player,
        kind=seat.kind,
        scripted=seat.is_scripted,
        ready=seat.ready,
        ranked=seat.ranked,
        barred=seat.barred,
        place=seat.place,
        wins=room.wins.get(seat.player, 0),
        places=_places(room, seat.player),
        seq=len(seat.commands),
        line=line_of(seat.commands),
        last_time=seat.times[-1] if seat.times else 0,
        ending=seat.ending,
        tally=position.tally if position else None,
        board=position.board if position else None,
        commands=seat.commands.copy() if full else None,
        times=seat.times.copy() if full else None,
        away_until=seat.away_until,
        counted=seat.counted,
        rematch_until=seat.rematch_until,
    )
