"""Ratings from quick matches and duels, and the ladder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec

from cellrace_archive.rows import RatingRow
from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_protocol.ids import PlayerId
from cellrace_store import keys, topics
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.clock import Clock
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Argument

HISTORY = 200
TRIES = 10
# A rating settles after 9 even races, or after 12 wins in a row over newcomers.
SETTLED_SIGMA = 6.5
# On the ladder, this puts every provisional rating below every settled one.
PROVISIONAL_HANDICAP = 1_000_000
# A rated race stays in Redis this long after it is archived, so that it is not rated twice.
REMEMBERED_MS = 3_600_000

_LADDER_KEYS = (keys.SKILLS, keys.LADDER, keys.HIDDEN_RATINGS)
_encode = msgspec.msgpack.encode


class Skill(msgspec.Struct, array_like=True):
    """openskill's estimate of a player; the defaults are its own."""

    mu: float = 25.0
    sigma: float = 25.0 / 3
    races: int = 0

    @property
    def rating(self) -> int:
        return round(1500 + 40 * (self.mu - 25))

    @property
    def provisional(self) -> bool:
        return self.sigma > SETTLED_SIGMA

    @property
    def ladder_score(self) -> int:
        return self.rating - PROVISIONAL_HANDICAP * self.provisional


@dataclass(frozen=True)
class Placed:
    rank: int
    player: str
    skill: Skill


class Ratings:
    def __init__(self, connection: Connection, archive: ArchiveLink, clock: Clock) -> None:
        self._connection = connection
        self._archive = archive
        self._clock = clock

    async def skill(self, player: str) -> Skill:
        topics.depend_on(topics.PLAYER + player)
        return _skill(await self._connection.call("HGET", keys.SKILLS, player))

    async def apply(
        self, room: str, at: int, players: list[str], rate: Callable[[list[Skill]], list[Skill]]
    ) -> None:
        """Replace the players' skills by what `rate` makes of them, once for each room."""
        if at < self._clock.now() - REMEMBERED_MS and await self.changes(room):
            return
        touched = [*_LADDER_KEYS, keys.UNARCHIVED_RATINGS, keys.rated_race(room)]
        for _ in range(TRIES):
            stored = await self._connection.call("HMGET", keys.SKILLS, *players)
            before = [_skill(each) for each in stored]
            rows: list[RatingRow] = []
            arguments: list[Argument] = []
            for player, data, old, new in zip(players, stored, before, rate(before), strict=True):
                rows.append(
                    RatingRow(room, player, len(rows), old.races, at, old.rating, new.rating)
                )
                arguments += (player, data or b"", _encode(new), new.ladder_score)
            changes = _encode(list(map(change_of, rows)))
            if await lua.rate(
                self._connection,
                touched,
                room=room,
                changes=changes,
                rows=_encode(rows),
                players=arguments,
            ):
                rated = (topics.PLAYER + player for player in players)
                topics.announce(self._connection, topics.LADDER, topics.LOG + room, *rated)
                return
        raise StoreUnavailable(f"the ratings of {room} kept changing")

    async def changes(self, room: str) -> list[RatingChange]:
        """What a race did to its players' ratings, in the order of their seats."""
        topics.depend_on(topics.LOG + room)
        if stored := await self._connection.call("GET", keys.rated_race(room)):
            return decode_changes(stored)
        return list(map(change_of, await self._archive.read(lambda s: s.ratings.of_room(room))))

    async def history(self, player: PlayerId) -> list[RatingChange]:
        """The latest changes, oldest first."""
        rows = await self._archive.read(lambda sql: sql.ratings.latest(player, HISTORY), [player])
        return list(map(change_of, rows))

    async def page(self, offset: int, limit: int) -> tuple[int, list[Placed]]:
        topics.depend_on(topics.LADDER)
        total, players = await self._connection.page(keys.LADDER, offset, limit)
        return total, await self.ranks([player.decode() for player in players])

    async def ranks(self, players: Sequence[str]) -> list[Placed]:
        """The places of those of the players who are rated, and not hidden."""
        if not players:
            return []
        topics.depend_on(topics.LADDER)
        stored, hidden = await self._connection.many(
            ("HMGET", key, *players) for key in (keys.SKILLS, keys.HIDDEN_RATINGS)
        )
        skills = {
            player: _skill(data)
            for player, data, is_hidden in zip(players, stored, hidden, strict=True)
            if data and not is_hidden
        }
        ahead = await self._connection.many(
            ("ZCOUNT", keys.LADDER, f"({skill.ladder_score}", "+inf") for skill in skills.values()
        )
        return [
            Placed(count + 1, player, skill)
            for count, (player, skill) in zip(ahead, skills.items(), strict=True)
        ]

    async def set_hidden(self, player: str, hide: bool) -> None:
        """Take a player off the ladder, or put them back. Their skill stays."""
        for _ in range(TRIES):
            stored = await self._connection.call("HGET", keys.SKILLS, player)
            if await lua.hide_rating(
                self._connection,
                _LADDER_KEYS,
                player=player,
                hide=hide,
                skill=stored or b"",
                score=_skill(stored).ladder_score,
            ):
                topics.announce(self._connection, topics.LADDER)
                return
        raise StoreUnavailable(f"the rating of {player} kept changing")

    async def forget(self, player: str) -> None:
        await self._connection.many(
            [
                ("ZREM", keys.LADDER, player),
                ("HDEL", keys.SKILLS, player),
                ("HDEL", keys.HIDDEN_RATINGS, player),
            ]
        )
        topics.announce(self._connection, topics.LADDER)


decode_changes = msgspec.msgpack.Decoder(list[RatingChange]).decode


def change_of(row: RatingRow) -> RatingChange:
    return RatingChange(row.player, row.room, row.at, row.before, row.after)


def _skill(stored: bytes | None) -> Skill:
    return msgspec.msgpack.decode(stored, type=Skill) if stored else Skill()
