"""A room's state, and how it is stored and shown. It does no I/O and reads no clock."""

import sys
from collections.abc import Mapping
from typing import Self, get_args

from cellrace_engine import replay
from cellrace_game.room.changes import Denied, Output
from cellrace_game.room.presence import Presence
from cellrace_game.room.seat import Seat
from cellrace_protocol.shapes import Pace, Player
from cellrace_store.clock import day_of
from cellrace_store.lifetimes import FOREVER, Lifetimes
from cellrace_store.schema.commands import Origin
from cellrace_store.schema.room_log import RoomRecord, SeatRecord, encode_record
from cellrace_store.schema.updates import Snapshot

BOTS = {pace: Player(f"bot-{pace}", f"{pace.capitalize()} bot") for pace in get_args(Pace)}
_BOTS_BY_ID = {bot.id: bot for bot in BOTS.values()}


class Room:
    __slots__ = (
        "awaiting_hints",
        "deadline",
        "id",
        "must_rewrite",
        "presence",
        "record",
        "seats",
        "unstored_moves",
        "used_at",
        "written_at",
    )

    def __init__(self, room_id: str, record: RoomRecord, now: int) -> None:
        self.id = room_id
        self.record = record
        self.seats: list[Seat] = []
        self.presence = Presence(now)
        # For each seat with a search under way: who asked, when, and at which `seq`.
        self.awaiting_hints: dict[int, list[tuple[Origin | None, int, int]]] = {}
        self.deadline: int | None = None
        self.must_rewrite = False
        self.unstored_moves = b""
        self.written_at = 0
        self.used_at = now

    @classmethod
    def replayed(
        cls, room_id: str, record: RoomRecord, players: Mapping[str, Player], now: int
    ) -> Self:
        """The room that a log describes. A command that the rules refuse raises `Refusal`."""
        room = cls(room_id, record, now)
        for seat in record.seats:
            seat.commands[:] = map(sys.intern, seat.commands)
            game = None
            if record.deal is not None and room.has_started:
                game = replay(record.deal, record.variant, seat.commands)
            player = _BOTS_BY_ID.get(seat.player) or players[seat.player]
            room.seats.append(Seat(seat, player, game))
        return room

    @property
    def has_started(self) -> bool:
        return self.record.phase in ("playing", "ended")

    @property
    def ends_at(self) -> int | None:
        starts_at, time_limit = self.record.starts_at, self.record.rules.time_limit
        return None if starts_at is None or time_limit is None else starts_at + 1000 * time_limit

    @property
    def people(self) -> list[Seat]:
        """The seats that a client plays."""
        return [seat for seat in self.seats if not seat.is_scripted]

    @property
    def host(self) -> int | None:
        people = self.people
        if self.record.mode == "solo" or self.record.invited is not None or not people:
            return None
        return self.seats.index(people[0])

    @property
    def is_rated(self) -> bool:
        return self.record.matched and all(
            seat.kind == "human" and not seat.barred for seat in self.record.seats
        )

    def find_seat(self, player: str) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.player.id == player and not seat.is_scripted:
                return index
        return None

    def seat_of(self, player: str) -> int:
        index = self.find_seat(player)
        if index is None:
            raise Denied("not_seated", "you have no seat in this room")
        return index

    def add_seat(self, record: SeatRecord, player: Player) -> None:
        self.record.seats.append(record)
        self.seats.append(Seat(record, player))

    def free_seat(self, index: int) -> None:
        del self.seats[index], self.record.seats[index]

    def snapshot(self, now: int, full: bool = False) -> Snapshot:
        record = self.record
        return Snapshot(
            room=self.id,
            v=record.v,
            mode=record.mode,
            variant=record.variant,
            source=record.source,
            day=record.day or (day_of(now) if record.source == "daily" else None),
            deal=record.deal,
            rules=record.rules,
            phase=record.phase,
            starts_at=record.starts_at,
            ends_at=self.ends_at,
            host=self.host,
            rated=self.is_rated,
            rematch=record.rematch,
            round=record.round,
            seats=[seat.state(record.wins.get(seat.player.id, 0), full) for seat in self.seats],
            watchers=self.presence.watchers,
        )

    def announce(self, now: int, out: Output, origin: Origin | None = None) -> None:
        """Record a change other than a move, and tell the asker and then everyone."""
        self.record.v += 1
        self.must_rewrite = True
        snapshot = self.snapshot(now)
        out.answer(origin, self.id, snapshot)
        out.broadcast(self.id, snapshot)

    def store(self, now: int, lifetimes: Lifetimes, out: Output) -> None:
        """Put what has changed into the commit."""
        # Appending leaves the key's expiry alone, so a log gets some slack, and is written anew
        # when that is used up.
        slack = lifetimes.game // 100
        if self.must_rewrite or (self.unstored_moves and now - self.written_at > slack):
            if any(seat.ranked for seat in self.record.seats):
                lifetime = FOREVER
            else:
                is_lobby = self.record.phase == "lobby"
                lifetime = lifetimes.idle if is_lobby else lifetimes.game + slack
            out.write_log(self.id, encode_record(self.record), lifetime)
            self.must_rewrite, self.written_at = False, now
        elif self.unstored_moves:
            out.append_log(self.id, self.unstored_moves)
        self.unstored_moves = b""
