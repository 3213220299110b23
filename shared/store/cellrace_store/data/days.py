"""Each day's attempts and leaderboard, and the days on which each player has a ranked result."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import msgspec

from cellrace_protocol.bodies.daily import Attempt
from cellrace_protocol.limits import LIVE_MS
from cellrace_store import keys, topics
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.clock import DAY, Clock, day_start
from cellrace_store.data import boards
from cellrace_store.data.boards import TIES, Answer, Question, Ranked, Standing, merit
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.results import Attempted

# The last stage of a closed day, which is sealed against change, copied, and dropped from Redis.
ARCHIVED = b"archived"
STRUCK = "struck:"
RUNNERS_LOOKED_AT = 200

Cause = Literal["struck", "banned"]


class Days:
    def __init__(self, connection: Connection, archive: ArchiveLink, clock: Clock) -> None:
        self._connection = connection
        self._archive = archive
        self._clock = clock

    async def attempt(self, day: str, player: str) -> Attempt:
        topics.depend_on(topics.PLAYER + player)
        own = keys.day(day)
        stored, forfeited, stage, struck = await self._connection.many(
            [
                ("HGET", own.attempts, player),
                ("SISMEMBER", own.forfeits, player),
                ("HGET", keys.day(day).state, "stage"),
                ("HEXISTS", keys.player(player).days, STRUCK + day),
            ]
        )
        if stage == ARCHIVED:
            for row in await self._archive.read(lambda sql: sql.days.of_players(day, [player])):
                stored = f"{row.state} {row.room}".encode()
        return _attempt(day, stored or (b"forfeited" if forfeited else b"unused"), bool(struck))

    async def claim(self, day: str, player: str, room: str | None) -> Attempt:
        """Begin an unused attempt in this room, or with no room forfeit it. Return what stands."""
        own, now = keys.day(day), self._clock.now()
        stored = await lua.claim(
            self._connection, own, player=player, room=room or "", now=now, forfeit_ms=2 * DAY
        )
        topics.announce(self._connection, topics.PLAYER + player, topics.ATTEMPTS + day)
        return _attempt(day, stored)

    async def end_attempt(self, day: str, player: str, room: str) -> None:
        await lua.end_attempt(self._connection, keys.day(day), player=player, room=room)
        topics.announce(self._connection, topics.PLAYER + player, topics.LIVE + day)

    async def rank(self, result: Attempted) -> bool:
        """Put a result on the leaderboard and in the streak, if it is that player's attempt."""
        earliness = max(0, TIES - 1 - max(0, result.at - day_start(result.day)))
        time = result.times[-1] / 1000 if result.times else None
        entry = msgspec.msgpack.encode(Standing(result.room, result.seat, result.tally, time))
        own, score = keys.day(result.day), merit(result.tally) * TIES + earliness
        if not await lua.end_attempt(
            self._connection, own, player=result.player, room=result.room, merit=score, entry=entry
        ):
            return False
        topics.announce(self._connection, topics.BOARD + result.day, topics.LIVE + result.day)
        await self._set_day(result.player, result.day, int(result.tally.status == "won"))
        return True

    async def begun(self, days: list[str]) -> list[int]:
        """How many players have an attempt on each day, but for the struck, banned and deleted."""
        return [await self._begun(day) for day in days]

    async def _begun(self, day: str) -> int:
        topics.depend_on(topics.ATTEMPTS + day)
        attempts, hidden = keys.day(day).attempts, [*await self._hidden(day)]
        count, *held = await self._connection.many(
            [("HLEN", attempts), *(("HEXISTS", attempts, player) for player in hidden)]
        )
        if await self.stage(day) == ARCHIVED:
            return await self._archive.read(lambda sql: sql.days.players(day, hidden))
        return int(count - sum(held))

    async def note_present(self, day: str, attempts: Sequence[tuple[str, str]]) -> None:
        """The players of these running attempts, each a room and its player, are connected."""
        now = self._clock.now()
        scored = [part for room, player in attempts for part in (str(now), f"{room} {player}")]
        await self._connection.unconfirmed.call("ZADD", keys.day(day).running, "XX", *scored)
        topics.announce(self._connection, topics.LIVE + day)

    async def running(self, day: str, limit: int) -> tuple[int, list[tuple[str, str]]]:
        """How many running attempts are live, and the room and player of some of them."""
        topics.depend_on(topics.ATTEMPTS + day, topics.LIVE + day)
        key, since = keys.day(day).running, self._clock.now() - LIVE_MS
        total, members = await self._connection.many(
            [
                ("ZCOUNT", key, since, "+inf"),
                ("ZREVRANGEBYSCORE", key, "+inf", since, "LIMIT", 0, RUNNERS_LOOKED_AT),
            ]
        )
        hidden = await self._hidden(day)
        # The order of ids keeps the same ones in the list while their times of presence change.
        parts = (member.decode().partition(" ") for member in sorted(members))
        shown = [(room, player) for room, _, player in parts if player not in hidden]
        return total - len(members) + len(shown), shown[:limit]

    async def page(self, day: str, offset: int, limit: int) -> tuple[int, list[Ranked]]:
        return (await self.look(day, offset, limit, []))[:2]

    async def ranks(self, day: str, players: Sequence[str]) -> list[Ranked]:
        """The results of those of the players who have one. Equal results share a rank."""
        return (await self.look(day, 0, 0, players)).of_players if players else []

    async def look(self, day: str, offset: int, limit: int, players: Sequence[str]) -> Answer:
        """A page of the leaderboard, and the results of some players, wherever they stand."""
        topics.depend_on(topics.BOARD + day)
        question = Question(day, await self._hidden(day), offset, limit, players)
        if await self.stage(day) != ARCHIVED:
            answer = await boards.ask_redis(self._connection, question)
            if await self.stage(day) != ARCHIVED:
                return answer
        return await boards.ask_archive(self._archive, question)

    async def stage(self, day: str) -> bytes | None:
        stage: bytes | None = await self._connection.call("HGET", keys.day(day).state, "stage")
        return stage

    async def of_player(self, player: str) -> dict[str, bool]:
        """For each day with a ranked result that is not struck, whether it was a win."""
        fields = await self._fields(player)
        wins = {**await self._archived_wins(player), **{d: w == "1" for d, w in fields.items()}}
        return {
            day: won
            for day, won in sorted(wins.items())
            if won is not None and not day.startswith(STRUCK) and STRUCK + day not in fields
        }

    async def is_struck(self, day: str | None, player: str) -> bool:
        """`day` is None for a game that is no ranked attempt."""
        return day is not None and day in await self.struck(player)

    async def struck(self, player: str) -> list[str]:
        fields = await self._fields(player)
        return sorted(field.removeprefix(STRUCK) for field in fields if field.startswith(STRUCK))

    async def strike(self, day: str, player: str) -> bool:
        """Hide an attempt from the leaderboard and the streak. False where there is none."""
        if (await self.attempt(day, player)).room is None:
            return False
        await self._set_day(player, STRUCK + day, 1)
        await self._set_hidden([day], player, "struck", True)
        return True

    async def unstrike(self, day: str, player: str) -> bool:
        """False where the attempt is not struck."""
        await self._set_hidden([day], player, "struck", False)
        was_struck = await self._connection.call("HDEL", keys.player(player).days, STRUCK + day)
        topics.announce(self._connection, topics.PLAYER + player)
        return bool(was_struck)

    async def set_banned(self, player: str, banned: bool) -> None:
        """Hide all of a player's results, or show those that are not struck."""
        days = await self.dealt()
        if banned:
            held = await self._connection.many(("HGET", keys.day(d).attempts, player) for d in days)
            # Marks on days that the player missed only cost readers time, so a ban need not wait.
            with suppress(ArchiveUnavailable):
                archived = await self._archived_wins(player)
                days = [d for d, found in zip(days, held, strict=True) if found or d in archived]
        await self._set_hidden(days, player, "banned", banned)

    async def dealt(self) -> list[str]:
        """Every day that has had a deal, oldest first."""
        days = await self._connection.call("HKEYS", keys.DAILY_DEALS)
        return sorted(day for day in map(bytes.decode, days) if day <= self._clock.today())

    async def forget(self, day: str, player: str) -> None:
        """Erase what Redis has of the player on this day."""
        await lua.forget_attempt(self._connection, keys.day(day), player=player)
        self.announce([day])

    def announce(self, days: Sequence[str]) -> None:
        """Tell gateways that a player has gone from these days, or has come back to them."""
        kinds = (topics.ATTEMPTS, topics.BOARD)
        topics.announce(self._connection, *(kind + day for kind in kinds for day in days))

    async def _set_hidden(self, days: Sequence[str], player: str, cause: Cause, hide: bool) -> None:
        member = f"{player} {cause}"
        await self._connection.many(
            ("ZADD", keys.day(day).hidden, 0, member)
            if hide
            else ("ZREM", keys.day(day).hidden, member)
            for day in days
        )
        self.announce(days)

    async def _hidden(self, day: str) -> set[str]:
        members = await self._connection.call("ZRANGE", keys.day(day).hidden, 0, -1)
        return {member.decode().partition(" ")[0] for member in members}

    async def _fields(self, player: str) -> dict[str, str]:
        topics.depend_on(topics.PLAYER + player)
        stored = await self._connection.call("HGETALL", keys.player(player).days)
        return {field.decode(): value.decode() for field, value in stored.items()}

    async def _archived_wins(self, player: str) -> dict[str, bool | None]:
        return await self._archive.read(lambda sql: sql.days.wins(player))

    async def _set_day(self, player: str, field: str, value: int) -> None:
        own = keys.player(player)
        await lua.set_if_player(self._connection, own.account, own.days, field=field, value=value)
        topics.announce(self._connection, topics.PLAYER + player)


def _attempt(day: str, stored: bytes, struck: bool = False) -> Attempt:
    # Format 1 struck a result by deleting it, and left this state in its place.
    state, _, room = stored.decode().partition(" ")
    fields = {"day": day, "state": "ended" if state == "struck" else state, "room": room or None}
    return msgspec.convert({**fields, "struck": struck or state == "struck"}, Attempt)
