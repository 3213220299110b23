"""What a gateway has learnt of the solver's view of some rooms' positions, and how it asks."""

import asyncio
import time
from collections import OrderedDict
from contextlib import suppress

from cellrace_protocol.bodies.study import Finding
from cellrace_store.data.searches import REVIEWED_COMMANDS
from cellrace_store.partition.questions import Question, ask
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import Analysed

KEPT_SEATS = 4096
ASK_AGAIN_SECONDS = 1.0
UNKNOWN = Finding("unknown", None, None)


class _Seat:
    __slots__ = ("asked", "asked_earlier_at", "found", "heard")

    def __init__(self) -> None:
        self.found: dict[int, Finding] = {}
        # The last present position that was asked about, and when.
        self.asked = (-1, 0.0)
        self.asked_earlier_at = 0.0
        self.heard = asyncio.Event()


class Findings:
    """`room` must be a dealt one. Only its id, variant and deal are read."""

    def __init__(self, connection: Connection, gateway: str) -> None:
        self._connection = connection
        self._gateway = gateway
        self._seats: OrderedDict[tuple[str, int], _Seat] = OrderedDict()

    def present(self, room: Snapshot, seat: int, commands: list[str]) -> Finding | None:
        """The finding for the position after these commands. One that is not known is asked for."""
        known, seq, now = self._seat(room.room, seat), len(commands), time.monotonic()
        if seq > REVIEWED_COMMANDS:
            return UNKNOWN
        is_awaited = known.asked[0] == seq and now - known.asked[1] < ASK_AGAIN_SECONDS
        if seq not in known.found and not is_awaited:
            known.asked = seq, now
            self._ask(room, seat, commands, seq, is_on_show=True)
        return known.found.get(seq)

    async def of_game(
        self, room: Snapshot, seat: int, commands: list[str], seconds: float
    ) -> list[Finding | None]:
        """The finding for each position of a game, as far as they are known within the time."""
        known, commands = self._seat(room.room, seat), commands[:REVIEWED_COMMANDS]
        seqs = range(len(commands) + 1)
        missing = [seq for seq in seqs if seq not in known.found]
        if missing and time.monotonic() - known.asked_earlier_at >= ASK_AGAIN_SECONDS:
            known.asked_earlier_at = time.monotonic()
            self._ask(room, seat, commands[: missing[-1]], missing[0], is_on_show=False)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while any(seq not in known.found for seq in reversed(missing)):
                    await known.heard.wait()
        return [known.found.get(seq) for seq in seqs]

    def hear(self, analysed: Analysed) -> None:
        if known := self._seats.get((analysed.room, analysed.seat)):
            known.found.setdefault(analysed.seq, analysed.finding)
            known.heard.set()
            known.heard.clear()

    def _ask(
        self, room: Snapshot, seat: int, commands: list[str], first: int, is_on_show: bool
    ) -> None:
        assert room.deal is not None
        game = (room.variant, room.deal, commands)
        ask(self._connection, Question(self._gateway, room.room, seat, *game, first, is_on_show))

    def _seat(self, room: str, seat: int) -> _Seat:
        if (room, seat) not in self._seats:
            self._seats[room, seat] = _Seat()
            if len(self._seats) > KEPT_SEATS:
                self._seats.popitem(last=False)
        self._seats.move_to_end((room, seat))
        return self._seats[room, seat]
