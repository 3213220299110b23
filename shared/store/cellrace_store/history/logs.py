"""Archives what commits have marked: ended games, and the logs of ended rooms and events."""

import asyncio
import logging
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from typing import TYPE_CHECKING

from cellrace_archive.rows import EventRow, GameRow, LogRow, MeetingRow, StandingRow
from cellrace_protocol.ids import is_load_test
from cellrace_store import keys, topics
from cellrace_store.clock import day_of
from cellrace_store.data.standings import final_rows
from cellrace_store.data.summaries import meetings_of, rows_of
from cellrace_store.history import steps
from cellrace_store.redis import lua
from cellrace_store.schema.event_log import decode_entries
from cellrace_store.schema.event_state import applied
from cellrace_store.schema.room_log import UnreadableLog, decode_log, is_kept
from cellrace_store.store import Store

if TYPE_CHECKING:
    from cellrace_archive.transaction import Transaction

LOGS_A_MOVE = 500
BYTES_A_MOVE = 2 << 20
MARKS_IN_MEMORY = 200_000

logger = logging.getLogger(__name__)


@dataclass
class Rows:
    """What the archive gets of one room or event. It gets the `log` only once that has ended."""

    v: int
    log: LogRow | None = None
    games: list[GameRow] = field(default_factory=list)
    meetings: list[MeetingRow] = field(default_factory=list)
    standings: tuple[EventRow, list[StandingRow]] | None = None

    @property
    def changed(self) -> list[str]:
        """What these rows change, apart from their logs and the players of their games."""
        lines = self.standings[1] if self.standings else []
        deals = [f"{topics.DEAL}{game.deal}" for game in self.games]
        return deals + [topics.PLAYER + line.entrant for line in lines]


async def count_marked(store: Store) -> list[int]:
    """For each partition, how many logs wait."""
    marked = (keys.PartitionKeys(number).unarchived for number in range(store.partitions))
    return await store.connection.many(("HLEN", key) for key in marked)


async def move_logs(store: Store) -> int:
    """Archive the marked logs, and return how many. The oldest go first, as streaks need."""
    marks = sorted(await _marks(store), key=lambda mark: float(mark[1]))
    moved = 0
    for start in range(0, len(marks), LOGS_A_MOVE):
        waiting = dict(marks[start : start + LOGS_A_MOVE])
        # A log is read after its mark, so it is at least as new.
        logs = await _read(store, waiting)
        steps.done("logs read")
        rows = await commit(store, {subject: log for subject, log in logs.items() if log})
        steps.done("logs committed")
        ended = {subject for subject, each in rows.items() if each.log}
        await release(store, {subject: waiting[subject] for subject in logs}, ended)
        steps.done("logs released")
        moved += len(logs)
    return moved


async def commit(store: Store, logs: Mapping[str, bytes]) -> dict[str, Rows]:
    """Write what these logs hold, with the players' totals, in one transaction."""
    if not logs:
        return {}
    now = store.clock.now()
    rows = await asyncio.to_thread(lambda: {s: _rows(s, log, now) for s, log in logs.items()})

    # Logs go on naming a player who has gone, and the archive does not know of every deletion.
    named = {game.player for each in rows.values() for game in each.games}
    named |= {player for each in rows.values() for row in each.meetings for player in row[:2]}
    present = (await store.players.accounts(named)).keys()
    for each in rows.values():
        each.games = [game for game in each.games if game.player in present]
        each.meetings = [row for row in each.meetings if present >= {row.player, row.rival}]

    def write(sql: "Transaction") -> list[GameRow]:
        held = sql.logs.versions(list(rows))
        # Another process may have stored a later version since this one was read.
        latest = {subject: each for subject, each in rows.items() if each.v >= held.get(subject, 0)}
        sql.logs.put([each.log for each in latest.values() if each.log])
        sql.games.meet([row for each in latest.values() for row in each.meetings])
        for each in latest.values():
            if each.standings:
                sql.events.put(*each.standings)
        # A rematch rewrites an old log, and must not bring back a game that has been pruned.
        games = [
            game
            for each in latest.values()
            for game in each.games
            if game.room not in held or game.started_at > now - store.lifetimes.game
        ]
        return sql.games.enter(games, now)

    players = {game.player for each in rows.values() for game in each.games}
    new = await store.archive.write(write, players)
    topics.announce(store.connection, *{topic for each in rows.values() for topic in each.changed})
    counted = (game for game in new if game.counts and not is_load_test(game.player))
    for day, count in Counter(day_of(game.ended_at) for game in counted).items():
        await store.players.activity.count("games", day, count)
    return rows


async def release(store: Store, marks: Mapping[str, bytes], ended: Collection[str]) -> None:
    """Clear the marks that are unchanged, and let the logs of those that have `ended` expire."""
    linger = str(store.lifetimes.linger)
    for own, subjects in _by_partition(marks):
        flat = [part for s in subjects for part in (s, marks[s], linger if s in ended else "")]
        logs = list(map(own.log, subjects))
        await lua.release_logs(store.connection, own.unarchived, logs, marks=flat)
        topics.announce(store.connection, *(topics.LOG + subject for subject in subjects))


async def _marks(store: Store) -> list[tuple[str, bytes]]:
    found: dict[bytes, bytes] = {}
    for number, count in enumerate(await count_marked(store)):
        key, cursor = keys.PartitionKeys(number).unarchived, None
        while count and cursor != 0 and len(found) < MARKS_IN_MEMORY:
            cursor, some = await store.connection.call("HSCAN", key, cursor or 0, "COUNT", 1000)
            found |= some
    return [(subject.decode(), mark) for subject, mark in found.items()]


async def _read(store: Store, subjects: Collection[str]) -> dict[str, bytes | None]:
    """The logs of as many of the subjects as one move takes."""
    logs: dict[str, bytes | None] = {}
    parts = _by_partition(subjects)
    for own, some in parts:
        found = await lua.read_logs(
            store.connection.confirmed, list(map(own.log, some)), most=BYTES_A_MOVE // len(parts)
        )
        logs |= zip(some, found, strict=False)
    return logs


def _by_partition(subjects: Collection[str]) -> list[tuple[keys.PartitionKeys, list[str]]]:
    groups = groupby(sorted(subjects, key=keys.partition_of), keys.partition_of)
    return [(keys.PartitionKeys(number), list(some)) for number, some in groups]


def _rows(subject: str, log: bytes, now: int) -> Rows:
    try:
        if keys.is_event_id(subject):
            event = reduce(applied, decode_entries(log), None)
            if not (event and event.has_ended):
                return Rows(0)
            stored = LogRow(subject, event.v, True, now, log)
            return Rows(event.v, stored, standings=final_rows(subject, event))
        record = decode_log(log)
    except (UnreadableLog, ValueError, LookupError) as error:
        logger.error("The log of %s is damaged, and is archived as it is: %s", subject, error)
        return Rows(0, LogRow(subject, 0, True, now, log))
    rows = Rows(record.v, None, rows_of(subject, record, now), meetings_of(subject, record))
    if record.phase == "ended":
        length = max((seat.times[-1] for seat in record.seats if seat.times), default=0)
        used_at = (record.starts_at or now) + length if record.purpose.is_timed else now
        rows.log = LogRow(subject, record.v, is_kept(record), used_at, log)
    return rows
