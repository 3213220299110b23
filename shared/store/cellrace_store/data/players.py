"""Players: their tokens and names."""

import secrets
from collections.abc import Iterable
from dataclasses import astuple, dataclass

from cellrace_protocol.bodies.players import Identity
from cellrace_protocol.shapes import Player, deleted
from cellrace_store import keys
from cellrace_store.clock import DAY, Clock
from cellrace_store.lifetimes import FOREVER, Lifetimes
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.commands import Person

TOKENS = 20
TRANSFER_MS = 600_000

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
        accounts = await self._connection.many(
            ("HMGET", keys.player(player).account, "name", "banned") for player in unique
        )
        return {
            player: Player(player, name.decode()) if name and banned != b"1" else deleted(player)
            for player, (name, banned) in zip(unique, accounts, strict=True)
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

    async def _set(self, player: str, field: str, value: str | int) -> bool:
        account = keys.player(player).account
        return bool(await self._connection.run("set_if_player", [account, account], field, value))


def _new_token(player: str) -> str:
    return f"{player}.{secrets.token_urlsafe(24)}"


def _token_field(token: str) -> str:
    return _TOKEN_FIELD + keys.digest(token)
