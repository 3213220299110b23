"""What compares players' games: the records of a deal, and the record against a rival."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from cellrace_archive.rows import GameRow
from cellrace_protocol.bodies.games import DealRecord, DealRecords, HeadToHead, Meetings
from cellrace_protocol.shapes import Player, Tally
from cellrace_store import topics
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.data.boards import merit
from cellrace_store.data.days import Days
from cellrace_store.data.players import Players
from cellrace_store.data.standings import decode_games
from cellrace_store.data.summaries import summary_of

if TYPE_CHECKING:
    from cellrace_archive.transaction import Transaction

# How many times a deal's records are looked up again, past holders who are hidden.
LOOKS = 20
_KINDS: tuple[Literal["score", "time"], ...] = ("score", "time")


class Records:
    def __init__(self, archive: ArchiveLink, players: Players, days: Days) -> None:
        self._archive = archive
        self._players = players
        self._days = days

    async def of_deal(self, variant: str, deal: int, player: str | None) -> DealRecords:
        """The best score and time of anyone, and of the player.

        The games of banned and expired players, and struck ones, are passed over.
        """
        topics.depend_on(f"{topics.DEAL}{deal}")
        gone: list[str] = []
        struck: list[str] = []

        def look(sql: "Transaction") -> tuple[list[GameRow | None], list[GameRow]]:
            best = [sql.games.record(variant, deal, by, gone, struck) for by in _KINDS]
            return best, sql.games.on_deal(player, deal) if player else []

        for _ in range(LOOKS):
            best, own = await self._archive.read(look, [player] if player else [])
            holders = [row for row in best if row]
            names = await self._players.named([row.player for row in holders + own[:1]])
            gone += [row.player for row in holders if names[row.player].deleted]
            struck += [row.room for row in holders if await self._is_struck(row)]
            if not any(row.player in gone or row.room in struck for row in holders):
                break
        best = [
            row if row and row.player not in gone and row.room not in struck else None
            for row in best
        ]
        own = [
            row
            for row in own
            if (row.variant, row.status, row.hints, row.counts) == (variant, "won", 0, True)
            and not await self._is_struck(row)
        ]
        best.append(min(own, key=lambda row: (-row.score, row.ended_at), default=None))
        timed = (row for row in own if row.time is not None)
        best.append(min(timed, key=lambda row: (row.time, row.ended_at), default=None))
        return DealRecords(*(row and _record(row, names[row.player]) for row in best))

    async def against(self, player: str, rival: str) -> HeadToHead:
        """How the player has done against the rival in races, dailies and ended events' rounds."""
        races, days, events = await self._archive.read(
            lambda sql: (
                sql.games.leads(player, rival),
                sql.games.shared_dailies(player, rival),
                sql.events.shared(player, rival),
            ),
            [player, rival],
        )
        struck = {*await self._days.struck(player), *await self._days.struck(rival)}
        dailies = (
            (_merit(*results[:4]), _merit(*results[4:]))
            for day, *results in days
            if day not in struck
        )
        rounds = (
            (own.points, theirs.points)
            for both in events
            for own, theirs in zip(*map(decode_games, both), strict=True)
            if own and theirs
        )
        raced = (sum(races.values()), races.get(1, 0), races.get(-1, 0))
        return HeadToHead(*raced, _meetings(dailies), _meetings(rounds))

    async def _is_struck(self, row: GameRow) -> bool:
        return row.ranked and await self._days.is_struck(row.day, row.player)


def _record(row: GameRow, player: Player) -> DealRecord:
    game = summary_of(row)
    assert game.tally is not None
    return DealRecord(player, row.room, row.seat, game.tally, game.time, row.ended_at)


def _merit(status: Any, hints: int, home: int, score: int) -> int:
    return merit(Tally(status, home, 0, 0, hints, score))


def _meetings(results: Iterable[tuple[float, float]]) -> Meetings:
    """In each pair of results, the higher is the better."""
    leads = Counter((own > theirs) - (own < theirs) for own, theirs in results)
    return Meetings(leads.total(), leads[1], leads[-1])
