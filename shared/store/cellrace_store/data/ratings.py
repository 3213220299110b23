"""Ratings from quick matches, and the ladder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec

from cellrace_archive.rows import RatingRow
from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_store import keys
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.clock import Clock
from cellrace_store.data.chores import Chores
from cellrace_store.errors import StoreUnavailable
from cellrace_store.lifetimes import Lifetimes
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Argument

HISTORY = 200
TRIES = 10
# A rating settles after 9 even races, or after 12 wins in a row over newcomers.
SETTLED_SIGMA = 6.5
# On the ladder, this puts every provisional rating below every settled one.
PROVISIONAL_HANDICAP = 1_000_000
HIDDEN = "cr:{ratings}:hidden"
# When the newest race that has left Redis ended.
ARCHIVED_TO = "cr:{ratings}:archived_to"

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
    def __init__(
        self, connection: Connection, archive: ArchiveLink, clock: Clock, lifetimes: Lifetimes
    ) -> None:
        self._connection = connection
        self._archive = archive
        self._clock = clock
        self._lifetimes = lifetimes
        self._chores = Chores(connection)

    async def skill(self, player: str) -> Skill:
        return _skill(await self._connection.call("HGET", keys.SKILLS, player))

    async def apply(
        self, room: str, at: int, players: list[str], rate: Callable[[list[Skill]], list[Skill]]
    ) -> None:
        """Replace the players' skills by what `rate` makes of them, once for each room."""
        touched = [keys.SKILLS, keys.LADDER, HIDDEN, ARCHIVED_TO, keys.rated_race(room)]
        touched += map(keys.rating_history, players)
        has_archive = self._archive.name is not None
        for _ in range(TRIES):
            archived_to = await self._connection.call("GET", ARCHIVED_TO) or b"0"
            if at <= int(archived_to) and await self.changes(room):
                break
            stored = await self._connection.call("HMGET", keys.SKILLS, *players)
            before = [_skill(each) for each in stored]
            changes = []
            arguments: list[Argument] = []
            for player, data, old, new in zip(players, stored, before, rate(before), strict=True):
                changes.append(RatingChange(player, room, at, old.rating, new.rating))
                arguments += (player, data or b"", _encode(new), new.ladder_score)
                arguments.append(_encode(changes[-1]))
            # With an archive, changes leave Redis only by moving there.
            head = (_encode(changes), self._lifetimes.game, 0 if has_archive else HISTORY)
            if await self._connection.run("rate", touched, *head, at, archived_to, *arguments):
                break
        else:
            raise StoreUnavailable(f"the ratings of {room} kept changing")
        if has_archive:
            due = max(at, self._clock.now()) + self._lifetimes.linger
            await self._chores.add_lists(players, due)

    async def changes(self, room: str) -> list[RatingChange]:
        """What a race did to its players' ratings, in the order of their seats."""
        if stored := await self._connection.call("GET", keys.rated_race(room)):
            return decode_changes(stored)
        if await self._connection.call("GET", ARCHIVED_TO) is None:
            return []
        return list(map(change_of, await self._archive.read(lambda s: s.ratings.of_room(room))))

    async def history(self, player: str) -> list[RatingChange]:
        """The latest changes, oldest first."""
        before, stored = await self.unarchived(player, -HISTORY, -1)
        recent = list(map(decode_change, stored))
        if before <= 0 or len(recent) == HISTORY or not await self._archive.is_bound():
            return recent
        rows = await self._archive.read(lambda sql: sql.ratings.latest(player, HISTORY))
        return [*(change_of(row) for row in rows if row.races < before), *recent][-HISTORY:]

    async def unarchived(self, player: str, first: int, last: int) -> tuple[int, list[bytes]]:
        """How many of the player's changes have left Redis, and a range of those that have not."""
        touched = [keys.SKILLS, keys.rating_history(player)]
        skill, held, stored = await self._connection.run(
            "rating_history", touched, player, first, last
        )
        return _skill(skill).races - held, stored

    async def page(self, offset: int, limit: int) -> tuple[int, list[Placed]]:
        total, players = await self._connection.page(keys.LADDER, offset, limit)
        return total, await self.ranks([player.decode() for player in players])

    async def ranks(self, players: Sequence[str]) -> list[Placed]:
        """The places of those of the players who are rated, and not hidden."""
        if not players:
            return []
        stored, hidden = await self._connection.many(
            ("HMGET", key, *players) for key in (keys.SKILLS, HIDDEN)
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
            arguments = (player, int(hide), stored or b"", _skill(stored).ladder_score)
            touched = [keys.SKILLS, keys.LADDER, HIDDEN]
            if await self._connection.run("hide_rating", touched, *arguments):
                return
        raise StoreUnavailable(f"the rating of {player} kept changing")

    async def forget(self, player: str) -> None:
        await self._connection.many(
            [
                ("ZREM", keys.LADDER, player),
                ("HDEL", keys.SKILLS, player),
                ("HDEL", HIDDEN, player),
                ("DEL", keys.rating_history(player)),
            ]
        )

    async def rescore(self) -> None:
        """Put a ladder of format 1, which knew no provisional ratings, into today's order."""
        cursor = None
        while cursor != 0:
            cursor, skills = await self._connection.call(
                "HSCAN", keys.SKILLS, cursor or 0, "COUNT", 1000
            )
            flat = [part for p, data in skills.items() for part in (_skill(data).ladder_score, p)]
            if flat:
                await self._connection.call("ZADD", keys.LADDER, "XX", *flat)


decode_change = msgspec.msgpack.Decoder(RatingChange).decode
decode_changes = msgspec.msgpack.Decoder(list[RatingChange]).decode


def change_of(row: RatingRow) -> RatingChange:
    return RatingChange(row.player, row.room, row.at, row.before, row.after)


def _skill(stored: bytes | None) -> Skill:
    return msgspec.msgpack.decode(stored, type=Skill) if stored else Skill()
