"""One tab of a new browser: its requests, its socket and its timeouts.

Each answer is timed and checked. A wrong or missing one is recorded, and ends the visit.
"""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from itertools import count
from time import perf_counter
from typing import Any

import msgspec

from cellrace_engine import Game
from cellrace_protocol.codecs import JSON
from cellrace_protocol.ids import is_load_test
from loadtests.bench.sockets import TEXT, Socket
from loadtests.visits.connections import Connections
from loadtests.visits.site import Site

# The page's own, from clients/web/src/net/.
HTTP_SECONDS = 15.0
ANSWER_SECONDS = 8.0
PING_SECONDS = 5.0
SILENCE_SECONDS = 4.0
OFFLINE_COPY_SECONDS = 2.0

# The names under which a move, and the wait from a link to a usable page, are recorded.
MOVE, PAGE = "play", "page usable"

_PARTICULARS = re.compile(r"(?<=/)((\d+(-e)?-)?[0-9a-z]{12}|\d{4}-\d\d-\d\d|\d+)(?=/|$)")


def route_of(path: str) -> str:
    """The path with no query, ids or numbers."""
    return _PARTICULARS.sub("*", path.partition("?")[0])


class Wrong(Exception):
    """The server's answer is wrong, or did not come."""


class GaveUp(Exception):
    """A failure has been recorded, and the visit cannot go on."""


def expect(is_right: object, complaint: str) -> None:
    if not is_right:
        raise Wrong(complaint)


class SeenTally(msgspec.Struct, gc=False):
    status: str = ""
    score: int = 0


class Seen(msgspec.Struct, gc=False):
    """The fields that visitors look at, of any message. Decoding all would cost too much."""

    t: str
    ref: int | None = None
    code: str = ""
    now: int = 0
    status: int = 200
    path: str = ""
    room: str = ""
    v: int = 0
    phase: str = ""
    day: str | None = None
    deal: int | None = None
    seq: int = 0
    steps: list[tuple[str, str]] = []
    tally: SeenTally | None = None
    round: int | None = None
    entrants: int = 0
    round_starts_at: int | None = None
    pause: int = 0
    total: int = 0
    time_limit: int = 0
    you: msgspec.Raw = msgspec.Raw(b"null")
    leaders: msgspec.Raw = msgspec.Raw(b"[]")


_decode = msgspec.json.Decoder(Seen | list[Seen]).decode


