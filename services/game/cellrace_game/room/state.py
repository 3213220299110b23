"""A room's state, and how it is shown."""

from collections.abc import Mapping, Sequence

from cellrace_engine import Game
from cellrace_game.changes import Changes
from cellrace_game.room import waits
from cellrace_game.room.presence import Presence
from cellrace_game.room.seat import Seat
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store.schema.envelope import Origin
from cellrace_store.schema.room_log import RoomRecord, SeatRecord
from cellrace_store.schema.snapshots import BOTS_BY_ID, Snapshot, snapshot_of

COUNTDOWN_MS = 3000


class Room:
    """Its keeper stores what is new: the `new_moves`, or the whole record if it `is_changed`."""

    __slots__ = (
        "awaiting_hints",
        "countdown_ms",
        "deadline",
        "id",
        "is_changed",
        "named_at",
        "names",
        "new_moves",
        "presence",
        "record",
        "seats",
    )

    def __init__(
        self, room_id: str, record: RoomRecord, now: int, countdown_ms: int = COUNTDOWN_MS
    ) -> None:
        self.id = room_id
        self.record = record
        self.countdown_ms = countdown_ms
        self.seats: list[Seat] = []
        # The players with no seat here whom the record names: the awaited, and the series' others.
        self.names: dict[str, Player] = {}
        self.presence = Presence(now)
        # For each seat with a search under way: who asked, when, and at which `seq`.
        self.awaiting_hints: dict[int, list[tuple[Origin | None, int, int]]] = {}
        self.deadline: int | None = None
        # When it last learnt its players' names, and which of them are gone.
        self.named_at = now
        self.is_changed = False
        self.new_moves: list[tuple[int, str, int]] = []

    def restore(self, players: Mapping[str, Player], games: Sequence[Game | None]) -> None:
        """Fill the seats of a stored record. `games` replay those with no final position."""
        for record, game in zip(self.record.seats, games, strict=True):
            seat = Seat(record, BOTS_BY_ID.get(record.player) or players[record.player])
            if game is not None:
                seat.take_up(game)
            self.seats.append(seat)
        for player in self.record.players[len(self.seats) :]:
            self.names[player] = BOTS_BY_ID.get(player) or players[player]

    @property
    def people(self) -> list[Seat]:
        """The seats that a client plays."""
        return [seat for seat in self.seats if not seat.is_scripted]

    @property
    def is_timing_absence(self) -> bool:
        return any(seat.away_until for seat in self.record.seats)

    def find_seat(self, player: str) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.player.id == player and not seat.is_scripted:
                return index
        return None

    def seat_of(self, player: str) -> int:
        index = self.find_seat(player)
        if index is None:
            raise RequestError("not_seated", "you have no seat in this room")
        return index

    def add_seat(self, record: SeatRecord, player: Player) -> None:
        self.record.seats.append(record)
        self.seats.append(Seat(record, player))

    def free_seat(self, index: int) -> None:
        player = self.seats[index].player
        del self.seats[index], self.record.seats[index]
        if player.id in self.record.players:
            self.names[player.id] = player

    def stop_awaiting(self, player: str) -> None:
        self.record.awaited = [each for each in self.record.awaited if each != player]

    def update_waits(self, now: int, out: Changes) -> bool:
        """Start and stop the clocks of absent players. Return whether that is news."""
        return waits.update(self.id, self.record, self.presence.attendance, now, out)

    def snapshot(self, now: int, full: bool = False) -> Snapshot:
        players = [seat.player for seat in self.seats]
        players += [self.names[player] for player in self.record.players[len(players) :]]
        positions = [seat.position() for seat in self.seats]
        watchers = self.presence.watchers
        return snapshot_of(self.id, self.record, players, positions, now, full, watchers)

    def announce(self, now: int, out: Changes, origin: Origin | None = None) -> None:
        """Record a change other than a move, and tell the asker and then everyone."""
        self.update_waits(now, out)
        self.record.v += 1
        self.is_changed = True
        snapshot = self.snapshot(now)
        out.answer(origin, self.id, snapshot)
        out.broadcast(self.id, snapshot)
