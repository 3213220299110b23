"""Runs searches in child processes of low priority, so that none delays an event loop."""

import asyncio
import logging
import os
import pickle
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, TypeVarTuple, cast

from cellrace_solver import pool_child
from cellrace_solver.pool_child import LENGTH

RESTART_PAUSE = 0.5
# Each process takes up to 300 MB, and the services need cores too.
MOST_PROCESSES = 4

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

logger = logging.getLogger(__name__)


class PoolBusy(Exception):
    """The backlog is full. The call was not queued."""


class PoolBroken(Exception):
    """The process that had the call died, or the pool was closed. The call may be made again."""


@dataclass(frozen=True, eq=False)
class _Call:
    # The function and its arguments, pickled.
    request: bytes
    answer: asyncio.Future[bytes]
    player: str = ""
    # By `time.monotonic`, for a function that takes its seconds as a last argument.
    due: float | None = None


def processes_for_cores() -> int:
    """A pool's size on this machine: half of its cores."""
    return max(1, min((os.cpu_count() or 1) // 2, MOST_PROCESSES))


class SolverPool:
    """`processes` calls run at once, and up to `backlog` more wait their turn.

    Players take turns, so one with many calls holds up nobody for more than one of them.
    """

    def __init__(self, processes: int = 1, backlog: int = 1024) -> None:
        if processes < 1 or backlog < 0:
            raise ValueError(
                f"a pool needs 1 or more processes and a backlog of 0 or more, "
                f"not {processes} and {backlog}"
            )
        self._processes = processes
        self._capacity = processes + backlog
        self._unanswered: set[_Call] = set()
        # Each waiting player's calls. The first player is the next to have a turn.
        self._waiting: dict[str, list[_Call]] = {}
        self._arrival = asyncio.Event()
        self._answered = asyncio.Event()
        self._keepers: list[asyncio.Task[None]] = []
        self._closed = False

    def unanswered(self) -> int:
        """How many calls are running or waiting."""
        return len(self._unanswered)

    def start(self) -> None:
        """Start the processes, which warm up in the background. It needs a running loop."""
        if not self._keepers and not self._closed:
            self._keepers = [asyncio.create_task(self._keep()) for _ in range(self._processes)]

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Call a top-level function in a child, and return or raise what it does."""
        call = _Call(pickle.dumps((function, arguments)), asyncio.Future())
        return cast(Result, await self._answer(call))

    async def run_within(
        self,
        seconds: float,
        player: str,
        function: Callable[[*Arguments, float], Result],
        *arguments: *Arguments,
    ) -> Result:
        """As `run`, in the player's turn, and with one more argument: the seconds it may take.

        Those are what is left of `seconds` when its turn comes, shared with the calls that wait.
        """
        due = time.monotonic() + seconds
        call = _Call(pickle.dumps((function, arguments)), asyncio.Future(), player, due)
        return cast(Result, await self._answer(call))

    async def until_idle(self) -> None:
        """Return once a process is free and no call waits. Work that yields to all else does so."""
        while len(self._unanswered) >= self._processes:
            self._answered.clear()
            await self._answered.wait()

    async def _answer(self, call: _Call) -> object:
        if self._closed:
            raise PoolBroken("the solver pool is closed")
        if len(self._unanswered) >= self._capacity:
            raise PoolBusy(f"the solver already has {self._capacity} searches to do")
        self.start()
        self._unanswered.add(call)
        self._waiting.setdefault(call.player, []).append(call)
        self._arrival.set()
        try:
            result, error = pickle.loads(await call.answer)
        finally:
            self._unanswered.discard(call)
            self._answered.set()
            if call in (calls := self._waiting.get(call.player, [])):
                calls.remove(call)
                if not calls:
                    del self._waiting[call.player]
        if error is not None:
            raise error
        return result

    def _next_call(self) -> _Call:
        player = next(iter(self._waiting))
        call, *later = self._waiting.pop(player)
        if later:
            self._waiting[player] = later
        return call

    def _request(self, call: _Call) -> bytes:
        seconds = []
        if call.due is not None:
            share = min(1, self._processes / max(1, len(self._unanswered)))
            seconds.append(max(0, call.due - time.monotonic()) * share)
        request = pickle.dumps((call.request, seconds))
        return LENGTH.pack(len(request)) + request

    async def close(self) -> None:
        """Kill the processes. Calls that have no answer yet raise `PoolBroken`."""
        self._closed = True
        for call in self._unanswered:
            _fail(call, "the solver pool was closed")
        keepers, self._keepers = self._keepers, []
        for keeper in keepers:
            keeper.cancel()
        await asyncio.gather(*keepers, return_exceptions=True)

    async def _keep(self) -> None:
        """Keep one child at work, and replace it when it dies."""
        while True:
            try:
                await self._run_child()
            except (OSError, EOFError) as error:
                cause = error if isinstance(error, OSError) else "it ended"
                logger.warning("Replacing a solver process: %s", cause)
                # Without this, callers would wait for ever on a child that cannot start.
                if self._waiting and isinstance(error, OSError):
                    _fail(self._next_call(), f"no solver process could take the call: {error}")
            await asyncio.sleep(RESTART_PAUSE)

    async def _run_child(self) -> None:
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                child = _spawn(theirs.fileno())
            try:
                ours.setblocking(False)
                await self._feed(ours)
            finally:
                child.kill()
                await asyncio.to_thread(child.wait)

    async def _feed(self, child: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        while True:
            # Reading starts before there is a call, so that the death of an idle child shows.
            answer = asyncio.create_task(_read_message(child))
            answer.add_done_callback(lambda _: self._arrival.set())
            call = None
            try:
                while not self._waiting and not answer.done():
                    self._arrival.clear()
                    await self._arrival.wait()
                if not answer.done():
                    call = self._next_call()
                    await loop.sock_sendall(child, self._request(call))
                message = await answer
                if call and not call.answer.done():
                    call.answer.set_result(message)
            except ConnectionError as error:
                raise EOFError from error
            finally:
                if call:
                    _fail(call, "the solver's process died during the search")
                answer.cancel()
                await asyncio.gather(answer, return_exceptions=True)


def _fail(call: _Call, cause: str) -> None:
    if not call.answer.done():
        call.answer.set_exception(PoolBroken(cause))


def _spawn(descriptor: int) -> subprocess.Popen[bytes]:
    # multiprocessing would import the parent's main module again, and leaks semaphores when killed.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", pool_child.__name__, str(descriptor)],
        stdin=subprocess.DEVNULL,
        pass_fds=[descriptor],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        # Out of the terminal's group, Ctrl-C cannot reach it even while Python is starting.
        process_group=0,
    )


async def _read_message(child: socket.socket) -> bytes:
    (length,) = LENGTH.unpack(await _read_exactly(child, LENGTH.size))
    return await _read_exactly(child, length)


async def _read_exactly(child: socket.socket, length: int) -> bytes:
    data = bytearray()
    while len(data) < length:
        chunk = await asyncio.get_running_loop().sock_recv(child, length - len(data))
        if not chunk:
            raise EOFError
        data += chunk
    return bytes(data)
