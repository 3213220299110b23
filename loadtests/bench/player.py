"""A lean client that plays a line, times each answer, and counts whatever is wrong."""

import asyncio
from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from time import perf_counter

import msgspec

from cellrace_protocol.codecs import MSGPACK
from loadtests.bench.sockets import Socket, fetch_json

PATIENCE_SECONDS = 60


class ErrorAnswer(RuntimeError):
    """A request was answered with `error`."""


class SeenSeat(msgspec.Struct, gc=False):
    ranked: bool = False


class Seen(msgspec.Struct, gc=False):
    """The few fields of any message that the benchmarks look at."""

    t: str
    ref: int | None = None
    room: str = ""
    v: int = 0
    seat: int | None = None
    seq: int = 0
    you: int | None = None
    deal: int | None = None
    phase: str = ""
    code: str = ""
    seats: tuple[SeenSeat, ...] = ()


@dataclass
class Ledger:
    """What all the players of a run have seen. `relayed` counts the moves of others."""

    latencies: "array[float]" = field(default_factory=lambda: array("d"))
    relayed: int = 0
    unanswered: int = 0
    faults: Counter[str] = field(default_factory=Counter)

    async def settle(self) -> None:
        """Wait for the answers to all moves, and raise if anything has gone wrong."""
        await until(lambda: not self.unanswered or bool(self.faults))
        if self.faults:
            raise RuntimeError(f"the server's answers were wrong: {dict(self.faults)}")


async def until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.01)


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Seen | list[Seen]).decode


class Player:
    """Follows one room at a time. `room` is the last `room` message about it."""

    socket: Socket

    def __init__(self, url: str, ledger: Ledger) -> None:
        self.url = url
        self.ledger = ledger
        self.token: str | None = None
        self.room = Seen("room")
        self.line: Iterator[str] = iter(())
        self.on_played: Callable[[Player], object] | None = None
        self._v = self._seq = self._refs = 0
        self._sent_at: deque[float] = deque()
        self._asked: dict[int, asyncio.Future[Seen]] = {}
        self._changed = asyncio.Event()

    async def sign_up(self) -> None:
        self.token = (await fetch_json(self.url, "/api/players", {}))["token"]

    async def connect(self) -> None:
        self.socket = Socket(self.receive, self.lose)
        await self.socket.open(self.url, "/ws", MSGPACK.subprotocol)
        await self.ask(t="hello", token=self.token)

    async def enter(self, **request: object) -> None:
        """Send `create`, `join` or `watch`, having left the room before."""
        if self.room.room:
            self.send({"t": "leave", "room": self.room.room})
        self.room, self._seq = Seen("room"), 0
        await self.ask(**request)

    async def ask(self, **request: object) -> Seen:
        ref = self._refs = self._refs + 1
        answer = self._asked[ref] = asyncio.Future[Seen]()
        self.send({**request, "ref": ref})
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                seen = await answer
        finally:
            del self._asked[ref]
        if seen.t == "error":
            raise ErrorAnswer(f"`{request['t']}` was answered with the error {seen.code}")
        return seen

    def fail_requests(self, error: Exception) -> None:
        for answer in self._asked.values():
            if not answer.done():
                answer.set_exception(error)

    async def reach(self, phase: str) -> None:
        while self.room.phase != phase:
            self._changed.clear()
            await self._changed.wait()

    def move(self, due: float | None = None) -> bool:
        """Send the line's next command, if it has one. Its latency counts from when it was due."""
        command = next(self.line, None)
        if command is None:
            return False
        self._seq += 1
        self._sent_at.append(due or perf_counter())
        self.ledger.unanswered += 1
        self.send({"t": "play", "room": self.room.room, "seq": self._seq, "move": command})
        return True

    def send(self, request: dict[str, object]) -> None:
        self.socket.send(_encode(request))

    def receive(self, frame: bytes) -> None:
        decoded = _decode(frame)
        for seen in decoded if isinstance(decoded, list) else (decoded,):
            if seen.t == "played" or seen.t == "progress":
                self._see_move(seen)
            else:
                self._see_other(seen)

    def lose(self) -> None:
        self.ledger.faults["connection lost"] += 1

    def _see_move(self, seen: Seen) -> None:
        ledger = self.ledger
        if seen.v != self._v + 1:
            ledger.faults["gap in v"] += 1
        self._v = seen.v
        if seen.seat != self.room.you:
            ledger.relayed += 1
        elif not self._sent_at or seen.seq != self._seq - len(self._sent_at) + 1:
            ledger.faults["wrong seq"] += 1
        else:
            ledger.latencies.append(perf_counter() - self._sent_at.popleft())
            ledger.unanswered -= 1
            if self.on_played:
                self.on_played(self)

    def _see_other(self, seen: Seen) -> None:
        if seen.t == "room" and (seen.ref or seen.room == self.room.room):
            self.room, self._v = seen, seen.v
            self._changed.set()
        if (answer := self._asked.get(seen.ref or 0)) and not answer.done():
            answer.set_result(seen)
        elif seen.t != "room":
            self.ledger.faults[f"{seen.t} {seen.code}"] += 1
