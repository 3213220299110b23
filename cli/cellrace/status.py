"""`cellrace status`: the store and the processes that work on it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated

import msgspec
from cyclopts import Parameter

from cellrace.errors import StoreAway, UsageError
from cellrace.location import LOCATION, Location
from cellrace_store.history.progress import HistoryProgress
from cellrace_store.overview import Overview, PartitionState, overview, problems

DURABILITY = {True: "durable", False: "NOT durable", None: "durability unknown"}


def status(
    *,
    json: Annotated[bool, Parameter(negative="")] = False,
    check: Annotated[bool, Parameter(negative="")] = False,
    location: Location = LOCATION,
) -> int:
    """Show the processes, partitions, lag, durability, history, and what is wrong.

    Parameters
    ----------
    json
        Print it as one JSON object.
    check
        Exit 1 if there is any problem, or if Redis does not answer.
    """
    full = location.disk_fault()
    try:
        found = location.use(overview, as_it_is=True)
    except UsageError as error:
        if not (check and (full or isinstance(error, StoreAway))):
            raise UsageError(full or str(error)) from None
        facts, wrong = {}, [full or str(error)]
    else:
        facts, wrong = msgspec.to_builtins(found), [text for _, text in problems(found)]
        wrong = [full, *wrong] if full else wrong
    if json:
        print(msgspec.json.encode(facts | {"problems": wrong}).decode())
    else:
        if facts:
            print(*_lines(found), sep="\n")
        print("\n".join(f"Problem: {problem}" for problem in wrong) or "No problems")
    return 1 if check and wrong else 0


def _lines(found: Overview) -> Iterator[str]:
    def running(processes: list[str]) -> list[str]:
        if not found.takes_writes:
            return ["unknown while Redis takes no writes"]
        return [f"{each} ({found.versions.get(each, 'starting')})" for each in processes]

    days = (f"{day} {'ready' if ready else 'missing'}" for day, ready in found.days.items())
    waiting = [f"{each} ({found.versions[each.partition(' ')[2]]})" for each in found.waiting]
    kind = "cluster" if found.cluster else "one server"
    backups = [datetime.fromtimestamp(found.backed_up_at / 1000, UTC)] if found.backed_up_at else []
    facts = {
        "Redis": [kind, DURABILITY[found.durable], f"format {found.format}"],
        **(
            {"Replicas": [f"a write waits for {'up to ' * found.cluster}{found.replicas}"]}
            if found.replicas
            else {}
        ),
        "Gateways": running(found.gateways),
        "Workers": running(found.workers),
        "Daily services": running(found.daily_services),
        **({"Waiting": waiting} if found.waiting else {}),
        "Daily deals": days,
        "Drawn deals": (f"{variant} {size}" for variant, size in found.pools.items()),
        "Archive": _history(found.history),
        "Last backup": (f"{moment:%Y-%m-%d %H:%M:%S} UTC" for moment in backups),
    }
    yield from (f"{name:<16}{', '.join(values) or 'none'}" for name, values in facts.items())
    yield from ("", *_table(found.partitions), "")
    yield from (f"Note: {note}" for note in found.notes)


def _history(history: HistoryProgress) -> Iterator[str]:
    yield history.archive
    if history.games is not None:
        yield f"games stored: {history.games:,}"
    yield f"logs and rated races on their way: {history.waiting:,}"
    if history.moving_old and not history.old_total:
        yield "the daily service has yet to look for old history"
    elif history.moving_old:
        yield f"old history is moving: {history.old_done:,} of about {history.old_total:,} steps"


def _table(partitions: list[PartitionState]) -> Iterator[str]:
    rows = [PartitionState.__struct_fields__, *map(msgspec.structs.astuple, partitions)]
    cells = [["-" if value is None else str(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
