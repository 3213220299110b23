"""Writes an archive's history into Redis, for a restore into a store that is to have no archive."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import closing
from operator import methodcaller
from typing import Any

import msgspec

from cellrace_archive.archive import Archive
from cellrace_archive.rows import AttemptRow, GameRow, LogRow, RatingRow
from cellrace_store import keys
from cellrace_store.data import chores
from cellrace_store.data.days import ARCHIVED, state_key
from cellrace_store.data.logs import record_of
from cellrace_store.data.ratings import ARCHIVED_TO, HISTORY, change_of
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call
from cellrace_store.schema.room_log import is_kept

ROWS_AT_ONCE = 200


async def move_back(connection: Connection, url: str, lifetimes: Lifetimes, now: int) -> None:
    """Redis must hold the rest of the backup, which wins where both have something."""
    with closing(Archive(url)) as archive:
        mover = _Mover(connection, archive, await archive.set_up())
        await mover.finish_erasures()
        await mover.logs(lifetimes, now)
        await mover.games()
        await mover.days()
        await mover.ratings(lifetimes, now)
    await connection.call("DEL", chores.LISTS, chores.ERASED)


class _Mover:
    def __init__(self, connection: Connection, archive: Archive, archive_id: str) -> None:
        self._connection = connection
        self._archive = archive
        self._id = archive_id

    async def finish_erasures(self) -> None:
        for player in await self._connection.call("ZRANGE", chores.ERASED, 0, -1):
            await self._archive.write(self._id, methodcaller("erase", player.decode()))

    async def logs(self, lifetimes: Lifetimes, now: int) -> None:
        async for part in self._scan("logs", "id"):
            calls: list[Call] = []
            for row in (LogRow(**fields) for fields in part):
                # It may be a player's best game, which the daily service must have time to renew.
                left = max(row.used_at + lifetimes.game - now, lifetimes.game // 100, 1)
                key = keys.log(row.id)
                calls.append(("SET", key, row.log, "NX"))
                calls.append(("PERSIST", key) if row.kept else ("PEXPIRE", key, left))
            await self._connection.many(calls)
        partitions = range(keys.MAX_PARTITIONS)
        marked = [keys.PartitionKeys(number).unarchived for number in partitions]
        for key, subjects in zip(
            marked, await self._connection.many(("HKEYS", key) for key in marked), strict=True
        ):
            for subject in map(bytes.decode, subjects):
                record = record_of(await self._connection.call("GET", keys.log(subject)))
                if record is not None and not is_kept(record):
                    await self._connection.call("PEXPIRE", keys.log(subject), lifetimes.game)
            if subjects:
                await self._connection.call("DEL", key)

    async def games(self) -> None:
        async for part in self._scan("games", "room", "player"):
            await asyncio.gather(*(self._put_game(GameRow(**fields)) for fields in part))

    async def days(self) -> None:
        async for part in self._scan("attempts", "player", "day"):
            rows = [AttemptRow(**fields) for fields in part]
            stages = await self._connection.many(("HGET", state_key(r.day), "stage") for r in rows)
            accounts = await self._connection.many(
                ("EXISTS", keys.player(row.player).account) for row in rows
            )
            calls: list[Call] = []
            for row, stage, has_account in zip(rows, stages, accounts, strict=True):
                own = keys.day(row.day)
                if stage == ARCHIVED:
                    calls.append(("HSET", own.attempts, row.player, f"{row.state} {row.room}"))
                    calls.append(("HINCRBY", state_key(row.day), "gone", -1))
                if row.standing is not None and row.score is not None:
                    calls.append(("ZADD", own.board, row.score, row.player))
                    calls.append(("HSET", own.entries, row.player, row.standing))
                    if has_account:
                        calls.append(
                            ("HSET", keys.player(row.player).days, row.day, int(bool(row.won)))
                        )
            await self._connection.many(calls)
        days = await self._connection.call("HKEYS", keys.DAILY_DEALS)
        await self._connection.many(("HDEL", state_key(day.decode()), "stage") for day in days)

    async def ratings(self, lifetimes: Lifetimes, now: int) -> None:
        encode, cursor = msgspec.msgpack.encode, None
        while cursor != 0:
            cursor, skills = await self._connection.call("HSCAN", keys.SKILLS, cursor or 0)
            for player in map(bytes.decode, skills):
                await self._put_rating_history(player)
        async for part in self._scan("ratings", "room", "player"):
            left = {row["room"]: row["at"] + lifetimes.game - now for row in part}
            races = await self._archive.read(
                self._id,
                lambda sql, left=left: {r: sql.ratings.of_room(r) for r in left if left[r] > 0},  # type: ignore[misc]
            )
            await self._connection.many(
                (
                    "SET",
                    keys.rated_race(room),
                    encode([*map(change_of, rows)]),
                    "NX",
                    "PX",
                    left[room],
                )
                for room, rows in races.items()
            )
        await self._connection.call("DEL", ARCHIVED_TO)

    async def _put_game(self, row: GameRow) -> None:
        own = keys.player(row.player)
        arguments = (row.room, row.ended_at, row.summary)
        await self._connection.run("put_game_back", [own.account, own.games], *arguments)

    async def _put_rating_history(self, player: str) -> None:
        key = keys.rating_history(player)
        rows: list[RatingRow] = await self._archive.read(
            self._id, lambda sql: sql.ratings.latest(player, HISTORY)
        )
        recent = await self._connection.call("LRANGE", key, 0, -1)
        older = [msgspec.msgpack.encode(change_of(row)) for row in reversed(rows)]
        if older := [change for change in older if change not in recent]:
            await self._connection.many([("LPUSH", key, *older), ("LTRIM", key, -HISTORY, -1)])

    async def _scan(self, table: str, *key: str) -> AsyncIterator[list[dict[str, Any]]]:
        after: tuple[Any, ...] | None = None
        while part := await self._archive.read(
            self._id,
            lambda sql: sql.scan(table, after, ROWS_AT_ONCE),  # noqa: B023
        ):
            yield part
            after = tuple(part[-1][name] for name in key)
