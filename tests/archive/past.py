"""Writes into a store what ended games leave there, far faster than they could be played."""

from contextlib import contextmanager
from unittest.mock import patch

from sqlalchemy import select

from cellrace_archive import tables
from cellrace_daily import ranking
from cellrace_engine import Game
from cellrace_protocol.from_engine import board_of
from cellrace_protocol.shapes import Tally
from cellrace_store import keys
from cellrace_store.data.summaries import rows_of, summary_of
from cellrace_store.history import days, logs, ratings, steps
from cellrace_store.schema.purposes import Race, Solo
from cellrace_store.schema.results import Attempted, Raced
from cellrace_store.schema.room_log import Position, RoomRecord, Rules, SeatRecord, encode_record

BOARD = board_of(Game(1, "freecell"))
FIRST_DAY = "2031-01-01"


class Died(Exception):
    pass


@contextmanager
def dying_after(fatal):
    def done(step):
        if step == fatal:
            raise Died

    with patch.object(steps, "done", done):
        yield


def tally_of(score):
    """A win for 1,000 or more."""
    return (
        Tally("won", 52, 40, 0, 0, score) if score >= 1000 else Tally("resigned", 9, 7, 0, 0, score)
    )


class Past:
    def __init__(self, store):
        self.store = store
        self.players = []
        self.rooms = []
        self.records = {}

    def wait(self, milliseconds):
        self.store.clock.offset += milliseconds

    async def player(self):
        self.players.append((await self.store.players.create("Ann")).id)
        return self.players[-1]

    async def write_log(self, room, record):
        """As a worker's commit does."""
        record.v += 1
        self.records[room] = record
        marks, mark = (
            keys.PartitionKeys(keys.partition_of(room)).unarchived,
            f"{self.store.clock.now()}.{record.v}",
        )
        await self.store.connection.call("SET", keys.log(room), encode_record(record))
        await self.store.connection.call("HSET", marks, room, mark)

    async def game(
        self, *players, score=1100, day=None, time=0, tally=None, kind="human", **fields
    ):
        """An ended game, which the players placed in the order given. Returns the first one's.

        It took `time` ms, and `fields` are those of the room's record.
        """
        self.wait(1)
        room, now = keys.new_room_id(len(self.rooms) % 4), self.store.clock.now()
        self.rooms.append(room)
        final = Position(tally or tally_of(score), BOARD)
        seats = [
            SeatRecord(player, kind, ranked=bool(day), place=place, times=[time], final=final)
            for place, player in enumerate(players, 1)
        ]
        usual = {"purpose": Race() if len(seats) > 1 else Solo(), "variant": "freecell", "deal": 1}
        usual |= {"source": "daily" if day else "drawn", "rules": Rules(), "phase": "ended"}
        record = RoomRecord(
            **usual | fields, day=day, created_at=0, starts_at=now - time, seats=seats
        )
        await self.write_log(room, record)
        return summary_of(rows_of(room, record, now)[0])

    async def rated(self, winner, loser):
        game = await self.game(winner, loser)
        result = Raced(game.room, game.ended_at, {winner: 1, loser: 2})
        await ranking.handle(self.store, result)
        return result

    async def attempt(self, player, score, day=FIRST_DAY, **fields):
        await self.store.deals.set_day(day, int(day.replace("-", "")) % 1_000_000)
        game = await self.game(player, score=score, day=day, **fields)
        await self.store.days.claim(day, player, game.room)
        result = Attempted(game.room, game.ended_at, 0, player, day, [], game.tally, [61_500])
        assert await self.store.days.rank(result)
        return result

    async def archive(self):
        """Move all that is due."""
        await logs.move_logs(self.store)
        await ratings.move_ratings(self.store)
        for day in await days.closed_days(self.store):
            await days.move_day(self.store, day)

    async def answers(self, store=None):
        """Everything that a route can ask about history."""
        store, found = store or self.store, {}
        for player in self.players:
            found[player] = (
                await store.games.ended(player),
                await store.games.ended(player, 1, 2),
                [game async for game in store.games.all_ended(player)],
                await store.games.best(player),
                await store.games.totals(player),
                await store.records.against(player, self.players[0]),
                await store.days.of_player(player),
                await store.days.attempt(FIRST_DAY, player),
                await store.ratings.history(player),
            )
        for room in self.rooms:
            found[room] = await store.logs.get(room), await store.ratings.changes(room)
        for offset in range(len(self.players)):
            found[offset] = await store.days.look(FIRST_DAY, offset, 2, self.players)
        return found, await store.days.begun([FIRST_DAY]), await store.ratings.page(0, 50)

    async def history_in_redis(self):
        """The keys that grow with the number of games."""
        names = [name.decode() for name in await self.store.connection.call("KEYS", "cr:*")]
        parts = (":room:", ":games", ":totals", "}:history:", ":board", ":entries", ":attempts")
        return [name for name in names if any(part in name for part in (*parts, "unarch"))]

    async def rows_of(self, player):
        """How many of the player's games, attempts and rating changes the archive has."""
        own = (tables.games, tables.attempts, tables.ratings)
        queries = [select(table).where(table.c.player == player) for table in own]
        return await self.store.archive.read(
            lambda sql: sum(len(sql.connection.execute(query).all()) for query in queries)
        )
