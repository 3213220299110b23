"""Each player's games, and the days on which they have a ranked result."""

import msgspec

from cellrace_protocol.bodies.games import GameSummary
from cellrace_store import keys
from cellrace_store.data.players import Players
from cellrace_store.lifetimes import FOREVER, Lifetimes
from cellrace_store.redis.connection import Connection

RUNNING_GAMES = 50
ENDED_GAMES = 1000


class Games:
    def __init__(self, connection: Connection, players: Players, lifetimes: Lifetimes) -> None:
        self._connection = connection
        self._players = players
        self._lifetimes = lifetimes

    async def index(self, player: str, game: GameSummary, counted: bool) -> None:
        """Enter a running or ended game. Only a `counted` one changes the win rate."""
        own, encode = keys.player(player), msgspec.msgpack.encode
        as_running = msgspec.structs.replace(game, ended_at=None, deal=None, tally=None)
        won = game.tally is not None and game.tally.status == "won"
        await self._connection.run(
            "index_game",
            [own.account, own.games, own.running],
            *(game.started_at, encode(msgspec.structs.astuple(as_running))),
            *(game.ended_at or "", encode(msgspec.structs.astuple(game))),
            *(int(counted), int(counted and won), RUNNING_GAMES, ENDED_GAMES, game.room),
        )
        lifetime = self._lifetimes.game + self._lifetimes.idle
        await self._players.keep(player, FOREVER if game.ranked else lifetime)

    async def running(self, player: str) -> list[GameSummary]:
        stored = await self._connection.call("ZRANGE", keys.player(player).running, 0, -1, "REV")
        return [_summary(game) for game in stored]

    async def ended(
        self, player: str, offset: int = 0, limit: int = ENDED_GAMES
    ) -> tuple[int, list[GameSummary]]:
        """How many there are, and a page of them, newest first."""
        total, page = await self._connection.page(keys.player(player).games, offset, limit)
        return total, [_summary(game) for game in page]

    async def set_day(self, player: str, day: str, won: bool) -> None:
        own = keys.player(player)
        await self._connection.run("set_if_player", [own.account, own.days], day, int(won))

    async def forget_day(self, player: str, day: str) -> None:
        await self._connection.call("HDEL", keys.player(player).days, day)

    async def days(self, player: str) -> dict[str, bool]:
        """For each day with a ranked result, whether it was a win."""
        stored = await self._connection.call("HGETALL", keys.player(player).days)
        return {day.decode(): won == b"1" for day, won in sorted(stored.items())}


class _StoredGame(GameSummary, array_like=True):
    pass


def _summary(stored: bytes) -> GameSummary:
    return GameSummary(*msgspec.structs.astuple(msgspec.msgpack.decode(stored, type=_StoredGame)))
