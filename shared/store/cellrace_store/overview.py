"""What a host wants to know of a store: who works on it, what waits, and what is wrong."""

import asyncio
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from cellrace_protocol.shapes import Variant
from cellrace_store import keys
from cellrace_store.data.load import Load, load_of
from cellrace_store.data.processes import ALL_REPLICAS
from cellrace_store.format import FORMAT
from cellrace_store.history.progress import HistoryProgress, progress
from cellrace_store.migrations import old_keys
from cellrace_store.migrations.upgrade import older_processes
from cellrace_store.redis import lua, marks
from cellrace_store.redis.durability import durability_of
from cellrace_store.store import Store

AHEAD_SECONDS = 5
LAG_SECONDS = 1.0
RESULTS_LAG_SECONDS = 30.0
SPARE_REPLICAS = (
    "--replicas leaves out {} of a primary's replicas. "
    "A failover to one that was not waited for can lose the last moves"
)
AHEAD = (
    "Redis's clock has been set back, so the store's time is {:,.0f} s ahead of it. "
    "It runs 0.1% slow until the two agree"
)
DROPPED_SOCKETS = (
    "a proxy drops WebSockets, so nobody behind it can play. "
    "It must pass on the headers Upgrade and Connection over HTTP/1.1, as deploy/nginx.conf does"
)

ProblemKind = Literal[
    "redis",
    "durability",
    "service",
    "upgrade",
    "partition",
    "results",
    "set_aside",
    "deals",
    "archive",
    "proxy",
]


class PartitionState(Struct):
    """`lag` is how many seconds the oldest of the `waiting` stream entries has waited.

    `results_lag` is the same for the `results`, which wait for the daily service.
    """

    partition: int
    owner: str | None
    epoch: int
    waiting: int
    lag: float
    effects: int
    results: int
    unreadable: int
    results_lag: float


class Overview(Struct):
    """`days` says whether each day's deal is proved; it never names a deal.

    `durable` is None where Redis does not tell. `waiting` are the processes that do not work until
    the `older` ones have stopped. `backed_up_at` is in ms. `notes` are what is worth knowing, and
    no problem. Unless Redis `takes_writes`, no process can report, so none is known to be missing.
    """

    cluster: bool
    durable: bool | None
    risks: list[str]
    gateways: list[str]
    workers: list[str]
    daily_services: list[str]
    partitions: list[PartitionState]
    days: dict[str, bool]
    pools: dict[Variant, int]
    format: int
    waiting: list[str]
    older: list[str]
    refusals: list[str]
    backed_up_at: int | None
    history: HistoryProgress
    notes: list[str]
    replicas: int
    versions: dict[str, str]
    takes_writes: bool
    drops_sockets: bool
    load: Load


async def overview(store: Store, counts: bool = True) -> Overview:
    """With `counts` it has the archive's games, which takes a scan of them."""
    connection = store.connection
    reports = await store.processes.live()
    working = [report for report in reports if not report.is_waiting]
    flags = {
        each.process: None if each.replicas == ALL_REPLICAS else each.replicas for each in working
    }
    durability = await durability_of(connection, flags.values())
    durability.risks += [
        f"{each.service} {each.process} has --replicas {each.replicas}, not {durability.awaited}"
        for each in working
        if ALL_REPLICAS < each.replicas < durability.awaited
    ]
    await marks.read(connection)
    ahead = connection.time.ahead / 1000
    coming = await store.deals.coming(store.clock.now())
    stamp, backed_up_at = await connection.many(
        [("HGET", keys.META, "format"), ("GET", keys.LAST_BACKUP)]
    )
    found_format = int(stamp or FORMAT)
    can_lose = bool(durability.risks or durability.spare)
    is_unknown = bool(durability.unknown and not can_lose)
    return Overview(
        cluster=connection.is_cluster,
        durable=None if is_unknown else not can_lose,
        risks=durability.risks,
        gateways=[report.process for report in working if report.service == "gateway"],
        workers=[*await store.roster.workers()],
        daily_services=[report.process for report in working if report.service == "daily"],
        partitions=await asyncio.gather(
            *(_partition(store, n, found_format) for n in range(store.partitions))
        ),
        days={day: deal is not None for day, deal in coming.items()},
        pools=await store.deals.pool_sizes(),
        format=found_format,
        waiting=[f"{each.service} {each.process}" for each in reports if each.is_waiting],
        older=await older_processes(store) if found_format < FORMAT else [],
        refusals=durability.refusals,
        backed_up_at=int(backed_up_at) if backed_up_at else None,
        history=await progress(store, counts),
        notes=[
            *[durability.doubt] * is_unknown,
            *[SPARE_REPLICAS.format(durability.spare)] * (durability.spare > 0),
            *[AHEAD.format(ahead)] * (ahead > AHEAD_SECONDS),
        ],
        replicas=durability.awaited,
        versions={report.process: report.version for report in reports},
        takes_writes=durability.takes_writes,
        drops_sockets=bool(await connection.call("EXISTS", keys.DROPPED_SOCKETS)),
        load=load_of(working),
    )


def problems(found: Overview) -> Iterator[tuple[ProblemKind, str]]:
    for refusal in found.refusals:
        yield "redis", f"Redis {refusal}"
    for risk in found.risks:
        yield "durability", f"Redis can lose an acknowledged move: {risk}"
    if not found.takes_writes:
        # All that follows would only be its effects.
        return
    if found.waiting and found.older:
        yield "upgrade", f"the upgrade waits for these to stop: {', '.join(found.older)}"
    services = {
        "gateway": found.gateways,
        "game worker": found.workers,
        "daily service": found.daily_services,
    }
    yield from (("service", f"no {name} is running") for name in services if not services[name])
    if found.drops_sockets:
        yield "proxy", DROPPED_SOCKETS
    for each in found.partitions:
        name = f"partition {each.partition}"
        if each.owner is None and found.workers:
            yield "partition", f"{name} has no owner"
        if each.lag > LAG_SECONDS:
            yield "partition", f"{name} is {each.lag:.1f} s behind"
        if each.results_lag > RESULTS_LAG_SECONDS:
            yield "results", f"{name} has a result that has waited {each.results_lag:.0f} s"
        if each.unreadable:
            key = keys.PartitionKeys(each.partition).unreadable
            yield "set_aside", f"{name} has set unreadable data aside: see the logs, then DEL {key}"
    if found.history.problem and found.format == FORMAT:
        yield "archive", f"history is unavailable, and waits in Redis: {found.history.problem}"
    for day in (day for day, is_ready in found.days.items() if not is_ready):
        yield "deals", f"{day} has no deal yet"
    for variant in (variant for variant, size in found.pools.items() if not size):
        yield "deals", f"{variant} has no deals to draw"


async def _partition(store: Store, number: int, found_format: int) -> PartitionState:
    own = keys.PartitionKeys(number)
    lease = old_keys.lease(number, found_format) if found_format < FORMAT else own.lease
    touched = [lease, own.state, own.commands, own.effects, own.results, own.unreadable]
    found = await lua.partition_state(store.connection, touched, now=store.connection.time.now())
    lag, results_lag = found.lag_ms / 1000, found.results_lag_ms / 1000
    return PartitionState(number, *found[:3], lag, *found[4:7], results_lag)
