"""The commands that each run one service: gateway, game and daily."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import replace
from ipaddress import ip_address
from typing import Annotated

from cyclopts import Parameter

from cellrace.errors import UsageError
from cellrace.garbage import collect_garbage
from cellrace.logs import start_logging
from cellrace.running import (
    allow_many_sockets,
    listen,
    listen_for_metrics,
    open_store,
    run_until_stopped,
    url_of,
)
from cellrace.settings import COMMON, FRONT, SOLVING, Common, Front, Solving, minutes_of
from cellrace.site_settings import SITE, SiteSettings
from cellrace.upgrading import Job, until_upgraded
from cellrace_store.errors import StoreUnavailable
from cellrace_store.overview import SPARE_REPLICAS
from cellrace_store.redis.durability import Durability, durability_of
from cellrace_store.redis.rights import check_denial, check_rights
from cellrace_store.store import Store

logger = logging.getLogger(__name__)


def gateway(
    *,
    redis: str,
    front: Front = FRONT,
    site: SiteSettings = SITE,
    common: Common = COMMON,
    listener: Annotated[int | None, Parameter(show=False)] = None,
    metrics_listener: Annotated[int | None, Parameter(show=False)] = None,
) -> int:
    """Run a gateway, which serves the pages, HTTP and the WebSocket. Any number may run.

    Parameters
    ----------
    redis
        The URL of Redis, or of any node of a Redis Cluster.
    """
    from cellrace_gateway.metrics import open_connections
    from cellrace_gateway.server import serve
    from cellrace_gateway.waiting import serve_waiting

    front.check()
    own = site.load(bool(front.proxy_list))
    allow_many_sockets()
    bound = (
        listen(front.host, front.port)[0] if listener is None else socket.socket(fileno=listener)
    )
    own = replace(own, listens_everywhere=ip_address(bound.getsockname()[0]).is_unspecified)
    metrics = (
        listen_for_metrics(front)
        if metrics_listener is None
        else socket.socket(fileno=metrics_listener)
    )

    async def run(store: Store) -> None:
        if listener is None:
            logger.info("Serving %s", url_of(bound))
        if metrics and metrics_listener is None:
            logger.info("The metrics are at %s/metrics", url_of(metrics))
        heats, chats = minutes_of(common.heats), [*dict.fromkeys(map(str.strip, site.announce))]
        await serve(
            store, bound, front.rate_limits == "on", front.proxy_list, own, heats, metrics, chats
        )

    with bound, metrics or nullcontext():
        return _run("gateway", redis, common, run, lambda: serve_waiting(bound), open_connections)


def game(*, redis: str, solving: Solving = SOLVING, common: Common = COMMON) -> int:
    """Run a game worker, which decides and stores moves. Any number may run.

    Parameters
    ----------
    redis
        The URL of Redis, or of any node of a Redis Cluster.
    """
    from cellrace_game.worker import Worker
    from cellrace_solver.pool import processes_for_cores

    solving.check()
    solvers = solving.solvers or processes_for_cores()
    return _run(
        "game",
        redis,
        common,
        lambda store: Worker(store, solvers, round(1000 * common.countdown)).run(),
    )


def daily(*, redis: str, solving: Solving = SOLVING, common: Common = COMMON) -> int:
    """Run the daily service, which proves deals and ranks results. Any number may run.

    Parameters
    ----------
    redis
        The URL of Redis, or of any node of a Redis Cluster.
    """
    from cellrace_daily.service import DailyService

    solving.check()
    return _run(
        "daily", redis, common, lambda store: DailyService(store, solving.par_seconds).run()
    )


async def prepare(store: Store, common: Common, service: str, meanwhile: Job | None = None) -> None:
    """Upgrade or stamp the store, and warn of what would break the promise."""
    try:
        await check_rights(store.connection)
        await until_upgraded(store, service, meanwhile)
        await store.prepare(common.partitions)
        found = Durability()
        if not common.parent:
            found = await durability_of(store.connection)
    except StoreUnavailable as error:
        check_denial(error)
        raise UsageError(f"Redis refused to set the store up: {error}") from None
    if found.risks:
        logger.warning("Redis is not durable, so a move can be lost: %s", "; ".join(found.risks))
    elif found.unknown:
        logger.warning(found.doubt)
    if found.spare:
        logger.warning(SPARE_REPLICAS.format(found.spare))
    for refusal in found.refusals:
        logger.warning("Redis %s", refusal)
    if common.partitions and common.partitions < store.partitions:
        logger.warning("The store keeps its %d partitions: they only grow", store.partitions)


def _run(
    name: str,
    url: str,
    common: Common,
    service: Callable[[Store], Awaitable[None]],
    while_waiting: Job | None = None,
    connections: Callable[[], int] = lambda: 0,
) -> int:
    common.check()
    start_logging(name, common)

    async def run() -> None:
        store = await open_store(url, common)
        collecting = asyncio.create_task(collect_garbage(connections))
        try:
            await prepare(store, common, name, while_waiting)
            await service(store)
        finally:
            collecting.cancel()
            await store.close()

    return run_until_stopped(run(), common.parent)
