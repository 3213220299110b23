"""Runs a gateway under uvicorn, on a socket that is already listening."""

import asyncio
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import uvicorn

from cellrace_gateway.app import make_app
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.transport.http_bounds import BoundedHttp
from cellrace_gateway.transport.wire import Wire
from cellrace_protocol.limits import FRAME_BYTES
from cellrace_store.store import Store

BACKLOG = 4096
# The kernel would otherwise hold megabytes for a slow reader before our own limit saw any.
SEND_BUFFER_BYTES = 64 * 1024


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The caller stops the server by cancelling it."""
        yield


async def serve(
    store: Store, listener: socket.socket, rate_limits: bool = True, proxies: Sequence[str] = ()
) -> None:
    """Serve until cancelled. `X-Forwarded-For` is believed only from the `proxies`."""
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
    gateway = Gateway(store, rate_limits)
    config = uvicorn.Config(
        make_app(gateway),
        http=BoundedHttp,
        ws=Wire,
        ws_max_size=FRAME_BYTES,
        ws_per_message_deflate=False,
        lifespan="off",
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=bool(proxies),
        forwarded_allow_ips=list(proxies),
        backlog=BACKLOG,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    tasks = [asyncio.create_task(gateway.run()), asyncio.create_task(server.serve([listener]))]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        server.should_exit = True
        await asyncio.wait(tasks[1:])
        tasks[0].cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
