"""Runs searches in child processes of low priority, so that none delays an event loop."""

import asyncio
import logging
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar, TypeVarTuple, cast

from cellrace_solver import pool_child
from cellrace_solver.pool_child import LENGTH

RESTART_PAUSE = 0.5

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

logger = logging.getLogger(__name__)


class PoolBusy(Exception):
    """The backlog is full. The call was not queued."""


class PoolBroken(Exception):
    """The process that had the call died, or the pool was closed. The call may be made again."""


@dataclass(frozen=True, eq=False)
class _Call:
    request: bytes
    answer: asyncio.Future[bytes]


class SolverPool:
    """`processes` calls run at once, and up to `backlog` more wait their turn."""

    def __init__(self, processes: int = 1, backlog: int = 64) -> None:
        if processes < 1 or backlog < 0:
            raise ValueError(
                f"a pool needs 1 or more processes and a backlog of 0 or more, "
                f"not {processes} and {backlog}"
            )
        self._processes = processes
        self._capacity = processes + backlog
        self._unanswered: set[_Call] = set()
        self._waiting: list[_Call] = []
        self._arrival = asyncio.Event()
        self._keepers: list[asyncio.Task[None]] = []
        self._closed = False

    def start(self) -> None:
        """Start the processes, which warm up in the background. It needs a running loop."""
        if not self._keepers and not self._closed:
            self._keepers = [asyncio.create_task(self._keep()) for _ in range(self._processes)]

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Call a top-level function in a child, and return or raise what it does."""
        if self._closed:
            raise PoolBroken("the solver pool is closed")
        if len(self._unanswered) >= self._capacity:
            raise PoolBusy(f"the solver already has {self._capacity} searches to do")
        self.start()
        call = _Call(pickle.dumps((function, arguments)), asyncio.Future())
        self._unanswered.add(call)
        self._waiting.append(call)
        self._arrival.set()
        try:
            result, error = pickle.loads(await call.answer)
        finally:
            self._unanswered.discard(call)
            with suppress(ValueError):
                self._waiting.remove(call)
        if error is not None:
            raise error
        return cast(Result, result)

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
                    _fail(self._waiting.pop(0), f"no solver process could take the call: {error}")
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
                    call = self._waiting.pop(0)
                    await loop.sock_sendall(child, LENGTH.pack(len(call.request)) + call.request)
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
