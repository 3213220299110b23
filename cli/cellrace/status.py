"""`cellrace status`: the store and the processes that work on it."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Annotated

import msgspec
from cyclopts import Parameter
from rich.console import Console

from cellrace.errors import StoreAway, UsageError
from cellrace.location import LOCATION, Location
from cellrace_store.data.load import Load
from cellrace_store.data.processes import REPORT_SECONDS
from cellrace_store.errors import StoreUnavailable
from cellrace_store.history.progress import HistoryProgress
from cellrace_store.overview import Overview, PartitionState, overview, problems
from cellrace_store.store import Store

DURABILITY = {True: "durable", False: "NOT durable", None: "durability unknown"}


def status(
    *,
    json: Annotated[bool, Parameter(negative="")] = False,
    check: Annotated[bool, Parameter(negative="")] = False,
    watch: Annotated[bool, Parameter(negative="")] = False,
    location: Location = LOCATION,
) -> int:
    """Show the processes and their load, partitions, durability, history, and what is wrong.

    Parameters
    ----------
    json
        Print it as one JSON object.
    check
        Exit 1 if there is any problem, or if Redis does not answer.
    watch
        Show it again every two seconds, until Ctrl-C. With --json, each time is one line.
    """
    if watch and check:
        raise UsageError("--check looks once, so it cannot go with --watch")
    if watch:
        # Looking would start that Redis, and it would then be in the way of `cellrace serve`.
        if (private := location.private) and not private.is_running:
            raise UsageError(f"no server is running on {private.folder}")
        location.use(lambda store: _watch(store, location, json), as_it_is=True)
    full = location.disk_fault()
    try:
        found = location.use(overview, as_it_is=True)
    except UsageError as error:
        if not (check and (full or isinstance(error, StoreAway))):
            raise UsageError(full or str(error)) from None
        print(_text(None, [full or str(error)], json))
        return 1
    wrong = _problems(found, full)
    print(_text(found, wrong, json))
    return 1 if check and wrong else 0


async def _watch(store: Store, location: Location, as_json: bool) -> None:
    console = Console()
    while True:
        try:
            await store.refresh()
            found = await overview(store, counts=False)
        except StoreUnavailable as error:
            text = _text(None, [location.disk_fault() or f"Redis failed: {error}"], as_json)
        else:
            text = _text(found, _problems(found, location.disk_fault()), as_json)
        if not as_json:
            # This does nothing unless the output is a terminal.
            console.clear()
        print(text, flush=True)
        await asyncio.sleep(REPORT_SECONDS)


def _problems(found: Overview, disk_fault: str) -> list[str]:
    return [*filter(None, [disk_fault]), *(text for _, text in problems(found))]


def _text(found: Overview | None, wrong: list[str], as_json: bool) -> str:
    if as_json:
        facts = msgspec.to_builtins(found) if found else {}
        return msgspec.json.encode(facts | {"problems": wrong}).decode()
    verdict = [f"Problem: {problem}" for problem in wrong] or ["No problems"]
    return "\n".join([*(_lines(found) if found else ()), *verdict])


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
        **({"Now": _traffic(found.load)} if found.gateways else {}),
        "Daily deals": days,
        "Drawn deals": (f"{variant} {size}" for variant, size in found.pools.items()),
        "Archive": _history(found.history),
        "Last backup": (f"{moment:%Y-%m-%d %H:%M:%S} UTC" for moment in backups),
    }
    yield from (f"{name:<16}{', '.join(values) or 'none'}" for name, values in facts.items())
    if found.load.processes:
        yield from ("", *_table(_process_rows(found.load)))
    partitions = map(msgspec.structs.astuple, found.partitions)
    yield from ("", *_table([PartitionState.__struct_fields__, *partitions]), "")
    yield from (f"Note: {note}" for note in found.notes)


def _traffic(load: Load) -> Iterator[str]:
    yield f"connections: {load.connections:,}"
    yield f"moves a second: {load.moves_per_second:,.1f}"
    if load.median is not None and load.p99 is not None:
        yield f"a move takes {1000 * load.median:,.1f} ms (p99 {1000 * load.p99:,.1f} ms)"


def _process_rows(load: Load) -> list[Sequence[object]]:
    rows: list[Sequence[object]] = [("service", "process", "cpu", "memory", "longest pause")]
    for each in load.processes:
        memory, pause = each.resident_bytes / 2**20, 1000 * each.longest_lag
        figures = (f"{each.cores:.0%}", f"{memory:,.0f} MiB", f"{pause:,.0f} ms")
        rows.append((each.service, each.process, *figures))
    return rows


def _history(history: HistoryProgress) -> Iterator[str]:
    yield history.archive
    if history.games is not None:
        yield f"games stored: {history.games:,}"
    yield f"logs and rated races on their way: {history.waiting:,}"
    if history.moving_old and not history.old_total:
        yield "the daily service has yet to look for old history"
    elif history.moving_old:
        yield f"old history is moving: {history.old_done:,} of about {history.old_total:,} steps"


def _table(rows: list[Sequence[object]]) -> Iterator[str]:
    cells = [["-" if value is None else str(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
