"""A TCP relay on loopback that stands for a bad network between a page and the test's server."""

import asyncio
import contextlib
from urllib.parse import urlsplit


class Network:
    def __init__(self, server_url):
        self.round_trip = 0.0
        self._server = urlsplit(server_url)
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._down = False
        self._relays = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._relays, return_exceptions=True)
        await self._listener.wait_closed()

    def stall(self):
        """Hold all data back and close nothing, as a dead link does."""
        self._flowing.clear()

    def cut(self):
        """Close every connection, losing what was on its way, and each new one."""
        self._down = True
        for relay in self._relays:
            relay.cancel()

    def lead_to(self, server_url):
        """Put another server at the same address, as an upgrade does."""
        self.cut()
        self._server = urlsplit(server_url)
        self.mend()

    def mend(self):
        self._down = False
        self._flowing.set()

    def _accept(self, reader, writer):
        if self._down:
            writer.close()
            return
        relay = asyncio.create_task(self._relay(reader, writer))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)
        relay.add_done_callback(lambda _: writer.close())

    async def _relay(self, from_page, to_page):
        address = self._server.hostname, self._server.port
        from_server, to_server = await asyncio.open_connection(*address)
        with contextlib.closing(to_server), contextlib.suppress(ExceptionGroup):
            async with asyncio.TaskGroup() as tasks:
                for reader, writer in (from_page, to_server), (from_server, to_page):
                    queue = asyncio.Queue(1024)
                    tasks.create_task(self._take(reader, queue))
                    tasks.create_task(self._deliver(queue, writer))

    async def _take(self, reader, queue):
        clock = asyncio.get_running_loop().time
        while data := await reader.read(65536):
            await queue.put((clock() + self.round_trip / 2, data))
        await queue.put((0, b""))

    async def _deliver(self, queue, writer):
        clock = asyncio.get_running_loop().time
        while True:
            due, data = await queue.get()
            await asyncio.sleep(due - clock())
            await self._flowing.wait()
            if not data:
                raise EOFError
            writer.write(data)
            await writer.drain()
