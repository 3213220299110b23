"""Each day's attempts and leaderboard."""

from dataclasses import dataclass

import msgspec

from cellrace_protocol.bodies.daily import Attempt
from cellrace_protocol.shapes import Tally
from cellrace_store import keys
from cellrace_store.clock import DAY, Clock, day_start
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.results import Attempted

# A score in the sorted set is merit × TIES + a remainder that lists earlier results first.
TIES = 100_000_000


class Standing(msgspec.Struct, array_like=True):
    room: str
    seat: int
    tally: Tally


@dataclass(frozen=True)
class Ranked:
    rank: int
    player: str
    standing: Standing


def merit(tally: Tally) -> int:
    """Wins without hints, then wins with hints, then the rest by cards home; each by score."""
    tier = 0 if tally.status != "won" else 1 if tally.hints else 2
    return (tier * 100 + tally.home) * 10_000 + tally.score


class Days:
    def __init__(self, connection: Connection, clock: Clock) -> None:
        self._connection = connection
        self._clock = clock

    async def attempt(self, day: str, player: str) -> Attempt:
        own = keys.day(day)
        stored, forfeited = await self._connection.many(
            [("HGET", own.attempts, player), ("SISMEMBER", own.forfeits, player)]
        )
        return _attempt(day, stored or (b"forfeited" if forfeited else b"unused"))

    async def claim(self, day: str, player: str, room: str | None) -> Attempt:
        """Begin an unused attempt in this room, or with no room forfeit it. Return what stands."""
        own = keys.day(day)
        stored = await self._connection.run(
            "claim",
            [own.attempts, own.forfeits, own.running],
            *(player, room or "", self._clock.now(), 2 * DAY),
        )
        return _attempt(day, stored)

    async def end_attempt(self, day: str, player: str, room: str) -> None:
        await self._connection.run("end_attempt", _board_keys(day), player, room)

    async def rank(self, result: Attempted) -> bool:
        """Put a result on the leaderboard, if it is that player's attempt and was not struck."""
        earliness = max(0, TIES - 1 - max(0, result.at - day_start(result.day)))
        entry = msgspec.msgpack.encode(Standing(result.room, result.seat, result.tally))
        arguments = (result.player, result.room, merit(result.tally) * TIES + earliness, entry)
        return bool(await self._connection.run("end_attempt", _board_keys(result.day), *arguments))

    async def strike(self, day: str, player: str) -> bool:
        return bool(await self._connection.run("strike", _board_keys(day), player))

    async def begun(self, days: list[str]) -> list[int]:
        return await self._connection.many(("HLEN", keys.day(day).attempts) for day in days)

    async def running(self, day: str, limit: int) -> tuple[int, list[tuple[str, str]]]:
        """How many attempts run, and the room and player of those begun last."""
        total, members = await self._connection.page(keys.day(day).running, 0, limit)
        parts = (member.decode().partition(" ") for member in members)
        return total, [(room, player) for room, _, player in parts]

    async def page(self, day: str, offset: int, limit: int) -> tuple[int, list[Ranked]]:
        total, players = await self._connection.page(keys.day(day).board, offset, limit)
        return total, await self.ranks(day, [player.decode() for player in players])

    async def ranks(self, day: str, players: list[str]) -> list[Ranked]:
        """The results of those of the players who have one. Equal results share a rank."""
        own = keys.day(day)
        stored = await self._connection.call("HMGET", own.entries, *players) if players else []
        standings = {
            player: msgspec.msgpack.decode(entry, type=Standing)
            for player, entry in zip(players, stored, strict=True)
            if entry
        }
        merits = list({merit(standing.tally) for standing in standings.values()})
        counts = await self._connection.many(
            ("ZCOUNT", own.board, (each + 1) * TIES, "+inf") for each in merits
        )
        ahead = dict(zip(merits, counts, strict=True))
        return [
            Ranked(ahead[merit(standing.tally)] + 1, player, standing)
            for player, standing in standings.items()
        ]


def _board_keys(day: str) -> list[str]:
    own = keys.day(day)
    return [own.attempts, own.running, own.board, own.entries]


def _attempt(day: str, stored: bytes) -> Attempt:
    state, _, room = stored.decode().partition(" ")
    fields = {"day": day, "state": "ended" if state == "struck" else state, "room": room or None}
    return msgspec.convert(fields, Attempt)
