"""A room's state, and how it is shown."""

from collections.abc import Iterable, Mapping, Sequence

from cellrace_engine import Game
from cellrace_game.changes import Changes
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
        "awaited",
        "awaiting_hints",
        "countdown_ms",
        "deadline",
        "id",
        "is_changed",
        "named_at",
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
        self.awaited: dict[str, Player] = {}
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
        self.awaited = {player: players[player] for player in self.record.awaited}

    @property
    def people(self) -> list[Seat]:
        """The seats that a client plays."""
        return [seat for seat in self.seats if not seat.is_scripted]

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
        del self.seats[index], self.record.seats[index]

    def await_players(self, players: Iterable[Player]) -> None:
        self.awaited = {player.id: player for player in players}
        self.record.awaited = list(self.awaited)

    def stop_awaiting(self, player: str) -> None:
        self.await_players(each for each in self.awaited.values() if each.id != player)

    def snapshot(self, now: int, full: bool = False) -> Snapshot:
        players = [*(seat.player for seat in self.seats), *self.awaited.values()]
        positions = [seat.position() for seat in self.seats]
        watchers = self.presence.watchers
        return snapshot_of(self.id, self.record, players, positions, now, full, watchers)

    def announce(self, now: int, out: Changes, origin: Origin | None = None) -> None:
        """Record a change other than a move, and tell the asker and then everyone."""
        self.record.v += 1
        self.is_changed = True
        snapshot = self.snapshot(now)
        out.answer(origin, self.id, snapshot)
        out.broadcast(self.id, snapshot)
