"""What the clients were told, kept for the checker."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from msgspec import UNSET

from cellrace_client import Event, Room
from cellrace_protocol import messages
from cellrace_protocol.shapes import Tally
from cellrace_store import keys

EXAMPLES_A_KIND = 20


def picture(columns: object, cells: object, homes: object) -> int:
    """Stands for a board, of which a long run sees too many to keep."""
    return hash(repr((columns, cells, homes)))


@dataclass
class Told:
    """All that anybody was told of one room. Each tuple starts with the seat's index."""

    # (seat, seq, command), for each `play` that ended in `played` or `duplicate`.
    acknowledged: set[tuple[int, int, str]] = field(default_factory=set)
    # (seat, seq, command), for each `play` that still had no answer when a run was broken off.
    unknown: set[tuple[int, int, str]] = field(default_factory=set)
    # (seat, seq, command), for each `played` that anybody got.
    moves: set[tuple[int, int, str]] = field(default_factory=set)
    # (seat, seq, tally, the board's picture or None where it was not shown)
    positions: set[tuple[int, int, Tally, int | None]] = field(default_factory=set)
    # (seat, tally), for each `progress`.
    tallies: set[tuple[int, Tally]] = field(default_factory=set)
    # (seat, player, ranked, place)
    seats: set[tuple[int, str, bool, int | None]] = field(default_factory=set)


@dataclass
class EventTold:
    """The players whose entry to an event was acknowledged, and those whose withdrawal was."""

    entered: set[str] = field(default_factory=set)
    withdrawn: set[str] = field(default_factory=set)


class Ledger:
    def __init__(self) -> None:
        self.rooms: defaultdict[str, Told] = defaultdict(Told)
        self.events: defaultdict[str, EventTold] = defaultdict(EventTold)
        self.attending: set[Event] = set()
        # From when to when, by the services' clock, no worker could commit.
        self.outages: list[tuple[int, int]] = []
        # The same for one partition, whose primary was away.
        self.partition_outages: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.tokens: dict[str, str] = {}
        self.following: set[Room] = set()
        # Rooms left with a deadline and no follower, so that nothing else wakes them.
        self.deserted: set[str] = set()
        # The highest `seq` told of each room's seats since the last audit.
        self.unaudited: dict[tuple[str, int], int] = {}
        # When each `play` that has no answer yet was first sent.
        self.unanswered: dict[Room, float] = {}
        self.longest_wait = 0.0
        # How long play took to resume, once the cluster could take writes again.
        self.resume: float | None = None
        self.last_partition = 0
        self.clients = 0
        self.counts: Counter[str] = Counter()
        self.violations: Counter[str] = Counter()
        self.examples: list[str] = []

    def accuse(self, kind: str, text: str) -> None:
        self.violations[kind] += 1
        if self.violations[kind] <= EXAMPLES_A_KIND:
            self.examples.append(f"{kind}: {text}")

    def listener(self) -> Callable[[messages.Message], None]:
        """The `on_message` of one client."""
        versions: dict[str, int] = {}

        def listen(message: messages.Message) -> None:
            if not isinstance(message, messages.Room | messages.Played | messages.Progress):
                return
            room, last = message.room, versions.get(message.room, -1)
            if isinstance(message, messages.Room):
                self.note_view(message)
                is_in_order = message.v >= last
            else:
                self._note_move(message)
                is_in_order = message.v == last + 1
                if not is_in_order and message.ref is not UNSET:
                    # The answer to a `play` that was sent again before the room was followed again.
                    return
            if not is_in_order:
                self.accuse("order", f"a follower of {room} got v {message.v} after v {last}")
            versions[room] = message.v

        return listen

    def note_view(self, view: messages.Room) -> None:
        """A `room` message, or a follower's own state after the steps that it has applied."""
        told = self.rooms[view.room]
        for index, seat in enumerate(view.seats):
            if seat.tally is not None:
                board = seat.board
                seen = picture(board.columns, board.cells, board.homes) if board else None
                told.positions.add((index, seat.seq, seat.tally, seen))
                told.seats.add((index, seat.player.id, seat.ranked, seat.place))

    @contextmanager
    def follow(self, *rooms: Room) -> Iterator[None]:
        self.following.update(rooms)
        try:
            yield
        finally:
            self.following.difference_update(rooms)
            for room in rooms:
                self.note_view(room.state)

    @contextmanager
    def attend(self, event: Event) -> Iterator[None]:
        self.attending.add(event)
        try:
            yield
        finally:
            self.attending.remove(event)

    async def play(self, room: Room, command: str) -> None:
        seat, seq, sent_at = room.state.you, room.seat.seq + 1, time.monotonic()
        assert seat is not None
        self.unanswered[room] = sent_at
        try:
            await room.play(command)
        except asyncio.CancelledError:
            self.rooms[room.id].unknown.add((seat, seq, command))
            raise
        finally:
            del self.unanswered[room]
            self.longest_wait = max(self.longest_wait, time.monotonic() - sent_at)
        self.rooms[room.id].acknowledged.add((seat, seq, command))
        self.counts["commands acknowledged"] += 1
        self.last_partition = keys.partition_of(room.id)
        self._to_audit(room.id, seat, seq)

    def _note_move(self, move: messages.Played | messages.Progress) -> None:
        told = self.rooms[move.room]
        if isinstance(move, messages.Progress):
            told.tallies.add((move.seat, move.tally))
        else:
            told.moves.add((move.seat, move.seq, move.move))
            told.positions.add((move.seat, move.seq, move.tally, None))
            self._to_audit(move.room, move.seat, move.seq)

    def _to_audit(self, room: str, seat: int, seq: int) -> None:
        self.unaudited[room, seat] = max(seq, self.unaudited.get((room, seat), 0))
