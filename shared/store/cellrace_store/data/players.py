"""Players: their accounts, and the tokens that prove them."""

import asyncio
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cellrace_protocol.bodies.players import Identity
from cellrace_protocol.errors import RequestError
from cellrace_protocol.ids import LOAD_TEST_PREFIX, PlayerId
from cellrace_protocol.shapes import Player, deleted
from cellrace_store import keys, topics
from cellrace_store.clock import DAY, Clock, day_of
from cellrace_store.data.activity import Activity
from cellrace_store.lifetimes import FOREVER, Lifetimes
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.commands import Person

# A token's last use is stored at most this often.
VISIT_MS = 600_000

_ACCOUNT = ("name", "bot", "banned", "seen", "locked", "moderator", "recovery")


@dataclass(frozen=True)
class Account:
    person: Person
    banned: bool
    seen: int
    locked: bool
    moderator: bool
    has_recovery_code: bool


class Players:
    """An account is a hash. A device is the digest of its token, in the fields `token:DEVICE`
    (when it was made), `used:DEVICE` and `label:DEVICE`.
    """

    def __init__(self, connection: Connection, clock: Clock, lifetimes: Lifetimes) -> None:
        self._connection = connection
        self._clock = clock
        self._lifetimes = lifetimes
        self.activity = Activity(connection, clock)

    async def create(
        self, name: str, bot: bool = False, label: str = "", load_test: bool = False
    ) -> Identity:
        """A load test's player is a bot, so nothing ranks, rates or counts it."""
        prefix, bot = LOAD_TEST_PREFIX if load_test else "", bot or load_test
        player = prefix + keys.random_id()[len(prefix) :]
        token, now = new_token(player), self._clock.now()
        device = keys.digest(token)
        fields: lua.Arguments = (
            *("name", name, "bot", int(bot), "seen", now, "day", day_of(now)),
            *(f"token:{device}", now, f"used:{device}", now, f"label:{device}", label),
        )
        account = keys.player(player).account
        await lua.create_player(
            self._connection, account, lifetime=self._lifetimes.idle, fields=fields
        )
        if not bot:
            await self.activity.count("new")
        return Identity(player, name, token)

    async def authenticate(self, token: str, colleague: str | None = None) -> Person:
        """The token's player, or else `unauthorized`. A visit keeps a guest from expiring.

        With the digest of a `colleague`, the player must be theirs.
        """
        player, device = token.partition(".")[0], keys.digest(token)
        if not keys.is_player_id(player):
            raise unknown_token_error()
        fields = (f"token:{device}", f"used:{device}", "name", "bot", "banned", "colleague")
        known, used, name, bot, banned, owner = await self._connection.call(
            "HMGET", keys.player(player).account, *fields
        )
        if known is None:
            raise unknown_token_error()
        if colleague is not None and owner != colleague.encode():
            message = "this token was not made under your sign-in: get one from POST /api/players"
            raise RequestError("unauthorized", message, "other_user")
        if banned == b"1":
            raise banned_error()
        person = Person(PlayerId(player), name.decode(), bot == b"1")
        now, last = self._clock.now(), int(used or 0)
        if now - last > min(VISIT_MS, self._lifetimes.idle // 100) or now // DAY > last // DAY:
            await self._note_visit(person, device, now)
        return person

    async def account(self, player: str) -> Account | None:
        return (await self.accounts([player])).get(player)

    async def accounts(self, players: Iterable[str]) -> dict[str, Account]:
        """The accounts of those of the players who exist, in their order."""
        unique = [player for player in dict.fromkeys(players) if keys.is_player_id(player)]
        topics.depend_on(*(topics.ACCOUNT + player for player in unique))
        stored = await self._connection.many(
            ("HMGET", keys.player(player).account, *_ACCOUNT) for player in unique
        )
        return {
            player: _account(player, fields)
            for player, fields in zip(unique, stored, strict=True)
            if fields[0] is not None
        }

    async def named(self, players: Iterable[str]) -> dict[str, Player]:
        unique = list(set(players))
        topics.depend_on(*(topics.ACCOUNT + player for player in unique))
        accounts = await self._connection.many(
            ("HMGET", keys.player(player).account, "name", "banned") for player in unique
        )
        return {
            player: Player(player, name.decode()) if name and banned != b"1" else deleted(player)
            for player, (name, banned) in zip(unique, accounts, strict=True)
        }

    async def rename(self, player: str, name: str, forced: bool = False) -> bool:
        """A `forced` name is locked. False where the player is gone, or their name is locked."""
        account = keys.player(player).account
        return await lua.rename(self._connection, account, name=name, is_forced=forced)

    async def set_flag(
        self, player: str, flag: Literal["banned", "locked", "moderator"], value: bool
    ) -> bool:
        account = keys.player(player).account
        return await lua.set_if_player(self._connection, account, account, field=flag, value=value)

    async def keep(self, player: str, lifetime: int = FOREVER) -> None:
        """Keep the player for at least this long. Nothing shortens it again."""
        await lua.keep_player(self._connection, keys.player(player), lifetime=lifetime)

    async def delete(self, player: str) -> None:
        await self._connection.call("DEL", *keys.player(player))

    async def room_for_key(self, player: str, key: str, room: str) -> str:
        """The room that this key first named, which is `room` if it is new."""
        name = keys.created_room(player, key)
        _, first = await self._connection.many(
            [("SET", name, room, "NX", "PX", DAY), ("GET", name)]
        )
        return str(first.decode())

    async def _note_visit(self, person: Person, device: str, now: int) -> None:
        connection, own = self._connection.unconfirmed, keys.player(person.id)
        is_first_today, _ = await asyncio.gather(
            lua.visit(connection, own.account, device=device, now=now, today=day_of(now)),
            lua.keep_player(connection, own, lifetime=self._lifetimes.idle),
        )
        topics.announce(self._connection, topics.PLAYER + person.id)
        if is_first_today and not person.bot:
            await self.activity.count("returning")


def new_token(player: str) -> str:
    return f"{player}.{secrets.token_urlsafe(24)}"


def banned_error() -> RequestError:
    return RequestError("unauthorized", "this player is banned", "banned")


def unknown_token_error() -> RequestError:
    message = "the token is unknown, has expired, or was signed out"
    return RequestError("unauthorized", message, "unknown_token")


def _account(player: str, fields: list[bytes]) -> Account:
    name, bot, banned, seen, locked, moderator, recovery = fields
    return Account(
        Person(PlayerId(player), name.decode(), bot == b"1"),
        banned=banned == b"1",
        seen=int(seen or 0),
        locked=locked == b"1",
        moderator=moderator == b"1",
        has_recovery_code=recovery is not None,
    )
