"""Each player's games. Redis lists those that run, and the archive has those that have ended."""

from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from cellrace_archive.rows import GameRow
from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.ids import PlayerId
from cellrace_store import keys, topics
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.data.days import Days
from cellrace_store.data.logs import Logs
from cellrace_store.data.players import Players
from cellrace_store.data.summaries import decode_summary, encode_summary, summary_of
from cellrace_store.lifetimes import FOREVER, Lifetimes
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.snapshots import BOTS_BY_ID

if TYPE_CHECKING:
    from cellrace_archive.queries.totals import Totals
    from cellrace_archive.transaction import Transaction

RUNNING_GAMES = 1000
PAGE = 200


class Games:
    """A strike is kept in Redis and applied to what is read, so that it needs no archive."""

    def __init__(
        self,
        connection: Connection,
        archive: ArchiveLink,
        players: Players,
        logs: Logs,
        days: Days,
        lifetimes: Lifetimes,
    ) -> None:
        self._connection = connection
        self._archive = archive
        self._players = players
        self._logs = logs
        self._days = days
        self._lifetimes = lifetimes

    async def index(self, player: str, game: GameSummary) -> None:
        """Put a game that has begun among the player's running ones, or take an ended one out."""
        own = keys.player(player)
        entry = b"" if game.ended_at else encode_summary(game)
        await lua.index_game(
            self._connection,
            own.account,
            own.running,
            room=game.room,
            started_at=game.started_at,
            game=entry,
            bound=RUNNING_GAMES,
        )
        topics.announce(self._connection, topics.RUNNING + player)
        lifetime = self._lifetimes.game + self._lifetimes.idle
        await self._players.keep(player, FOREVER if game.ranked or game.event else lifetime)

    async def running(self, player: str, limit: int = 50) -> list[GameSummary]:
        """The games that began last."""
        return (await self.running_page(player, 0, limit))[1]

    async def running_page(
        self, player: str, offset: int, limit: int
    ) -> tuple[int, list[GameSummary]]:
        topics.depend_on(topics.RUNNING + player)
        key = keys.player(player).running
        while True:
            total, stored = await self._connection.page(key, offset, limit)
            games = {entry: decode_summary(entry) for entry in stored}
            alive = await self._logs.in_redis([game.room for game in games.values()])
            expired = [entry for entry, game in games.items() if game.room not in alive]
            if not expired:
                return total, list(games.values())
            await self._connection.call("ZREM", key, *expired)

    async def ended(
        self, player: PlayerId, offset: int = 0, limit: int = PAGE
    ) -> tuple[int, list[GameSummary]]:
        """How many there are, and a page of them, newest first."""
        total, rows = await self._archive.read(
            lambda sql: sql.games.page(player, offset, limit), [player]
        )
        return total, _summaries(rows, await self._days.struck(player))

    async def all_ended(self, player: PlayerId) -> AsyncIterator[GameSummary]:
        """Newest first, and each once, though more games end meanwhile."""
        struck = await self._days.struck(player)
        _, rows = await self._archive.read(lambda sql: sql.games.page(player, 0, PAGE), [player])
        while rows:
            for game in _summaries(rows, struck):
                yield game
            rows = await self._archive.read(partial(_older, rows[-1]))

    async def best(self, player: PlayerId) -> list[GameSummary]:
        """The wins with the highest scores."""
        struck = await self._days.struck(player)
        rows = await self._archive.read(lambda sql: sql.games.best(player, struck), [player])
        return _summaries(rows, struck)

    async def totals(self, player: PlayerId) -> "Totals":
        struck = await self._days.struck(player)
        return await self._archive.read(lambda sql: sql.games.totals(player, struck), [player])

    async def played(self, players: Collection[str]) -> dict[str, int]:
        """How many games each has played. It is for moderators, so struck ones are among them."""
        totals = await self._archive.read(lambda sql: sql.totals.of(list(players)), players)
        return {player: totals[player].played if player in totals else 0 for player in players}

    async def with_names(self, games: Sequence[GameSummary]) -> list[GameSummary]:
        """The games, with each rival's name as it is now."""
        ids = {rival.player.id for game in games for rival in game.rivals}
        names = BOTS_BY_ID | await self._players.named(ids - BOTS_BY_ID.keys())
        return [
            replace(game, rivals=[replace(r, player=names[r.player.id]) for r in game.rivals])
            for game in games
        ]


def _summaries(rows: Iterable[GameRow], struck: Collection[str]) -> list[GameSummary]:
    return [summary_of(row, row.ranked and row.day in struck) for row in rows]


def _older(than: GameRow, sql: "Transaction") -> list[GameRow]:
    return sql.games.older(than.player, than, PAGE)
