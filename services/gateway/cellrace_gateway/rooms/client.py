"""One connected client: who it is, what it follows, and the messages waiting to go to it."""

import asyncio
import time
from collections.abc import Sequence

from msgspec import UNSET

from cellrace_gateway.metrics import REFUSALS
from cellrace_gateway.transport.wire import PING_SECONDS, Wire
from cellrace_protocol.codecs import Codec
from cellrace_protocol.errors import RequestError
from cellrace_protocol.messages import Error, Message, Refused
from cellrace_protocol.requests import Play
from cellrace_protocol.shapes import Ref
from cellrace_store.metrics import STAGES
from cellrace_store.schema.commands import Person

POLICY_VIOLATION = 1008
SPECTATOR_DELAY = 0.02
# A crowd waits longer, so that its frames hold several updates and take a bounded share of the CPU.
DELAY_A_SPECTATOR = 0.000_05
SPECTATORS_A_SLICE = 50

_DELIVERED = STAGES.of("delivered")


class Client:
    __slots__ = (
        "_deliveries",
        "_wire",
        "address",
        "analysed",
        "codec",
        "entering",
        "events",
        "following",
        "is_open",
        "outbox",
        "person",
        "reacted_at",
        "token",
        "wants_presence",
    )

    def __init__(self, wire: Wire, codec: Codec, address: str, deliveries: "Deliveries") -> None:
        self.codec = codec
        self.address = address
        self.token: str | None = None
        self.person: Person | None = None
        self.wants_presence = False
        self.reacted_at = 0.0
        self.is_open = True
        self.following: set[str] = set()
        # The rooms that it last watched with `analysis`.
        self.analysed: tuple[str, ...] = ()
        self.events: set[str] = set()
        # For each request under way that may add to `following`, its room or a stand-in for it.
        self.entering: list[object] = []
        self.outbox: list[bytes] = []
        self._wire = wire
        self._deliveries = deliveries

    def send(self, message: Message) -> None:
        self.outbox.append(self.codec.encode(message))
        self._deliveries.soon((self,))

    def send_whole(self, data: bytes) -> None:
        """Send an encoded message now. However large it is, it never makes this a slow reader."""
        self.flush()
        self._wire.write_whole(data, self.codec.binary)

    @property
    def unsent_bytes(self) -> int:
        return self._wire.unsent_bytes

    @property
    def player(self) -> str | None:
        return self.person.id if self.person else None

    def want_analysis(self, room: str, is_wanted: bool) -> None:
        others = (each for each in self.analysed if each != room)
        self.analysed = (*others, room) if is_wanted else (*others,)

    def error(self, error: RequestError, ref: Ref = UNSET) -> None:
        REFUSALS.labels(error.code).inc()
        details = (error.reason or UNSET, error.values or UNSET)
        self.send(Error(error.code, error.message, *details, ref=ref))

    def refuse(self, play: Play, code: str, message: str) -> None:
        REFUSALS.labels(code).inc()
        self.send(Refused(play.room, play.seq, code, message, ref=play.ref))

    def flush(self) -> None:
        if self.outbox:
            payload = self.codec.join(self.outbox)
            self.outbox.clear()
            self._wire.write(payload, self.codec.binary)

    def postpone_ping(self, seconds: float = PING_SECONDS) -> None:
        self._wire.postpone_ping(seconds)

    def drop(self, code: int, reason: str) -> None:
        self.flush()
        self._wire.drop(code, reason)


class Deliveries:
    """Empties outboxes: players' at the end of this turn of the loop, spectators' in slices."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._soon: list[Client] = []
        self._later: set[Client] = set()
        self._round: list[Client] = []
        self._is_delivering = False

    def soon(self, clients: Sequence[Client]) -> None:
        if not self._soon:
            self._loop.call_soon(self._flush_soon, time.monotonic())
        self._soon += clients

    def later(self, clients: list[Client]) -> None:
        self._later.update(clients)
        if not self._is_delivering:
            self._is_delivering = True
            self._plan_round()

    def _flush_soon(self, queued_at: float) -> None:
        clients, self._soon = self._soon, []
        for client in clients:
            client.flush()
        _DELIVERED.observe(time.monotonic() - queued_at, len(clients))

    def _plan_round(self) -> None:
        delay = max(SPECTATOR_DELAY, DELAY_A_SPECTATOR * len(self._later))
        self._loop.call_later(delay, self._start_round)

    def _start_round(self) -> None:
        self._round, self._later = list(self._later), set()
        self._flush_slice()

    def _flush_slice(self) -> None:
        for client in self._round[-SPECTATORS_A_SLICE:]:
            client.flush()
        del self._round[-SPECTATORS_A_SLICE:]
        if self._round:
            self._loop.call_soon(self._flush_slice)
        elif self._later:
            self._plan_round()
        else:
            self._is_delivering = False
