"""What a host wants to know of a store: who works on it, what waits, and what is ready."""

from msgspec import Struct

from cellrace_protocol.shapes import Variant
from cellrace_store.keys import PartitionKeys
from cellrace_store.redis import durability
from cellrace_store.store import Store


class PartitionState(Struct):
    """`lag` is how many seconds the oldest of the `waiting` stream entries has waited."""

    partition: int
    owner: str | None
    epoch: int
    waiting: int
    lag: float
    effects: int
    results: int
    unreadable: int


class Overview(Struct):
    """`days` says whether each day's deal is proved; it never names a deal."""

    cluster: bool
    durable: bool
    risks: list[str]
    gateways: list[str]
    workers: list[str]
    daily_services: list[str]
    partitions: list[PartitionState]
    days: dict[str, bool]
    pools: dict[Variant, int]


async def overview(store: Store) -> Overview:
    risks, reports = await durability.risks(store.connection), await store.processes.live()
    coming = await store.deals.coming(store.clock.now())
    return Overview(
        cluster=store.connection.is_cluster,
        durable=not risks,
        risks=risks,
        gateways=[report.process for report in reports if report.service == "gateway"],
        workers=await store.roster.workers(),
        daily_services=[report.process for report in reports if report.service == "daily"],
        partitions=[await _partition(store, number) for number in range(store.partitions)],
        days={day: deal is not None for day, deal in coming.items()},
        pools=await store.deals.pool_sizes(),
    )


async def _partition(store: Store, number: int) -> PartitionState:
    own = PartitionKeys(number)
    owner, epoch, waiting, lag, *backlogs = await store.connection.run(
        "partition_state",
        [own.lease, own.state, own.commands, own.effects, own.results, own.unreadable],
    )
    return PartitionState(
        number, owner.decode() if owner else None, epoch, waiting, lag / 1000, *backlogs
    )
