"""Ratings from quick matches, and the ladder."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_store import keys
from cellrace_store.errors import StoreUnavailable
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Argument

HISTORY = 200
TRIES = 10

_encode = msgspec.msgpack.encode


class Skill(msgspec.Struct, array_like=True):
    """openskill's estimate of a player; the defaults are its own."""

    mu: float = 25.0
    sigma: float = 25.0 / 3
    races: int = 0

    @property
    def rating(self) -> int:
        return round(1500 + 40 * (self.mu - 25))


@dataclass(frozen=True)
class Placed:
    rank: int
    player: str
    skill: Skill


class Ratings:
    def __init__(self, connection: Connection, lifetimes: Lifetimes) -> None:
        self._connection = connection
        self._lifetimes = lifetimes

    async def skill(self, player: str) -> Skill:
        return _skill(await self._connection.call("HGET", keys.SKILLS, player))

    async def apply(
        self, room: str, at: int, players: list[str], rate: Callable[[list[Skill]], list[Skill]]
    ) -> None:
        """Replace the players' skills by what `rate` makes of them, once for each room."""
        touched = [keys.SKILLS, keys.LADDER, keys.rated_race(room)]
        touched += map(keys.rating_history, players)
        for _ in range(TRIES):
            stored = await self._connection.call("HMGET", keys.SKILLS, *players)
            before = [_skill(each) for each in stored]
            changes = []
            arguments: list[Argument] = []
            for player, data, old, new in zip(players, stored, before, rate(before), strict=True):
                changes.append(RatingChange(player, room, at, old.rating, new.rating))
                arguments += (player, data or b"", _encode(new), new.rating, _encode(changes[-1]))
            head = (_encode(changes), self._lifetimes.game, HISTORY)
            if await self._connection.run("rate", touched, *head, *arguments):
                return
        raise StoreUnavailable(f"the ratings of {room} kept changing")

    async def changes(self, room: str) -> list[RatingChange]:
        stored = await self._connection.call("GET", keys.rated_race(room))
        return msgspec.msgpack.decode(stored, type=list[RatingChange]) if stored else []

    async def history(self, player: str) -> list[RatingChange]:
        stored = await self._connection.call("LRANGE", keys.rating_history(player), 0, -1)
        return [msgspec.msgpack.decode(change, type=RatingChange) for change in stored]

    async def page(self, offset: int, limit: int) -> tuple[int, list[Placed]]:
        total, players = await self._connection.page(keys.LADDER, offset, limit)
        return total, await self.ranks([player.decode() for player in players])

    async def ranks(self, players: list[str]) -> list[Placed]:
        """The places of those of the players who are rated."""
        stored = await self._connection.call("HMGET", keys.SKILLS, *players) if players else []
        skills = {
            player: _skill(data) for player, data in zip(players, stored, strict=True) if data
        }
        ahead = await self._connection.many(
            ("ZCOUNT", keys.LADDER, f"({skill.rating}", "+inf") for skill in skills.values()
        )
        return [
            Placed(count + 1, player, skill)
            for count, (player, skill) in zip(ahead, skills.items(), strict=True)
        ]

    async def forget(self, player: str) -> None:
        await self._connection.many(
            [
                ("ZREM", keys.LADDER, player),
                ("HDEL", keys.SKILLS, player),
                ("DEL", keys.rating_history(player)),
            ]
        )


def _skill(stored: bytes | None) -> Skill:
    return msgspec.msgpack.decode(stored, type=Skill) if stored else Skill()
