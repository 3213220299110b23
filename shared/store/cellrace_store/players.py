"""Players: their tokens, names and lists of games."""

import secrets
from collections.abc import Iterable
from dataclasses import astuple, dataclass

import msgspec

from cellrace_protocol.bodies import GameSummary, Identity
from cellrace_protocol.shapes import Player
from cellrace_store import keys
from cellrace_store.batch import FOREVER
from cellrace_store.clock import DAY, Clock
from cellrace_store.commands import Person
from cellrace_store.connection import Connection
from cellrace_store.lifetimes import Lifetimes

RUNNING_GAMES = 50
ENDED_GAMES = 1000
TOKENS = 20
TRANSFER_MS = 600_000
GONE_NAME = "—"

_TOKEN_FIELD = "token:"


@dataclass(frozen=True)
class Account:
    person: Person
    banned: bool
    played: int
    won: int


class Players:
    def __init__(self, connection: Connection, clock: Clock, lifetimes: Lifetimes) -> None:
        self._connection = connection
        self._clock = clock
        self._lifetimes = lifetimes

    async def create(self, name: str, bot: bool = False) -> Identity:
        player = keys.random_id()
        token, now = _new_token(player), self._clock.now()
        fields = ("name", name, "bot", int(bot), "seen", now, _token_field(token), now)
        await self._connection.run(
            "create_player", [keys.player(player).account], self._lifetimes.idle, *fields
        )
        return Identity(player, name, token)

    async def authenticate(self, token: str) -> Person | None:
        """The token's player, unless they are banned. A visit keeps a guest from expiring."""
        player = token.partition(".")[0]
        if not keys.is_player_id(player):
            return None
        fields = (_token_field(token), "name", "bot", "banned", "seen")
        known, name, bot, banned, seen = await self._connection.call(
            "HMGET", keys.player(player).account, *fields
        )
        if known is None or banned == b"1":
            return None
        if self._clock.now() - int(seen) > self._lifetimes.idle // 100:
            await self._set(player, "seen", self._clock.now())
            await self.keep(player, self._lifetimes.idle)
        return Person(player, name.decode(), bot == b"1")

    async def account(self, player: str) -> Account | None:
        if not keys.is_player_id(player):
            return None
        name, bot, banned, played, won = await self._connection.call(
            "HMGET", keys.player(player).account, "name", "bot", "banned", "played", "won"
        )
        if name is None:
            return None
        person = Person(player, name.decode(), bot == b"1")
        return Account(person, banned == b"1", int(played or 0), int(won or 0))

    async def named(self, players: Iterable[str]) -> dict[str, Player]:
        unique = list(set(players))
        names = await self._connection.many(
            ("HGET", keys.player(player).account, "name") for player in unique
        )
        return {
            player: Player(player, name.decode() if name else GONE_NAME)
            for player, name in zip(unique, names, strict=True)
        }

    async def rename(self, player: str, name: str) -> bool:
        return await self._set(player, "name", name)

    async def set_banned(self, player: str, banned: bool) -> bool:
        return await self._set(player, "banned", int(banned))

    async def keep(self, player: str, lifetime: int = FOREVER) -> None:
        await self._connection.run("keep_player", astuple(keys.player(player)), lifetime)

    async def delete(self, player: str) -> None:
        await self._connection.call("DEL", *astuple(keys.player(player)))

    async def offer_transfer(self, player: str) -> str:
        code = keys.random_id(10).upper()
        await self._connection.call("SET", keys.transfer(code), player, "PX", TRANSFER_MS)
        return code

    async def take_transfer(self, code: str) -> Identity | None:
        """Use the code up, and give its player one more token. The oldest make room for it."""
        code = "".join(code.upper().replace("-", " ").split())
        owner = await self._connection.call("GETDEL", keys.transfer(code))
        account = await self.account(owner.decode()) if owner else None
        if account is None or account.banned:
            return None
        player, key = account.person.id, keys.player(account.person.id).account
        token = _new_token(player)
        await self._set(player, _token_field(token), self._clock.now())
        fields = await self._connection.call("HGETALL", key)
        tokens = [field for field in fields if field.startswith(_TOKEN_FIELD.encode())]
        if surplus := sorted(tokens, key=lambda field: int(fields[field]))[:-TOKENS]:
            await self._connection.call("HDEL", key, *surplus)
        return Identity(player, account.person.name, token)

    async def room_for_key(self, player: str, key: str, room: str) -> str:
        """The room that this key first named, which is `room` if it is new."""
        name = keys.created_room(player, key)
        _, first = await self._connection.many(
            [("SET", name, room, "NX", "PX", DAY), ("GET", name)]
        )
        return str(first.decode())

    async def index_game(self, player: str, game: GameSummary, counted: bool) -> None:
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
        await self.keep(player, FOREVER if game.ranked else lifetime)

    async def running_games(self, player: str) -> list[GameSummary]:
        stored = await self._connection.call("ZRANGE", keys.player(player).running, 0, -1, "REV")
        return [_summary(game) for game in stored]

    async def ended_games(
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

    async def _set(self, player: str, field: str, value: str | int) -> bool:
        account = keys.player(player).account
        return bool(await self._connection.run("set_if_player", [account, account], field, value))


class _StoredGame(GameSummary, array_like=True):
    pass


def _summary(stored: bytes) -> GameSummary:
    return GameSummary(*msgspec.structs.astuple(msgspec.msgpack.decode(stored, type=_StoredGame)))


def _new_token(player: str) -> str:
    return f"{player}.{secrets.token_urlsafe(24)}"


def _token_field(token: str) -> str:
    return _TOKEN_FIELD + keys.digest(token)
