"""A TCP proxy between the services and the harness's Redis, which can misbehave on request."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import hiredis

HOST = "127.0.0.1"
CHUNK = 1 << 20
LAST_REPLY = b"the-held-requests-are-answered"


@dataclass(frozen=True)
class Commit:
    """A call of commit.lua on its way to Redis. `appends` counts the rooms with new moves."""

    partition: bytes
    epoch: int
    appends: int
    tunnel: "Tunnel"


class Direction:
    """Data waits while `flowing` is clear, and is thrown away once `is_lost`."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.flowing = asyncio.Event()
        self.flowing.set()
        self.is_lost = False
        self.after_held = b""
        self._reader = reader
        self._writer = writer

    async def carry(self, inspect: Callable[[bytes], bytes]) -> None:
        with suppress(OSError):
            while data := await self._reader.read(CHUNK):
                data = inspect(data)
                await self.flowing.wait()
                if data and not self.is_lost and not self._writer.is_closing():
                    self._writer.write(data + self.after_held)
                    self.after_held = b""
        await self.flowing.wait()

    def half_close(self) -> None:
        self.is_lost = True
        if not self._writer.is_closing():
            with suppress(OSError):
                self._writer.write_eof()

    def close(self) -> None:
        self._writer.close()

    def reset(self) -> None:
        self._writer.transport.abort()


class Tunnel:
    """One connection of a service: `up` goes to Redis, and `down` comes back."""

    def __init__(self, proxy: "Proxy", service: str, up: Direction, down: Direction) -> None:
        self.service = service
        self.up = up
        self.down = down
        self._proxy = proxy
        self._reply: asyncio.Future[bytes] | None = None
        self._replies = b""
        self._events: hiredis.Reader | None = None

    async def run(self) -> None:
        async def carry_up() -> None:
            await self.up.carry(self._inspect_request)
            if self._reply is not None:
                await asyncio.wait([self._reply])
            self.up.close()

        async def carry_down() -> None:
            await self.down.carry(self._inspect_reply)
            self._inspect_reply(b"")
            self.down.close()

        try:
            await asyncio.gather(carry_up(), carry_down())
        finally:
            self.cut()

    def cut(self) -> None:
        for direction in (self.up, self.down):
            direction.reset()
            direction.flowing.set()

    async def deliver_unanswered(self) -> bytes:
        """Let the held requests reach Redis, and return replies that the service never gets."""
        self._reply = asyncio.get_running_loop().create_future()
        self.down.is_lost = True
        self.up.after_held = b"ECHO " + LAST_REPLY + b"\r\n"
        self.up.flowing.set()
        return await self._reply

    def _inspect_request(self, data: bytes) -> bytes:
        if self._events is None and b"SSUBSCRIBE" in data[:32]:
            self._events = hiredis.Reader()
        for commit in _commits_in(data, self) if self._proxy.traps else ():
            for wanted, caught in self._proxy.traps:
                if not caught.done() and wanted(commit):
                    self.up.flowing.clear()
                    caught.set_result(commit)
        return data

    def _inspect_reply(self, data: bytes) -> bytes:
        if self._reply is not None and not self._reply.done():
            self._replies += data
            if not data or LAST_REPLY in self._replies:
                self._reply.set_result(self._replies)
        if self._events is None:
            return data
        self._events.feed(data)
        swallow, kept = self._proxy.swallowers.get(self.service), []
        while (reply := self._events.gets()) is not False:
            if swallow and isinstance(reply, list) and reply[0] == b"smessage":
                swallow(reply[2])
            else:
                kept.append(_encoded(reply))
        return b"".join(kept)


class Proxy:
    """Each service has a port of its own, so that a fault can single it out."""

    def __init__(self, redis_port: int) -> None:
        self.traps: list[tuple[Callable[[Commit], bool], asyncio.Future[Commit]]] = []
        # A service named here loses each published message, which goes to its function instead.
        self.swallowers: dict[str, Callable[[bytes], None]] = {}
        self.redis_port = redis_port
        self._servers: dict[str, asyncio.Server] = {}
        self._tunnels: dict[Tunnel, asyncio.Task[Any]] = {}
        self._stalled: set[str] = set()

    async def url_for(self, service: str) -> str:
        if service not in self._servers:
            accept = partial(self._accept, service)
            self._servers[service] = await asyncio.start_server(accept, HOST, 0, limit=CHUNK)
        return f"redis://{HOST}:{self._servers[service].sockets[0].getsockname()[1]}"

    def tunnels(self, service: str) -> list[Tunnel]:
        return [tunnel for tunnel in self._tunnels if tunnel.service == service]

    async def stall(self, service: str, seconds: float) -> None:
        """Hold all that a service sends or is sent. It arrives late, even if it was given up."""
        self._stalled.add(service)
        for tunnel in self.tunnels(service):
            tunnel.up.flowing.clear()
            tunnel.down.flowing.clear()
        await asyncio.sleep(seconds)
        self._stalled.discard(service)
        for tunnel in self.tunnels(service):
            tunnel.up.flowing.set()
            tunnel.down.flowing.set()

    def catch(self, wanted: Callable[[Commit], bool]) -> asyncio.Future[Commit]:
        """Hold the next commit that is `wanted`, and all that follows it in its tunnel."""
        caught: asyncio.Future[Commit] = asyncio.get_running_loop().create_future()
        self.traps.append((wanted, caught))
        caught.add_done_callback(lambda _: self.traps.remove((wanted, caught)))
        return caught

    async def close(self) -> None:
        for server in self._servers.values():
            server.close()
        for tunnel in self._tunnels:
            tunnel.cut()
        await asyncio.gather(*self._tunnels.values(), return_exceptions=True)

    async def _accept(
        self, service: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        try:
            replies, requests = await asyncio.open_connection(HOST, self.redis_port, limit=CHUNK)
        except OSError:
            writer.transport.abort()
            return
        tunnel = Tunnel(self, service, Direction(reader, requests), Direction(replies, writer))
        if service in self._stalled:
            tunnel.up.flowing.clear()
        task = self._tunnels[tunnel] = asyncio.create_task(tunnel.run())
        task.add_done_callback(lambda _: self._tunnels.pop(tunnel))


def _commits_in(data: bytes, tunnel: Tunnel) -> Iterator[Commit]:
    """Those of a chunk that holds whole calls, as all but the largest do."""
    reader, calls = hiredis.Reader(), []
    reader.feed(data if data.startswith(b"*") and b"}:effects" in data else b"")
    with suppress(hiredis.ProtocolError):
        while call := reader.gets():
            calls.append(call)
    for call in calls if not reader.has_data() else ():
        if call[0] == b"EVALSHA" and int(call[2]) >= 8 and call[10].endswith(b"}:none"):
            arguments = call[3 + int(call[2]) :]
            yield Commit(call[3], int(arguments[0]), int(arguments[7]), tunnel)


def _encoded(reply: object) -> bytes:
    if isinstance(reply, list):
        return b"*%d\r\n" % len(reply) + b"".join(map(_encoded, reply))
    if isinstance(reply, bytes):
        return b"$%d\r\n%b\r\n" % (len(reply), reply)
    return b":%d\r\n" % reply if isinstance(reply, int) else f"-{reply}\r\n".encode()
