"""Runs a gateway on a socket that is already listening."""

import asyncio
import socket
import sys
from collections.abc import Sequence

from cellrace_gateway.access.links import listening_url
from cellrace_gateway.app import make_app, make_metrics_app
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.monitor import keep_monitoring
from cellrace_gateway.site import DEFAULT_SITE, Site
from cellrace_gateway.tracked.trackers import Trackers
from cellrace_gateway.transport.listening import serve_app
from cellrace_store.store import Store

# A thread that computes holds the loop up for this long at each read or write of a socket.
SWITCH_SECONDS = 0.000_05


async def serve(
    store: Store,
    listener: socket.socket,
    rate_limits: bool = True,
    proxies: Sequence[str] = (),
    site: Site = DEFAULT_SITE,
    heats: Sequence[int] = (),
    metrics: socket.socket | None = None,
    chats: Sequence[str] = (),
) -> None:
    """Serve until cancelled.

    `X-Forwarded-For` is believed only from the `proxies`. `heats` are minutes of the UTC day.
    /metrics is served on the socket `metrics` alone. `chats` are the addresses to announce at.
    """
    sys.setswitchinterval(SWITCH_SECONDS)
    gateway = Gateway(store, rate_limits, site, heats)
    trackers = Trackers(gateway)
    # They stop in this order, so that the last requests still find the gateway working.
    jobs = [
        serve_app(make_app(gateway, trackers), [listener], proxies, user_header=site.user_header),
        trackers.run(),
        gateway.run(),
        keep_monitoring(store),
    ]
    if chats:
        from cellrace_gateway.announcing.announcer import Announcer

        jobs.append(Announcer(gateway, chats, site.public_url or listening_url(listener)).run())
    if metrics:
        jobs.append(serve_app(make_metrics_app(gateway), [metrics], websockets=False))
    tasks = list(map(asyncio.create_task, jobs))
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        for task in tasks:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