class Tab:
    """`rooms` has the last `room` message of each room that it follows, with `v` kept current."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.rooms: dict[str, Seen] = {}
        self.event, self.standings = Seen("event"), Seen("standings")
        self._opened_at = perf_counter()
        self._connections = Connections(site.url)
        self._socket: Socket | None = None
        self._is_welcome = False
        self._token: str | None = None
        self._fetched: set[str] = set()
        self._refs = count(1)
        self._asked: dict[int, asyncio.Future[Seen]] = {}
        self._changed = asyncio.Event()
        self._clock_offset = 0.0
        self._fault: str | None = None
        self._tasks: set[asyncio.Task[object]] = set()

    async def load(self, path: str, later_pages: bool = False) -> None:
        """Open an address. All pages but the home page and a room's are in the `later_pages`."""
        files, self._opened_at = self.site.files, perf_counter()
        await self._fetch(path, route_of(path))
        await asyncio.gather(*map(self._fetch, files.first))
        self.meanwhile(self._fetch(files.icon))
        self.meanwhile(self._keep_offline_copy())
        self.meanwhile(self._keep_pinging())
        await self.look_for_cookie()
        if later_pages:
            await self._fetch(files.later_pages)

    def note_usable(self) -> None:
        self.site.record(PAGE, perf_counter() - self._opened_at, None)

    async def look_for_cookie(self) -> None:
        """A page with no player asks whether the browser's cookie names one."""
        await self.call("POST", "/api/cookie")

    async def sign_up(self) -> None:
        wanted = {} if self.site.as_people else {"load_test": True}
        identity = await self.call("POST", "/api/players", wanted)
        if not (self.site.as_people or is_load_test(identity["id"])):
            self.site.record("sign up", 0, "the server is too old to mark a load test's players")
            raise GaveUp
        self._token = identity["token"]
        await self.call("PUT", "/api/cookie")

    async def call(self, method: str, path: str, body: object = None) -> Any:
        headers, data = f"Cellrace-Token: {self._token or ''}\r\n", b""
        if body is not None:
            headers, data = (
                f"{headers}Content-Type: application/json\r\n",
                msgspec.json.encode(body),
            )
        async with self.timed(f"{method} {route_of(path)}", HTTP_SECONDS):
            status, answer = await self._connections.request(method, path, headers, data)
            expect(status < 300, f"answered with {status}")
        return msgspec.json.decode(answer) if answer else None

    async def _fetch(self, path: str, name: str = "/static/*") -> None:
        self._fetched.add(path)
        async with self.timed(f"GET {name}", HTTP_SECONDS):
            encodings = "Accept-Encoding: gzip, deflate, br, zstd\r\n"
            status, _ = await self._connections.request("GET", path, encodings)
            expect(status == 200, f"answered with {status}")

    async def _keep_offline_copy(self) -> None:
        await asyncio.sleep(OFFLINE_COPY_SECONDS)
        await self.fetch_service_worker()
        missing = [path for path in self.site.files.offline if path not in self._fetched]
        await asyncio.gather(*map(self._fetch, missing))

    async def fetch_service_worker(self) -> None:
        await self._fetch("/service-worker.js", "/service-worker.js")

    async def connect(self) -> None:
        """The page opens a new socket whenever its player changes."""
        self._is_welcome = False
        if self._socket:
            # A ping that is under way would never be answered on the new socket.
            await asyncio.gather(*self._asked.values(), return_exceptions=True)
            self._socket.close()
        self._socket = Socket(self._receive, lambda: self._fail("the socket was closed"))
        async with self.timed("connect", ANSWER_SECONDS):
            await self._socket.open(self.site.url, "/ws", JSON.subprotocol)
        welcome = await self.ask("hello", "welcome", token=self._token, presence=True)
        self._is_welcome, self._clock_offset = True, welcome.now / 1000 - time.time()

    def seconds_until(self, moment: int) -> float:
        """The moment is by the server's clock, in ms."""
        return moment / 1000 - self._clock_offset - time.time()

    async def ask(self, t: str, answer: str = "room", **fields: object) -> Seen:
        async with self.timed(t, SILENCE_SECONDS if t == "ping" else ANSWER_SECONDS):
            return await self._ask(t, answer, fields)

    async def track(self, *paths: str) -> None:
        async def track_one(path: str) -> None:
            async with self.timed(f"track {route_of(path)}", ANSWER_SECONDS):
                await self._ask("track", "tracked", {"path": path})

        await asyncio.gather(*map(track_one, paths))

    def untrack(self, path: str) -> None:
        self.send({"t": "untrack", "path": path})

    def leave(self, room: str) -> None:
        self.send({"t": "leave", "room": room})
        self.rooms.pop(room, None)

    def leave_rooms(self) -> None:
        for room in [*self.rooms]:
            self.leave(room)

    async def play(self, room: str, game: Game, seq: int, move: str) -> None:
        """Play a move here and on the server, which must agree on its steps and the score."""
        right = (seq, game.play(move), SeenTally(game.status, game.score))
        async with self.timed(MOVE, ANSWER_SECONDS):
            got = await self._ask("play", "played", {"room": room, "seq": seq, "move": move})
            expect((got.seq, got.steps, got.tally) == right, "a wrong `played`")

    def send(self, request: dict[str, object]) -> None:
        assert self._socket is not None
        self._socket.send(msgspec.json.encode(request), TEXT)

    async def _ask(self, t: str, answer: str, fields: dict[str, object]) -> Seen:
        expect(self._fault is None, str(self._fault))
        ref = next(self._refs)
        awaited = self._asked[ref] = asyncio.get_running_loop().create_future()
        self.send({"t": t, **fields, "ref": ref})
        try:
            seen: Seen = await awaited
        finally:
            del self._asked[ref]
        expect(seen.t == answer, f"answered with {seen.t} {seen.code}")
        expect(seen.status < 300, f"answered with {seen.status}")
        return seen

    async def _keep_pinging(self) -> None:
        while True:
            await asyncio.sleep(PING_SECONDS)
            if self._is_welcome:
                await self.ask("ping", "pong")

    def _receive(self, frame: bytes) -> None:
        decoded = _decode(frame)
        for seen in decoded if isinstance(decoded, list) else (decoded,):
            if seen.t in ("played", "progress"):
                if room := self.rooms.get(seen.room):
                    if seen.v != room.v + 1:
                        self._fail("a gap in v")
                    room.v = seen.v
            elif seen.t == "standings":
                self.standings = seen
                self._changed.set()
            elif seen.t == "event":
                self.event = seen
                self._changed.set()
            elif seen.t == "room" and (seen.ref or seen.room in self.rooms):
                self.rooms[seen.room] = seen
                self._changed.set()
            elif seen.t == "error" and not seen.ref:
                self._fail(f"the server sent the error {seen.code}")
            elif seen.t == "tracked" and not seen.ref and seen.status >= 400:
                self._fail(f"{route_of(seen.path)} was pushed with {seen.status}")
            if (awaited := self._asked.get(seen.ref or 0)) and not awaited.done():
                awaited.set_result(seen)

    def _fail(self, fault: str) -> None:
        self._fault = self._fault or fault
        self._changed.set()
        for awaited in self._asked.values():
            if not awaited.done():
                awaited.set_exception(Wrong(fault))

    @asynccontextmanager
    async def timed(self, name: str, seconds: float | None = None) -> AsyncIterator[None]:
        began = perf_counter()
        try:
            async with asyncio.timeout(seconds):
                yield
        except (Wrong, OSError) as error:
            fault = f"no answer in {seconds} s" if type(error) is TimeoutError else str(error)
            self.site.record(name, perf_counter() - began, fault)
            raise GaveUp from error
        self.site.record(name, perf_counter() - began, None)

    async def stay(self, seconds: float, until: Callable[[], object]) -> bool:
        """Return whether that came true in time. It is checked at each room or event message."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (until() or self._fault):
                    self._changed.clear()
                    await self._changed.wait()
        if self._fault:
            self.site.record("follow updates", 0, self._fault)
            raise GaveUp
        return bool(until())

    async def wait_for(self, what: str, has_come: Callable[[], object], seconds: float) -> None:
        """This wait is no answer's time, so only its failure is recorded."""
        if not await self.stay(seconds, has_come):
            self.site.record(f"wait for {what}", seconds, "it has not come in time")
            raise GaveUp

    def meanwhile(self, work: Coroutine[Any, Any, object]) -> None:
        """Do this beside the visit, for as long as the tab is open."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._forget)

    def _forget(self, task: asyncio.Task[object]) -> None:
        self._tasks.remove(task)
        with suppress(GaveUp, asyncio.CancelledError):
            task.result()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._socket:
            self._socket.close()
        self._connections.close()
