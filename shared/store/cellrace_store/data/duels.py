"""Keeps duels, and the lists that lead to them. A duel and its lists change in one step."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import msgspec

from cellrace_protocol.errors import RequestError
from cellrace_store import keys, topics
from cellrace_store.clock import DAY, Clock
from cellrace_store.data.pairs import Pairs
from cellrace_store.errors import StoreUnavailable
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Call
from cellrace_store.schema.commands import Person
from cellrace_store.schema.duels import DuelRecord

TRIES = 20
# An ended duel is kept this long. Its games and its place in the pair's record are in the archive.
KEPT_MS = 30 * DAY
ENDED_OF_A_PLAYER = 1000

_decode = msgspec.msgpack.Decoder(DuelRecord).decode


class Offer(NamedTuple):
    """An open duel that can be taken. It is a member of its pool as one text."""

    created_at: int
    rating: int
    duel: str
    maker: str

    @property
    def member(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def of(cls, member: bytes) -> "Offer":
        created_at, rating, duel, maker = member.decode().split(":")
        return cls(int(created_at), int(rating), duel, maker)


class Holdings(NamedTuple):
    """A player's undecided duels, oldest first, and the `ids` that their list had when read."""

    player: str
    ids: list[str]
    duels: list[DuelRecord]


class Duels:
    def __init__(self, connection: Connection, clock: Clock, pairs: Pairs) -> None:
        # A duel that a player is shown, or that a room acts on, must outlive a failover.
        self._connection = connection.confirmed
        self._clock = clock
        self._pairs = pairs

    async def get(self, duel_id: str) -> DuelRecord:
        found = await self.get_many([duel_id] if keys.is_duel_id(duel_id) else [])
        if not found:
            raise _no_such_duel_error()
        return found[0]

    async def get_many(self, ids: Sequence[str]) -> list[DuelRecord]:
        """Those that exist, as they stand now."""
        topics.depend_on(*(topics.DUEL + each for each in ids))
        stored = await self._connection.many(("GET", keys.duel(each)) for each in ids)
        return [self._current(data) for data in stored if data]

    async def holdings(self, player: str) -> Holdings:
        ids = await self._ids(player, keys.duels_of(player).undecided, 0, -1)
        duels = await self.get_many(ids)
        return Holdings(player, ids, [d for d in duels if d.side_of(player) and not d.outcome])

    async def page(self, player: str, offset: int, limit: int) -> tuple[int, list[DuelRecord]]:
        """How many the player has, and a page: their turn, then waiting, then newest ended."""
        ids = await self._ids(player, keys.duels_of(player).undecided, 0, -1)
        # Those that have just expired are among these until the daily service has moved them.
        first = [duel for duel in await self.get_many(ids) if duel.side_of(player)]
        first.sort(key=lambda d: (not d.is_turn_of(player), bool(d.outcome), d.due_at or 0))
        page, key = first[offset : offset + limit], keys.duels_of(player).ended
        since = self._clock.now() - KEPT_MS
        total = await self._connection.call("ZCOUNT", key, since, "+inf")
        rest = ("LIMIT", max(0, offset - len(first)), limit - len(page))
        ended = await self._ids(player, key, "+inf", since, "BYSCORE", "REV", *rest)
        return len(first) + total, page + await self.get_many([e for e in ended if e not in ids])

    async def unread(self, player: str, limit: int) -> list[DuelRecord]:
        """The latest duels whose end the player has not been shown."""
        key = keys.duels_of(player).unread
        return await self.get_many(await self._ids(player, key, 0, limit - 1, "REV"))

    async def mark_read(self, player: str, duel_id: str) -> None:
        await self._connection.call("ZREM", keys.duels_of(player).unread, duel_id)
        topics.announce(self._connection, topics.DUELS + player)

    async def count_undecided(self, player: str) -> int:
        return int(await self._connection.call("ZCARD", keys.duels_of(player).undecided))

    async def of_key(self, player: str, key: str) -> DuelRecord | None:
        """The duel that a request with this key was given, if it is still the player's."""
        duel_id = await self._connection.call("GET", keys.duel_of_key(player, key))
        found = await self.get_many([duel_id.decode()] if duel_id else [])
        return found[0] if found and found[0].side_of(player) else None

    async def offers(self, taker: Person, rating: int, count: int) -> set[Offer]:
        """Up to `count` each of the nearest above this rating, the nearest below and the oldest."""
        by_rating, by_age = keys.duel_pool(taker.id, taker.bot)
        found = await self._connection.many(
            [
                ("ZRANGE", by_rating, rating, "+inf", "BYSCORE", "LIMIT", 0, count),
                ("ZRANGE", by_rating, f"({rating}", "-inf", "BYSCORE", "REV", "LIMIT", 0, count),
                ("ZRANGE", by_age, 0, count - 1),
            ]
        )
        return {Offer.of(member) for members in found for member in members}

    async def add(self, duel: DuelRecord, maker: Holdings, key: str | None) -> bool:
        """Store a new duel, unless its maker's duels have changed since they were read."""
        return await self._write(b"", duel, maker, key)

    async def take(self, duel_id: str, taker: Holdings, key: str | None) -> DuelRecord | None:
        """None where someone else was first, or the taker's duels have changed meanwhile."""
        stored = await self._connection.call("GET", keys.duel(duel_id))
        if stored is None or not (duel := self._current(stored)).can_be_taken:
            return None
        duel.take(taker.player, self._clock.now())
        return duel if await self._write(stored, duel, taker, key) else None

    async def change(self, duel_id: str, apply: Callable[[DuelRecord, int], None]) -> DuelRecord:
        """Store what `apply` makes of the duel and the time, trying again if another was first."""
        for _ in range(TRIES):
            stored = await self._connection.call("GET", keys.duel(duel_id))
            if stored is None:
                await self._connection.call("ZREM", keys.DUELS_DUE, duel_id)
                raise _no_such_duel_error()
            duel = self._current(stored)
            apply(duel, self._clock.now())
            if duel == _decode(stored) or await self._write(stored, duel):
                return duel
        raise StoreUnavailable(f"the duel {duel_id} kept changing")

    async def due(self, limit: int) -> list[str]:
        """Some duels that need the daily service. Each comes again until it no longer does."""
        now = self._clock.now()
        due = await self._connection.unconfirmed.call(
            "ZRANGE", keys.DUELS_DUE, "-inf", now, "BYSCORE", "LIMIT", 0, limit
        )
        return [each.decode() for each in due]

    async def put_off(self, duel_id: str, delay: int) -> None:
        """Let the others that are due go before a decided duel that could not be settled yet."""
        await self._connection.call(
            "ZADD", keys.DUELS_DUE, "XX", self._clock.now() + delay, duel_id
        )

    async def withdraw(self, player: str) -> None:
        """Take a banned or deleted player out of the duels that wait."""
        for duel in (await self.holdings(player)).duels:
            await self.change(duel.id, lambda duel, now: duel.do_without(player, now))

    async def forget(self, player: str) -> None:
        await self.withdraw(player)
        await self._connection.call("DEL", *keys.duels_of(player))

    def _current(self, stored: bytes) -> DuelRecord:
        duel = _decode(stored)
        duel.advance(self._clock.now())
        return duel

    async def _ids(self, player: str, key: str, *selection: str | int) -> list[str]:
        topics.depend_on(topics.DUELS + player)
        return [each.decode() for each in await self._connection.call("ZRANGE", key, *selection)]

    async def _write(
        self, stored: bytes, duel: DuelRecord, asker: Holdings | None = None, key: str | None = None
    ) -> bool:
        old = _decode(stored) if stored else None
        calls = [*_entries_changed(old, duel), *self._ending(old, duel)]
        lifetime = ("PX", KEPT_MS) if duel.is_settled else ()
        calls.append(("SET", keys.duel(duel.id), msgspec.msgpack.encode(duel), *lifetime))
        if asker and key is not None:
            calls.append(("SET", keys.duel_of_key(asker.player, key), duel.id, "PX", DAY))
        is_written = await lua.write_duel(
            self._connection,
            keys.duel(duel.id),
            keys.duels_of(asker.player if asker else "").undecided,
            list({str(call[1]) for call in calls}),
            stored=stored,
            ids="".join(asker.ids) if asker else "*",
            calls=[part for call in calls for part in (len(call), *call)],
        )
        players = {*duel.players, *(old.players if old else ())}
        topics.announce(
            self._connection, topics.DUEL + duel.id, *(topics.DUELS + p for p in players)
        )
        return is_written

    def _ending(self, old: DuelRecord | None, duel: DuelRecord) -> Iterable[Call]:
        """The calls that tell the players of a duel's end, and count it among the pair's."""
        if duel.ended_at is None or (old and old.outcome):
            return
        for player in duel.players:
            own = keys.duels_of(player)
            for key in (own.ended,) if player == duel.declined_by else (own.ended, own.unread):
                yield "ZADD", key, duel.ended_at, duel.id
                yield "ZREMRANGEBYRANK", key, 0, -ENDED_OF_A_PLAYER - 1
                yield "PEXPIRE", key, KEPT_MS
        if duel.is_rated:
            yield from self._pairs.counting(duel.players, duel.race, duel.ended_at)


def _entries(duel: DuelRecord | None) -> dict[tuple[str, str], int]:
    """The sorted sets that list a duel as it stands: for each key and member, the score."""
    entries: dict[tuple[str, str], int] = {}
    if duel is None:
        return entries
    if duel.due_at is not None:
        entries[keys.DUELS_DUE, duel.id] = duel.due_at
    for player in duel.players if duel.outcome is None else ():
        entries[keys.duels_of(player).undecided, duel.id] = duel.created_at
    if duel.can_be_taken:
        member = Offer(duel.created_at, duel.rating, duel.id, duel.players[0]).member
        by_rating, by_age = keys.duel_pool(duel.players[0], duel.is_for_bots)
        entries[by_rating, member], entries[by_age, member] = duel.rating, duel.created_at
    return entries


def _entries_changed(old: DuelRecord | None, new: DuelRecord) -> Iterable[Call]:
    before, after = _entries(old), _entries(new)
    for key, member in before.keys() - after.keys():
        yield "ZREM", key, member
    for (key, member), score in after.items() - before.items():
        yield "ZADD", key, score, member


def _no_such_duel_error() -> RequestError:
    return RequestError("not_found", "there is no such duel, or it ended long ago")
