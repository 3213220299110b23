"""A locust user's WebSocket. Each answer is timed, and a wrong or missing one is a failure."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from time import perf_counter
from typing import Any, TypeVar

import gevent
import websocket
from gevent.event import AsyncResult, Event
from locust.env import Environment

from cellrace_client.steps import apply_steps
from cellrace_engine import Game
from cellrace_protocol import messages, requests
from cellrace_protocol.codecs import MSGPACK, UNREADABLE
from cellrace_protocol.limits import ANSWER_SECONDS
from cellrace_protocol.messages import Message

PATIENCE_SECONDS = 2 * ANSWER_SECONDS

Answer = TypeVar("Answer", bound=Message)


class Wrong(Exception):
    """The server's answer is wrong, or did not come."""


class GaveUp(Exception):
    """A failure has been counted, and the visit cannot go on."""


def expect(is_right: object, complaint: str) -> None:
    if not is_right:
        raise Wrong(complaint)


@contextmanager
def timed(environment: Environment, name: str) -> Iterator[None]:
    began, failure = perf_counter(), None
    try:
        yield
    except (Wrong, OSError, websocket.WebSocketException) as error:
        failure = error
    environment.events.request.fire(  # type: ignore[no-untyped-call]
        request_type="WS",
        name=name,
        response_time=round(1000 * (perf_counter() - began), 1),
        response_length=0,
        exception=failure,
    )
    if failure:
        raise GaveUp from failure


class Visitor:
    """Follows one room and one event, and keeps `room` and `event` up to date."""

    room: messages.Room
    event: messages.Event

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._socket = websocket.WebSocket()
        self._reader: Any = None
        self._refs = count(1)
        self._asked: dict[object, Any] = {}
        self._changed = Event()
        self._fault: str | None = None

    def connect(self, url: str, token: str | None) -> messages.Welcome:
        with timed(self._environment, "connect"):
            self._socket.connect(  # type: ignore[no-untyped-call]
                f"ws{url.removeprefix('http')}/ws",
                subprotocols=[MSGPACK.subprotocol],
                timeout=PATIENCE_SECONDS,
                http_no_proxy=["*"],
            )
            self._socket.settimeout(None)
        self._reader = gevent.spawn(self._read)
        return self.ask(requests.Hello(token), messages.Welcome)

    def close(self) -> None:
        if self._reader is not None:
            self._reader.kill()
        self._socket.shutdown()  # type: ignore[no-untyped-call]

    def ask(
        self,
        request: requests.Request,
        kind: type[Answer],
        is_right: Callable[[Answer], object] = lambda answer: True,
    ) -> Answer:
        request.ref = next(self._refs)
        awaited = self._asked[request.ref] = AsyncResult()
        with timed(self._environment, type(request).__name__.lower()):
            self._socket.send_binary(MSGPACK.encode(request))
            answer = awaited.wait(PATIENCE_SECONDS)
            expect(self._fault is None, str(self._fault))
            expect(answer, f"no answer in {PATIENCE_SECONDS:g} s")
            if not isinstance(answer, kind):
                raise Wrong(f"answered with {type(answer).__name__} {getattr(answer, 'code', '')}")
            expect(is_right(answer), f"a wrong {kind.__name__}")
        return answer

    def play(self, game: Game, seq: int, move: str) -> None:
        """Play a move here and on the server, which must agree on its steps and the score."""
        right = (seq, move, game.play(move), game.status, game.score)
        self.ask(
            requests.Play(self.room.room, seq, move),
            messages.Played,
            lambda got: (got.seq, got.move, got.steps, got.tally.status, got.tally.score) == right,
        )

    def leave(self, room: str) -> None:
        self._socket.send_binary(MSGPACK.encode(requests.Leave(room)))

    def reach(self, phase: str) -> None:
        self.wait_for(f"the phase {phase}", lambda: self.room.phase == phase, PATIENCE_SECONDS)

    def wait_for(self, what: str, has_come: Callable[[], bool], seconds: float) -> None:
        """The wait is no answer's time, so only its failure is counted."""
        if not self.follow(seconds, has_come):
            with timed(self._environment, f"wait for {what}"):
                raise Wrong(self._fault or f"{what} has not come after {seconds:g} s")

    def follow(self, seconds: float, until: Callable[[], bool]) -> bool:
        """Return whether that came true in time."""
        end = perf_counter() + seconds
        while not until() and not self._fault and perf_counter() < end:
            self._changed.clear()
            self._changed.wait(end - perf_counter())
        return until() and not self._fault

    def check_in_step(self) -> None:
        """Fail if any message about the room was missing or wrong."""
        self.ask(
            requests.Ping(), messages.Pong, lambda pong: pong.rooms[self.room.room] <= self.room.v
        )

    def _read(self) -> None:
        try:
            while frame := self._socket.recv():
                expect(isinstance(frame, bytes), "a text frame")
                for message in MSGPACK.decode_messages(bytes(frame)):  # type: ignore[arg-type]
                    self._see(message)
            self._fault = "the server closed the connection"
        except (Wrong, OSError, websocket.WebSocketException, *UNREADABLE) as error:
            self._fault = str(error)
        self._changed.set()
        for awaited in self._asked.values():
            awaited.set(None)

    def _see(self, message: Message) -> None:
        if isinstance(message, messages.Room):
            # After a rematch, the old room may still have its last word.
            if message.ref or message.room == self.room.room:
                self.room = message
                self._changed.set()
        elif isinstance(message, messages.Event):
            self.event = message
            self._changed.set()
        elif isinstance(message, messages.Played | messages.Progress):
            expect(message.v == self.room.v + 1, "a gap in v")
            self.room.v = message.v
            board = self.room.seats[message.seat].board
            if isinstance(message, messages.Played) and board:
                apply_steps(board, message.steps)
                expect(sum(board.homes.values()) == message.tally.home, "steps and tally differ")
        if (awaited := self._asked.pop(message.ref, None)) is not None:
            awaited.set(message)
