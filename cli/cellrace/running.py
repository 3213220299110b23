"""What every long-running command needs: a store, a socket, and a clean stop."""

import asyncio
import errno
import os
import resource
import signal
import socket
import time
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

import uvloop

from cellrace.errors import StoreAway, UsageError
from cellrace.settings import Common, Front, required_archive
from cellrace_store.errors import StoreUnavailable, StoreUnusable
from cellrace_store.redis.address import without_secrets
from cellrace_store.redis.rights import check_denial
from cellrace_store.store import Store

CONNECT_SECONDS = 2.0
LOADING_SECONDS = 600.0
OPEN_FILES = 1 << 20


def run_until_stopped(work: Coroutine[Any, Any, None], parent: int | None = None) -> int:
    """Run `work`, and cancel it on Ctrl-C, on SIGTERM, or when the parent has died."""

    async def run() -> None:
        task = asyncio.create_task(work)

        def stop() -> None:
            if not task.cancelling():
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop)
        while not (await asyncio.wait([task], timeout=0.5))[0]:
            if parent is not None and os.getppid() != parent:
                stop()
        if not task.cancelled():
            task.result()

    try:
        uvloop.run(run())
    except* StoreUnusable as errors:
        cause = errors.exceptions[0]
    else:
        return 0
    raise UsageError(str(cause))


async def open_store(url: str, common: Common) -> Store:
    """Connect, with a short wait for a Redis that is starting and a long one while it loads."""
    began = time.monotonic()
    while True:
        try:
            return await Store.open(
                url,
                required_archive(common.archive),
                common.clock,
                common.lifetimes,
                common.replicas,
            )
        except StoreUnavailable as error:
            check_denial(error)
            patience = LOADING_SECONDS if "loading" in str(error).lower() else CONNECT_SECONDS
            if time.monotonic() - began > patience:
                raise StoreAway(f"cannot reach Redis at {without_secrets(url)}: {error}") from None
        await asyncio.sleep(0.1)


def listen(host: str, port: int, count: int = 1, flag: str = "--port") -> list[socket.socket]:
    """`count` sockets on one port, among which the kernel shares the connections out."""
    try:
        family = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM)[0][0]
        bind = partial(
            socket.create_server,
            family=family,
            backlog=socket.SOMAXCONN,
            dualstack_ipv6=family == socket.AF_INET6 and socket.has_dualstack_ipv6(),
        )
        # A plain bind comes first, since a shared one would not notice another cellrace.
        only = bind((host, port))
        if count == 1:
            return [only]
        with only:
            address = (host, only.getsockname()[1])
        return [bind(address, reuse_port=True) for _ in range(count)]
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise UsageError(
                f"port {port} on {host} is in use: choose another with {flag}"
            ) from None
        raise UsageError(f"cannot listen on {host}:{port}: {error}") from None


def listen_for_metrics(front: Front) -> socket.socket | None:
    address = front.metrics_address()
    return listen(*address, flag="--metrics")[0] if address else None


def reachable(host: str) -> str:
    """Where this machine finds a server that listens on `host`."""
    return {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "127.0.0.1"}.get(host, host)


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = reachable(host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def allow_many_sockets() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
