"""`cellrace status`: the store and the processes that work on it."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
from cyclopts import Parameter

from cellrace.location import LOCATION, Location
from cellrace_store.overview import Overview, PartitionState, overview

LAG_SECONDS = 1.0


def status(
    *, json: Annotated[bool, Parameter(negative="")] = False, location: Location = LOCATION
) -> int:
    """Show the processes, partitions, lag, durability, and whether the next deals are ready.

    Parameters
    ----------
    json
        Print it as one JSON object.
    """
    found = location.use(overview)
    problems = list(_problems(found))
    if json:
        print(msgspec.json.encode(msgspec.to_builtins(found) | {"problems": problems}).decode())
        return 0
    days = (f"{day} {'ready' if ready else 'missing'}" for day, ready in found.days.items())
    kind = "cluster" if found.cluster else "one server"
    facts = {
        "Redis": [kind, "durable" if found.durable else "NOT durable"],
        "Gateways": found.gateways,
        "Workers": found.workers,
        "Daily services": found.daily_services,
        "Daily deals": days,
        "Drawn deals": (f"{variant} {size}" for variant, size in found.pools.items()),
    }
    for name, values in facts.items():
        print(f"{name:<16}{', '.join(values) or 'none'}")
    print("", *_table(found.partitions), "", sep="\n")
    print("\n".join(f"Problem: {problem}" for problem in problems) or "No problems")
    return 0


def _problems(found: Overview) -> Iterator[str]:
    for risk in found.risks:
        yield f"Redis can lose an acknowledged move: {risk}"
    services = {
        "gateway": found.gateways,
        "game worker": found.workers,
        "daily service": found.daily_services,
    }
    yield from (f"no {name} is running" for name, running in services.items() if not running)
    for each in found.partitions:
        if each.owner is None and found.workers:
            yield f"partition {each.partition} has no owner"
        if each.lag > LAG_SECONDS:
            yield f"partition {each.partition} is {each.lag:.1f} s behind"
        if each.unreadable:
            yield f"partition {each.partition} has set unreadable data aside: see the logs"
    yield from (f"{day} has no deal yet" for day, ready in found.days.items() if not ready)
    yield from (f"{name} has no deals to draw" for name, size in found.pools.items() if not size)


def _table(partitions: list[PartitionState]) -> Iterator[str]:
    rows = [PartitionState.__struct_fields__, *map(msgspec.structs.astuple, partitions)]
    cells = [["-" if value is None else str(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
