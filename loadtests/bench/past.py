"""Fills an archive with copies of two real games, far faster than they could be played."""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Any

import msgspec
from sqlalchemy import Connection

from cellrace_archive import database
from cellrace_archive.queries.totals import Totals
from cellrace_archive.rows import AttemptRow, GameRow, LogRow, MeetingRow
from cellrace_archive.transaction import Transaction
from cellrace_client import Client
from cellrace_protocol.bodies.players import Identity
from cellrace_protocol.shapes import Tally
from cellrace_store import keys
from cellrace_store.clock import DAY, day_of, day_start
from cellrace_store.data.boards import TIES, Standing, merit
from cellrace_store.data.days import ARCHIVED
from cellrace_store.data.event_lists import EventLists
from cellrace_store.data.summaries import summary_of
from cellrace_store.schema import event_log
from cellrace_store.store import Store
from loadtests.bench import traffic
from loadtests.support.lines import winning_line
from loadtests.support.stack import Stack

REGULARS_SHARE = 20
# The solo games are spread over the deals up to this number.
DEALS = 100
FIRST_DAILY_DEAL = 1000
ROWS_A_WRITE = 20_000


@dataclass(frozen=True)
class Original:
    player: str
    game: GameRow
    log: bytes


@dataclass
class Past:
    """Half of the games are everyone's daily attempts, and the regulars played the other half."""

    players: list[Identity]
    days: list[str]
    regulars_share: int
    rooms: list[str] = field(default_factory=list)

    @property
    def regulars(self) -> list[Identity]:
        return self.players[: max(1, len(self.players) // self.regulars_share)]


async def fill(
    stack: Stack, games: int, players: int, regulars_share: int = REGULARS_SHARE
) -> Past:
    """Leave both stores as they would be after so many games had been played and archived."""
    store = await Store.open(stack.redis_url, archive=stack.archive_url)
    try:
        daily, solo = await _play_originals(stack, store)
        today = day_start(store.clock.today())
        days = [day_of(today - back * DAY) for back in range(games // 2 // players + 1, 1, -1)]
        past = Past([], days, regulars_share)

        async def create(number: int) -> None:
            past.players.append(await store.players.create(f"Player {number}"))

        await traffic.for_each(range(players), create)
        copier = _Copier(past, daily, solo, games - len(days) * players, today - DAY)
        await asyncio.to_thread(copier.write, stack.archive_url)
        await _fill_redis(store, past)
        return past
    finally:
        await store.close()


async def fill_events(stack: Stack, events: int, rounds: int, entrants: int) -> str:
    """Have the archiver take that many ended events. Return the token of one who was in all."""
    store, chance = await Store.open(stack.redis_url, stack.archive_url), Random("events")
    try:
        own, now = await store.players.create("Regular"), store.clock.now()
        players = [own.id, *(keys.random_id() for _ in range(entrants - 1))]
        for _ in range(events):
            terms = event_log.Terms("Large", "live", "chosen", list(range(1, rounds + 1)))
            entries: list[event_log.Entry] = [
                event_log.Founded(now, own.id, terms),
                event_log.Began(now),
            ]
            entries += (event_log.Entered(player, False) for player in players)
            for number in range(1, rounds + 1):
                entries += (event_log.Planned(number, now), event_log.Started())
                for player in players:
                    won = Tally("won", 52, 80, 0, 0, chance.randrange(1000, 1200), 100)
                    entries.append(event_log.Dealt(player, number, keys.new_room_id(0), now))
                    entries.append(
                        event_log.Finished(player, number, won, chance.randrange(600_000))
                    )
            event, stored = (
                keys.new_event_id(0),
                event_log.encode_entries([*entries, event_log.Closed(now), event_log.Ended(now)]),
            )
            await store.connection.call("SET", keys.log(event), stored)
            await store.connection.call("HSET", keys.PartitionKeys(0).unarchived, event, 0)
            await EventLists(store.connection).note_entry(event, own.id, now)
            while await store.logs.live(event):
                await asyncio.sleep(0.5)
        return own.token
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
            while not (ended := await _games_of(store, client.player.id)):
                await asyncio.sleep(0.05)
            log = await store.logs.get(room.id)
            assert log
            originals.append(Original(client.player.id, ended[0], log))
    return originals


async def _games_of(store: Store, player: str) -> list[GameRow]:
    return (await store.archive.read(lambda sql: sql.games.page(player, 0, 1)))[1]


async def _fill_redis(store: Store, past: Past) -> None:
    await traffic.for_each([player.id for player in past.players], store.players.keep)
    for number, day in enumerate(past.days, FIRST_DAILY_DEAL):
        state = ("stage", ARCHIVED)
        await store.connection.call("HSET", keys.day(day).state, *state)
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
            _insert(connection, "race_meetings", list(self._meetings()))
            Transaction(connection).totals.put(self.totals, self._until)
            connection.commit()
        with closing(engine.raw_connection()) as raw:
            raw.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        engine.dispose()

    def _copies(self) -> Iterator[tuple[LogRow, GameRow, AttemptRow | None]]:
        past, tally = self._past, summary_of(self._daily.game).tally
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

    def _meetings(self) -> Iterator[MeetingRow]:
        """As many races as a tenth of the solo games, each between a regular and the first one."""
        first, *others = (player.id for player in self._past.regulars)
        for number in range(self._solos // 10 if others else 0):
            player, rival = sorted((first, others[number % len(others)]))
            yield MeetingRow(player, rival, f"0-{number:012}", number % 3 - 1)

    def _copy(
        self, original: Original, player: str, ended_at: int, day: str | None
    ) -> tuple[LogRow, GameRow]:
        # Ids and days are as long as the originals, so every length in the log still holds.
        room = f"{self._random.randrange(4)}-{self._random.getrandbits(48):012x}"
        log = original.log.replace(original.player.encode(), player.encode())
        if day and original.game.day:
            log = log.replace(original.game.day.encode(), day.encode())
        game = original.game._replace(
            room=room,
            player=player,
            day=day,
            started_at=ended_at,
            ended_at=ended_at,
            deal=FIRST_DAILY_DEAL + self._past.days.index(day)
            if day
            else self._random.randint(1, DEALS),
        )
        self.totals[player].add(game)
        self._past.rooms.append(room)
        return LogRow(room, 1, day is not None, ended_at, log), game


def _insert(connection: Connection, table: str, rows: list[Any]) -> None:
    if rows:
        names = f"({', '.join(rows[0]._fields)})" if hasattr(rows[0], "_fields") else ""
        blanks = ", ".join("?" * len(rows[0]))
        connection.exec_driver_sql(f"INSERT INTO {table} {names} VALUES ({blanks})", rows)
