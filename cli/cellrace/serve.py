"""`cellrace serve`: all the services, and a private Redis, as child processes."""

import asyncio
import os
import socket
import sys
from contextlib import AsyncExitStack, ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import httpx

from cellrace.children import Child
from cellrace.errors import UsageError
from cellrace.logs import start_logging
from cellrace.private_redis import PrivateRedis, default_folder
from cellrace.running import listen, listen_for_metrics, open_store, run_until_stopped, url_of
from cellrace.services import prepare
from cellrace.settings import (
    COMMON,
    FRONT,
    SOLVING,
    Common,
    Front,
    Solving,
    as_environment,
    check_range,
)
from cellrace.site_settings import SITE, SiteSettings
from cellrace_gateway.waiting import serve_waiting
from cellrace_solver.pool import processes_for_cores
from cellrace_store.errors import StoreUnavailable
from cellrace_store.store import Store

POLL_SECONDS = 0.1


def serve(
    *,
    front: Front = FRONT,
    site: SiteSettings = SITE,
    data: Path | None = None,
    redis: str | None = None,
    gateways: int = 1,
    workers: int = 1,
    solving: Solving = SOLVING,
    common: Common = COMMON,
) -> int:
    """Run all the services, and restart one that dies.

    Parameters
    ----------
    data
        The folder of the private Redis. By default, cellrace in your data folder.
    redis
        The URL of a Redis to use instead of a private one.
    gateways
        How many gateways share the port.
    workers
        How many game workers share the partitions.
    """
    for group in (front, solving, common):
        group.check()
    site.load(bool(front.proxy_list))
    check_range("gateways", gateways, 1, 256)
    check_range("workers", workers, 1, 256)
    start_logging("serve", common)
    private = PrivateRedis(data or default_folder()) if redis is None else None
    if private and common.replicas:
        raise UsageError("the private Redis has no replicas: --replicas needs --redis")
    if private:
        common = replace(common, replicas=0)
    if private and not common.archive:
        common = replace(common, archive=private.archive_url)
    solving = replace(solving, solvers=solving.solvers or max(1, processes_for_cores() // workers))
    settings = as_environment(front, site, solving, replace(common, parent=os.getpid()))

    async def run(listeners: list[socket.socket], metrics: socket.socket | None) -> None:
        async with AsyncExitStack() as stack:
            url = private.url if private else str(redis)
            kept = (
                [await stack.enter_async_context(private.running(may_delete=True))]
                if private
                else []
            )
            store = await open_store(url, common)
            stack.push_async_callback(store.close)
            await prepare(store, common, "serve", lambda: serve_waiting(*listeners))

            # The URL goes by the environment, where other users cannot read its password.
            environment = os.environ | settings | {"CELLRACE_REDIS": url}
            backs = [_service(name, environment) for name in ["daily"] + ["game"] * workers]
            stack.push_async_callback(_stop, backs)
            fronts = [_service("gateway", environment, each, metrics) for each in listeners]
            stack.push_async_callback(_stop, fronts)
            async with asyncio.TaskGroup() as tasks:
                for child in kept + backs + fronts:
                    tasks.create_task(child.keep())
                if private:
                    tasks.create_task(private.keep_rewriting())
                if metrics:
                    print(f"The metrics are at {url_of(metrics)}/metrics", flush=True)
                await _until_ready(store, url_of(listeners[0]), workers)
                print(f"cellrace is ready at {url_of(listeners[0])}", flush=True)

    with ExitStack() as sockets:
        # They stay open here, so connections wait in the backlog while a gateway restarts.
        listeners = [
            sockets.enter_context(each) for each in listen(front.host, front.port, gateways)
        ]
        if metrics := listen_for_metrics(front):
            sockets.enter_context(metrics)
        return run_until_stopped(run(listeners, metrics))


def _service(name: str, environment: dict[str, str], *sockets: socket.socket | None) -> Child:
    """A gateway is given the `sockets` for its players and for the metrics."""
    command = [sys.executable, "-P", "-m", "cellrace", name]
    descriptors = [each.fileno() for each in sockets if each]
    for flag, descriptor in zip(("--listener", "--metrics-listener"), descriptors, strict=False):
        command += (flag, str(descriptor))
    return Child(name, command, environment, descriptors)


async def _stop(children: list[Child]) -> None:
    await asyncio.gather(*(child.stop() for child in children))


async def _until_ready(store: Store, url: str, workers: int) -> None:
    """Wait until any game can be created and played."""
    async with httpx.AsyncClient(trust_env=False) as http:
        while True:
            with suppress(StoreUnavailable, httpx.HTTPError):
                if (
                    len(await store.roster.workers()) >= workers
                    and (await http.get(f"{url}/readyz")).is_success
                ):
                    return
            await asyncio.sleep(POLL_SECONDS)
