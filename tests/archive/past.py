"""Writes into a store what ended games leave there, far faster than they could be played."""

from contextlib import contextmanager
from unittest.mock import patch

from msgspec.structs import replace

from cellrace_daily import ranking
from cellrace_protocol.bodies.games import GameSummary, Rival
from cellrace_protocol.shapes import Player, Tally
from cellrace_store import keys
from cellrace_store.history import days, lists, logs, steps
from cellrace_store.schema.purposes import Race, Solo
from cellrace_store.schema.results import Attempted, Raced
from cellrace_store.schema.room_log import RoomRecord, Rules, SeatRecord, encode_record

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


def tally(score):
    """A win for 1,000 or more."""
    return (
        Tally("won", 52, 40, 0, 0, score) if score >= 1000 else Tally("resigned", 9, 7, 0, 0, score)
    )


class Past:
    def __init__(self, store):
        self.store = store
        self.players = []
        self.rooms = []

    def wait(self, milliseconds):
        self.store.clock.offset += milliseconds

    async def player(self):
        self.players.append((await self.store.players.create("Ann")).id)
        return self.players[-1]

    async def write_log(self, room, players, day=None, v=1, phase="ended"):
        """As a worker's commit does."""
        seats = [SeatRecord(player, ranked=bool(day)) for player in players]
        purpose, source = Race() if len(seats) > 1 else Solo(), "daily" if day else "chosen"
        record = RoomRecord(purpose, "freecell", source, 1, day, Rules(), 0, v, phase, 0, seats)
        is_marked = self.store.has_archive and phase == "ended"
        expiry = () if day or is_marked else ("PX", self.store.lifetimes.game)
        await self.store.connection.call("SET", keys.log(room), encode_record(record), *expiry)
        if is_marked:
            marks = keys.PartitionKeys(keys.partition_of(room)).unarchived
            await self.store.connection.call("HSET", marks, room, v)

    async def game(self, *players, score=1100, day=None, phase="ended", **fields):
        """An ended game, which the players placed in the order given. Returns the first one's."""
        self.wait(1)
        room, now = keys.new_room_id(len(self.rooms) % 4), self.store.clock.now()
        self.rooms.append(room)
        await self.write_log(room, players, day, phase=phase)
        mode = "race" if len(players) > 1 else "solo"
        game = GameSummary(room, 0, mode, "freecell", day, bool(day), now - 1, now, 1, tally(score))
        rivals = [Rival(Player(each, ""), "human", n + 1) for n, each in enumerate(players)]
        games = [
            replace(
                game,
                seat=n,
                place=n + 1 if mode == "race" else None,
                **fields,
                rivals=rivals[:n] + rivals[n + 1 :],
            )
            for n in range(len(players))
        ]
        for player, each in zip(players, games, strict=True):
            await self.store.games.index(player, each, counted=True)
        return games[0]

    async def rated(self, winner, loser):
        game = await self.game(winner, loser)
        result = Raced(game.room, game.ended_at, {winner: 1, loser: 2})
        await ranking.handle(self.store, result)
        return result

    async def attempt(self, player, score, day=FIRST_DAY):
        await self.store.deals.set_day(day, int(day.replace("-", "")) % 1_000_000)
        game = await self.game(player, score=score, day=day)
        await self.store.days.claim(day, player, game.room)
        result = Attempted(game.room, game.ended_at, 0, player, day, [], game.tally, [61_500])
        assert await self.store.days.rank(result)
        return result

    async def archive(self):
        """Move all that is due."""
        self.wait(lists.LOOK_AGAIN_MS)
        for partition in range(self.store.partitions):
            while await logs.move_logs(self.store, partition):
                pass
        while await lists.move_lists(self.store):
            pass
        for day in await days.closed_days(self.store):
            await days.move_day(self.store, day)

    async def answers(self, store=None):
        """Everything that a route can ask about history."""
        store, found = store or self.store, {}
        for player in self.players:
            account = await store.players.account(player)
            found[player] = (
                account and (account.played, account.won),
                await store.games.ended(player),
                await store.games.ended(player, 1, 2),
                [game async for game in store.games.all_ended(player)],
                await store.games.best(player),
                await store.games.totals(player),
                await store.games.against(player, self.players[0]),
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
        parts = (":room:", ":games", "}:history:", ":race:", ":board", ":entries", ":attempts")
        return [
            name for name in names if any(part in name for part in (*parts, ":lists", "unarch"))
        ]

    async def rows_of(self, player):
        def count(sql):
            tables = ("games", "attempts", "ratings")
            return sum(r["player"] == player for t in tables for r in sql.scan(t, None, 10_000))

        return await self.store.archive.read(count)
