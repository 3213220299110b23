"""The routes for whoever runs the server: /healthz, /readyz and /metrics."""

import asyncio
import time
from contextlib import suppress

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from cellrace_gateway import metrics
from cellrace_gateway.api.calls import problem, refusal
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.errors import RequestError
from cellrace_store import keys
from cellrace_store.data.processes import ProcessReport, common_metrics
from cellrace_store.errors import StoreUnavailable
from cellrace_store.metrics import own_usage
from cellrace_store.redis.durability import any_disk_fault
from cellrace_store.redis.link import DISK_FAULT
from cellrace_store.schema.commands import Probe

PROBE_SECONDS = 1.5
DISK_SECONDS = 0.5
OTHERS_SECONDS = 1.0


async def healthz(request: Request) -> Response:
    return JSONResponse({"status": "alive"})


async def readyz(request: Request) -> Response:
    """Ready: a command goes through every partition, and a drawn or daily game can start."""
    gateway: Gateway = request.app.state.gateway

    async def is_ready(partition: int) -> bool:
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                await gateway.workers.ask(Probe(keys.new_room_id(partition), None))
        except (RequestError, StoreUnavailable, TimeoutError):
            return False
        return True

    async def silent_partitions() -> list[int]:
        answers = await asyncio.gather(*map(is_ready, range(gateway.store.partitions)))
        return [partition for partition, answer in enumerate(answers) if not answer]

    async def has_disk_fault() -> bool:
        try:
            async with asyncio.timeout(DISK_SECONDS):
                return bool(await any_disk_fault(gateway.store.connection))
        except TimeoutError:
            return False

    if silent := await gateway.recent.get("readyz", 0, silent_partitions):
        if await gateway.recent.get("disk", 0, has_disk_fault):
            return refusal(RequestError("unavailable", f"Redis {DISK_FAULT}", "disk_full"))
        return problem("unavailable", f"Redis or a game worker is away: no answer from {silent}")
    store = gateway.store
    try:
        is_stocked = await store.deals.is_stocked(store.clock.today())
    except StoreUnavailable:
        return problem("unavailable", "Redis is away")
    if not is_stocked:
        cause = "moves are carried, but the daily service has yet to prove the deals"
        return refusal(RequestError("unavailable", cause, "deals_unproved"))
    return JSONResponse({"status": "ready"})


async def all_metrics(request: Request) -> Response:
    gateway: Gateway = request.app.state.gateway
    reports: list[ProcessReport] = []
    with suppress(StoreUnavailable, TimeoutError):
        async with asyncio.timeout(OTHERS_SECONDS):
            reports += await gateway.recent.get("metrics", 0, gateway.store.processes.live)
            reports += await gateway.recent.get("redis usage", 0, gateway.store.processes.of_redis)
    text = generate_latest(metrics.REGISTRY) + common_metrics(own_usage())
    own = ProcessReport("gateway", gateway.id, time.time(), text)
    reports = [own, *(report for report in reports if report.process != gateway.id)]
    return Response(metrics.exposition(reports), media_type=CONTENT_TYPE_LATEST)
