"""Each player's games and totals. Redis has the running and the recent, the archive the rest."""

from collections.abc import AsyncIterator, Sequence

import msgspec
from msgspec.structs import replace

from cellrace_protocol.bodies.games import GameSummary, HeadToHead
from cellrace_store import keys
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.clock import Clock
from cellrace_store.data import chores
from cellrace_store.data.chores import Chores
from cellrace_store.data.logs import Logs, record_of
from cellrace_store.data.players import Players
from cellrace_store.data.summaries import age_of, completed, decode_summary, encode_summary
from cellrace_store.data.totals import Totals, decode_totals
from cellrace_store.errors import StoreUnavailable
from cellrace_store.lifetimes import FOREVER, Lifetimes
from cellrace_store.redis.connection import Connection
from cellrace_store.schema.snapshots import BOTS_BY_ID

RUNNING_GAMES = 1000
HEAD_TO_HEAD_GAMES = 1000
PAGE = 200
TRIES = 10


class Games:
    """In an account, `archived_to` is when the player's newest game in the archive ended."""

    def __init__(
        self,
        connection: Connection,
        archive: ArchiveLink,
        players: Players,
        logs: Logs,
        clock: Clock,
        lifetimes: Lifetimes,
    ) -> None:
        self._connection = connection
        self._archive = archive
        self._players = players
        self._logs = logs
        self._clock = clock
        self._lifetimes = lifetimes
        self._chores = Chores(connection)

    async def index(self, player: str, game: GameSummary, counted: bool) -> None:
        """Enter a running or ended game, or replace its entry. A `counted` one counts once."""
        own = keys.player(player)
        if game.ended_at is None:
            await self._connection.run(
                "index_running",
                [own.account, own.games, own.running],
                *(game.room, game.started_at, encode_summary(game), RUNNING_GAMES),
            )
        else:
            await self._index_ended(player, game, counted and not game.practice)
        lifetime = self._lifetimes.game + self._lifetimes.idle
        await self._players.keep(player, FOREVER if _is_kept(game) else lifetime)

    async def running(self, player: str, limit: int = 50) -> list[GameSummary]:
        """The games that began last."""
        return (await self.running_page(player, 0, limit))[1]

    async def running_page(
        self, player: str, offset: int, limit: int
    ) -> tuple[int, list[GameSummary]]:
        key = keys.player(player).running
        while True:
            total, stored = await self._connection.page(key, offset, limit)
            if not await self._drop_dead(key, stored):
                return total, [decode_summary(game) for game in stored]

    async def ended(
        self, player: str, offset: int = 0, limit: int = PAGE
    ) -> tuple[int, list[GameSummary]]:
        """How many there are, and a page of them, newest first."""
        await self.totals(player)
        if not await self._archive.is_bound():
            return await self._ended_in_redis(player, offset, limit)
        recent = await self._recent(player)
        if not await self._has_archived(player):
            return len(recent), recent[offset : offset + limit]
        # Any of the recent games may stand before the page, or on it.
        start, newer = max(0, offset - len(recent)), {g.room: g.ended_at or 0 for g in recent}
        count, stored = await self._archive.read(
            lambda sql: sql.games.page(player, start, offset - start + limit, newer)
        )
        merged = sorted([*recent, *map(decode_summary, stored)], key=age_of, reverse=True)
        return count + len(recent), merged[offset - start : offset - start + limit]

    async def all_ended(self, player: str) -> AsyncIterator[GameSummary]:
        """Newest first, each once, though games end and move to the archive meanwhile."""
        page = (await self.ended(player))[1]
        while page:
            for game in page:
                yield game
            page = await self._older(player, age_of(page[-1]))

    async def best(self, player: str) -> list[GameSummary]:
        """The wins with the highest scores."""
        best, key = (await self.totals(player)).best, keys.player(player).games
        found = await self._connection.many(
            ("ZRANGE", key, each.ended_at, each.ended_at, "BYSCORE") for each in best
        )
        games = {game.room: game for stored in found for game in map(decode_summary, stored)}
        missing = [each.room for each in best if each.room not in games]
        if not await self._archive.is_bound():
            games = {room: games[room] for room in await self._logs.in_redis(list(games))}
        elif missing:
            stored = await self._archive.read(lambda sql: sql.games.of_rooms(player, missing))
            games |= {game.room: game for game in map(decode_summary, stored)}
        return [games[each.room] for each in best if each.room in games]

    async def against(self, player: str, rival: str) -> HeadToHead:
        """The player's latest races in which the rival played too, and not only as a ghost."""
        places = [
            (game.place, other.place)
            for game in (await self.ended(player, 0, HEAD_TO_HEAD_GAMES))[1]
            for other in game.rivals
            if other.player.id == rival and other.kind != "ghost" and game.place
        ]
        # A place is given once it cannot change, so a rival who had none by then came later.
        ahead = sum(theirs is None or own < theirs for own, theirs in places)
        behind = sum(theirs is not None and own > theirs for own, theirs in places)
        return HeadToHead(len(places), ahead, behind)

    async def with_names(self, games: Sequence[GameSummary]) -> list[GameSummary]:
        """The games, with each rival's name as it is now."""
        ids = {rival.player.id for game in games for rival in game.rivals}
        names = BOTS_BY_ID | await self._players.named(ids - BOTS_BY_ID.keys())
        return [
            replace(game, rivals=[replace(r, player=names[r.player.id]) for r in game.rivals])
            for game in games
        ]

    async def totals(self, player: str) -> Totals:
        return decode_totals(await self._stored_totals(player))

    async def keep_best(self, player: str, rooms: Sequence[str]) -> None:
        """Without an archive, have these logs renewed for as long as they are among the best."""
        if not await self._archive.is_bound():
            await self._chores.add(chores.BEST, (f"{player} {room}" for room in rooms), 0)

    async def _index_ended(self, player: str, game: GameSummary, counted: bool) -> None:
        own, ended_at = keys.player(player), game.ended_at or 0
        is_won = game.tally is not None and game.tally.status == "won"
        # The script says when only the archive can tell whether the game has been counted.
        asked_at, is_archived = b"", False
        for _ in range(TRIES):
            stored = await self._stored_totals(player)
            totals = decode_totals(stored)
            if counted:
                totals.add(game)
            outcome = await self._connection.run(
                "index_ended",
                [own.account, own.games, own.running, own.totals],
                *(game.room, game.started_at, ended_at, encode_summary(game)),
                *(stored or b"", msgspec.msgpack.encode(totals), int(counted)),
                *(int(counted and is_won), asked_at, int(is_archived)),
            )
            if outcome[0] == b"ask":
                asked_at = outcome[1]
                is_archived = bool(
                    await self._archive.read(lambda sql: sql.games.of_rooms(player, [game.room]))
                )
            elif outcome[0] != b"changed":
                break
        else:
            raise StoreUnavailable(f"the totals of {player} kept changing")
        if outcome[0] == b"new":
            await self._players.activity.count("games")
        if self._archive.name is not None:
            due = max(ended_at, self._clock.now()) + self._lifetimes.linger
            await self._chores.add_lists([player], due)
        else:
            await self._drop_expired(player)
        if game.room in totals.best_rooms:
            await self.keep_best(player, [game.room])

    async def _stored_totals(self, player: str) -> bytes | None:
        """A list of format 1 has no totals. It is converted here, before its first use."""
        own = keys.player(player)
        totals, listed = await self._connection.many([("GET", own.totals), ("ZCARD", own.games)])
        return await self._convert(player) if listed and totals is None else totals or None

    async def _convert(self, player: str) -> bytes | None:
        own, totals = keys.player(player), Totals()
        games = list(reversed(await self._recent(player)))
        logs = await self._logs.get_many([game.room for game in games])
        rows: list[int | bytes] = []
        for game in games:
            if record := record_of(logs.get(game.room)):
                game = completed(game, record)
                rows += (game.ended_at or 0, encode_summary(game))
            if not game.practice:
                best = totals.best
                totals.add(game)
                totals.best = totals.best if record else best
        await self.keep_best(player, totals.best_rooms)
        stored: bytes | None = await self._connection.run(
            "convert_games",
            [own.account, own.games, own.totals],
            msgspec.msgpack.encode(totals),
            *rows,
        )
        return stored

    async def _recent(self, player: str) -> list[GameSummary]:
        stored = await self._connection.call("ZRANGE", keys.player(player).games, 0, -1)
        return sorted(map(decode_summary, stored), key=age_of, reverse=True)

    async def _has_archived(self, player: str) -> bool:
        account = keys.player(player).account
        return await self._connection.call("HGET", account, "archived_to") is not None

    async def _older(self, player: str, than: tuple[int, str]) -> list[GameSummary]:
        key, is_bound = keys.player(player).games, await self._archive.is_bound()
        tied, earlier = await self._connection.many(
            [
                ("ZRANGE", key, than[0], than[0], "BYSCORE"),
                ("ZRANGE", key, f"({than[0]}", "-inf", "BYSCORE", "REV", "LIMIT", 0, PAGE),
            ]
        )
        stored = [*tied, *earlier]
        if not is_bound and await self._drop_dead(key, stored):
            return await self._older(player, than)
        if is_bound and await self._has_archived(player):
            stored = [
                *await self._archive.read(lambda s: s.games.older(player, than, PAGE)),
                *stored,
            ]
        games = {game.room: game for game in map(decode_summary, stored) if age_of(game) < than}
        return sorted(games.values(), key=age_of, reverse=True)[:PAGE]

    async def _ended_in_redis(
        self, player: str, offset: int, limit: int
    ) -> tuple[int, list[GameSummary]]:
        key = keys.player(player).games
        await self._drop_expired(player)
        while True:
            total, stored = await self._connection.page(key, offset, limit)
            if not await self._drop_dead(key, stored):
                return total, sorted(map(decode_summary, stored), key=age_of, reverse=True)

    async def _drop_expired(self, player: str) -> None:
        key, oldest = keys.player(player).games, self._clock.now() - self._lifetimes.game
        stored = await self._connection.call("ZRANGE", key, "-inf", oldest, "BYSCORE")
        await self._drop_dead(key, [game for game in stored if not _is_kept(decode_summary(game))])

    async def _drop_dead(self, key: str, stored: list[bytes]) -> bool:
        """Take out of a list those of these entries whose log Redis does not have."""
        rooms = [decode_summary(game).room for game in stored]
        alive = await self._logs.in_redis(rooms) if rooms else set()
        if dead := [game for game, room in zip(stored, rooms, strict=True) if room not in alive]:
            await self._connection.call("ZREM", key, *dead)
        return bool(dead)


def _is_kept(game: GameSummary) -> bool:
    return game.ranked or game.event is not None
