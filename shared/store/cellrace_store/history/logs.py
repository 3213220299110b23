"""Moves the ended logs that commits have marked."""

from collections.abc import Sequence
from functools import reduce
from itertools import islice

from cellrace_archive.rows import LogRow
from cellrace_store import keys
from cellrace_store.data.logs import record_of
from cellrace_store.history import steps
from cellrace_store.schema.event_log import decode_entries
from cellrace_store.schema.event_state import applied
from cellrace_store.schema.room_log import UnreadableLog, is_kept
from cellrace_store.store import Store

LOGS_A_MOVE = 500
BYTES_A_MOVE = 1 << 20

# For each log, the `v` with which it was marked.
Marks = dict[str, int]


async def move_logs(store: Store, partition: int) -> int:
    """Move some of a partition's marked logs, and return how many."""
    marked = keys.PartitionKeys(partition).unarchived
    flat = await store.connection.call("HRANDFIELD", marked, LOGS_A_MOVE, "WITHVALUES")
    marks = {name.decode(): int(v) for name, v in zip(flat[::2], flat[1::2], strict=True)}
    if not marks:
        return 0
    # A log is read after its mark, so it is at least as new as the `v` that it is stored under.
    marks, rows = await _read(store, partition, marks)
    steps.done("logs read")
    await commit(store, rows)
    steps.done("logs committed")
    await release(store, partition, marks)
    steps.done("logs released")
    return len(marks)


async def commit(store: Store, rows: Sequence[LogRow]) -> None:
    await store.archive.write(lambda sql: sql.logs.put(rows))


async def release(store: Store, partition: int, marks: Marks) -> None:
    own = keys.PartitionKeys(partition)
    await store.connection.run(
        "release_logs",
        [own.unarchived, *map(own.log, marks)],
        store.lifetimes.linger,
        *(part for subject, v in marks.items() for part in (subject, str(v))),
    )


async def mark_ended(store: Store, subjects: Sequence[str]) -> None:
    """Mark those of the logs that ended while the store had no archive."""
    logs = await store.connection.many(("GET", keys.log(subject)) for subject in subjects)
    marks = []
    for subject, log in zip(subjects, logs, strict=True):
        if log is not None and (v := _final_v(subject, log)) is not None:
            marked = keys.PartitionKeys(keys.partition_of(subject)).unarchived
            marks.append(("HSETNX", marked, subject, v))
    await store.connection.many(marks)


async def count_marked(store: Store) -> list[int]:
    """For each partition."""
    marked = (keys.PartitionKeys(number).unarchived for number in range(store.partitions))
    return await store.connection.many(("HLEN", key) for key in marked)


async def _read(store: Store, partition: int, marks: Marks) -> tuple[Marks, list[LogRow]]:
    """As many of the marks as one move takes, and their logs where those still exist."""
    own, now = keys.PartitionKeys(partition), store.clock.now()
    found = await store.connection.confirmed.run(
        "read_logs", list(map(own.log, marks)), BYTES_A_MOVE
    )
    marks = dict(islice(marks.items(), len(found) // 2))
    rows = []
    for (subject, v), log, left in zip(marks.items(), found[::2], found[1::2], strict=True):
        if log is not None:
            is_event = keys.is_event_id(subject)
            record = None if is_event else record_of(log)
            # A log that ended with no archive keeps the life that it had left.
            used_at = now if left < 0 else min(now, now + left - store.lifetimes.game)
            rows.append(
                LogRow(subject, v, is_event or bool(record and is_kept(record)), used_at, log)
            )
    return marks, rows


def _final_v(subject: str, log: bytes) -> int | None:
    """None where it has not ended, or cannot be read."""
    if not keys.is_event_id(subject):
        record = record_of(log)
        return record.v if record and record.phase == "ended" else None
    try:
        event = reduce(applied, decode_entries(log), None)
    except (UnreadableLog, ValueError, LookupError):
        return None
    return event.v if event and event.has_ended else None
