"""Fills an archive with copies of two real games, far faster than they could be played."""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from cellrace_archive import database
from cellrace_archive.rows import AttemptRow, GameRow, LogRow
from cellrace_client import Client
from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.bodies.players import Identity
from cellrace_store import keys
from cellrace_store.clock import DAY, day_of, day_start
from cellrace_store.data.boards import TIES, Standing, merit
from cellrace_store.data.days import ARCHIVED, state_key
from cellrace_store.data.summaries import encode_summary
from cellrace_store.data.totals import Totals
from cellrace_store.store import Store
from loadtests.bench import traffic
from loadtests.support.lines import winning_line
from loadtests.support.stack import Stack

REGULARS_SHARE = 20
ROWS_A_WRITE = 20_000


@dataclass(frozen=True)
class Original:
    player: str
    game: GameSummary
    log: bytes


@dataclass
class Past:
    """Half of the games are everyone's daily attempts, and the regulars played the other half."""

    players: list[Identity]
    days: list[str]
    rooms: list[str] = field(default_factory=list)

    @property
    def regulars(self) -> list[Identity]:
        return self.players[: max(1, len(self.players) // REGULARS_SHARE)]


async def fill(stack: Stack, games: int, players: int) -> Past:
    """Leave both stores as they would be after so many games had been played and archived."""
    store = await Store.open(stack.redis_url, archive=stack.archive_url)
    try:
        daily, solo = await _play_originals(stack, store)
        today = day_start(store.clock.today())
        days = [day_of(today - back * DAY) for back in range(games // 2 // players + 1, 1, -1)]
        past = Past([], days)

        async def create(number: int) -> None:
            past.players.append(await store.players.create(f"Player {number}"))

        await traffic.for_each(range(players), create)
        copier = _Copier(past, daily, solo, games - len(days) * players, today - DAY)
        await asyncio.to_thread(copier.write, stack.archive_url)
        await _fill_redis(store, past, copier.totals, today)
        return past
    finally:
        await store.close()


async def _play_originals(stack: Stack, store: Store) -> list[Original]:
    originals = []
    for deal in ("daily", 1):
        async with Client(stack.url) as client, asyncio.timeout(60):
            room = await client.create(deal=deal)
            await room.started()
            assert room.state.deal
            assert client.player
            for command in winning_line(room.state.deal):
                await room.play(command)
            while not (ended := (await store.games.ended(client.player.id))[1]):
                await asyncio.sleep(0.05)
            log = await store.logs.get(room.id)
            assert log
            originals.append(Original(client.player.id, ended[0], log))
    return originals


async def _fill_redis(store: Store, past: Past, totals: dict[str, Totals], now: int) -> None:
    async def keep(player: str) -> None:
        own, played = keys.player(player), totals[player].kinds[0].played
        fields = ("played", played, "won", played, "archived_to", now)
        await store.connection.call("HSET", own.account, *fields)
        await store.connection.call("SET", own.totals, msgspec.msgpack.encode(totals[player]))
        await store.players.keep(player)

    await traffic.for_each(totals, keep)
    for number, day in enumerate(past.days, 1000):
        state = ("stage", ARCHIVED)
        await store.connection.call("HSET", state_key(day), *state)
        await store.deals.set_day(day, number)


class _Copier:
    def __init__(self, past: Past, daily: Original, solo: Original, solos: int, until: int) -> None:
        self.totals = {player.id: Totals() for player in past.players}
        self._past = past
        self._daily, self._solo = daily, solo
        self._solos, self._until = solos, until
        self._random = Random("past")

    def write(self, url: str) -> None:
        engine = database.open_engine(url)
        with engine.connect() as connection:
            # One transaction, in a cache that holds the indexes, is much the fastest.
            database.begin_writing(connection)
            connection.exec_driver_sql("PRAGMA cache_size = -2000000")
            copies = self._copies()
            while part := list(islice(copies, ROWS_A_WRITE)):
                for table, rows in zip(
                    ("logs", "games", "attempts"), zip(*part, strict=True), strict=True
                ):
                    _insert(connection, table, [row for row in rows if row])
            _insert(connection, "days", [(day, len(self._past.players)) for day in self._past.days])
            connection.commit()
        with closing(engine.raw_connection()) as raw:
            raw.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        engine.dispose()

    def _copies(self) -> Iterator[tuple[LogRow, GameRow, AttemptRow | None]]:
        past, tally = self._past, self._daily.game.tally
        assert tally is not None
        for day in past.days:
            for position, player in enumerate(self._random.sample(past.players, len(past.players))):
                log, game = self._copy(self._daily, player.id, day_start(day) + position, day)
                standing = msgspec.msgpack.encode(Standing(log.id, 0, tally, 60.0))
                placed = (position, 0, merit(tally) * TIES + TIES - 1 - position, True, standing)
                yield log, game, AttemptRow(day, player.id, log.id, "ended", *placed)
        regulars = past.regulars
        for number in range(self._solos):
            ended_at = self._until - 1000 * (self._solos - number)
            yield *self._copy(self._solo, regulars[number % len(regulars)].id, ended_at, None), None

    def _copy(
        self, original: Original, player: str, ended_at: int, day: str | None
    ) -> tuple[LogRow, GameRow]:
        # Ids and days are as long as the originals, so every length in the log still holds.
        room = f"{self._random.randrange(4)}-{self._random.getrandbits(48):012x}"
        log = original.log.replace(original.player.encode(), player.encode())
        if day and original.game.day:
            log = log.replace(original.game.day.encode(), day.encode())
        game = replace(original.game, room=room, day=day, started_at=ended_at, ended_at=ended_at)
        self.totals[player].add(game)
        self._past.rooms.append(room)
        return (
            LogRow(room, 1, day is not None, ended_at, log),
            GameRow(player, ended_at, room, encode_summary(game)),
        )


def _insert(connection: Connection, table: str, rows: list[Any]) -> None:
    if rows:
        names = f"({', '.join(rows[0]._fields)})" if hasattr(rows[0], "_fields") else ""
        blanks = ", ".join("?" * len(rows[0]))
        connection.exec_driver_sql(f"INSERT INTO {table} {names} VALUES ({blanks})", rows)
