"""A day's leaderboard as it is stored, in Redis or in the archive, and how it is read.

A hidden result keeps its position. Readers step over it, so hiding rewrites no other result.
"""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from cellrace_archive.rows import AttemptRow
from cellrace_protocol.shapes import Tally
from cellrace_store import keys
from cellrace_store.archive_link import ArchiveLink
from cellrace_store.redis.connection import Connection

if TYPE_CHECKING:
    from cellrace_archive.transaction import Transaction

# A score in the sorted set is merit × TIES + a remainder that lists earlier results first.
TIES = 100_000_000


class Standing(msgspec.Struct, array_like=True):
    """`time` is in seconds. Format 1 did not store it."""

    room: str
    seat: int
    tally: Tally
    time: float | None = None


@dataclass(frozen=True)
class Ranked:
    rank: int
    player: str
    standing: Standing


class Question(NamedTuple):
    """A page of the results that are not hidden, and then those of some players."""

    day: str
    hidden: Collection[str]
    offset: int
    limit: int
    players: Sequence[str]


class Answer(NamedTuple):
    total: int
    page: list[Ranked]
    of_players: list[Ranked]


decode_standing = msgspec.msgpack.Decoder(Standing).decode


def merit(tally: Tally) -> int:
    """Wins without hints, then wins with hints, then the rest by cards home; each by score."""
    tier = 0 if tally.status != "won" else 1 if tally.hints else 2
    return (tier * 100 + tally.home) * 10_000 + tally.score


async def ask_redis(connection: Connection, question: Question) -> Answer:
    own = keys.day(question.day)
    found = await connection.many(("ZREVRANK", own.board, player) for player in question.hidden)
    skipped = sorted(position for position in found if position is not None)
    first, last = _span(question, skipped)
    size, members = await connection.page(own.board, first, max(1, last - first + 1))
    page = [member.decode() for member in members] if question.limit else []
    players = [player for player in {*page, *question.players} if player not in question.hidden]
    stored = await connection.call("HMGET", own.entries, *players) if players else []
    standings = {
        p: decode_standing(entry) for p, entry in zip(players, stored, strict=True) if entry
    }
    merits = list({merit(standing.tally) for standing in standings.values()})
    counts = await connection.many(("ZCOUNT", own.board, (m + 1) * TIES, "+inf") for m in merits)
    ranks = {each: _rank(count, skipped) for each, count in zip(merits, counts, strict=True)}

    def ranked(wanted: Sequence[str]) -> list[Ranked]:
        shown = (player for player in dict.fromkeys(wanted) if player in standings)
        return [Ranked(ranks[merit(standings[p].tally)], p, standings[p]) for p in shown]

    return Answer(size - len(skipped), ranked(page), ranked(question.players))


async def ask_archive(archive: ArchiveLink, question: Question) -> Answer:
    day = question.day

    def ask(sql: "Transaction") -> Answer:
        named = sql.days.of_players(day, list({*question.hidden, *question.players}))
        hidden = (row.position for row in named if row.player in question.hidden)
        skipped = sorted([*sql.days.gaps(day), *(each for each in hidden if each is not None)])
        page = sql.days.between(day, *_span(question, skipped)) if question.limit else []
        rows = {row.player: row for row in named}

        def ranked(wanted: Sequence[AttemptRow]) -> list[Ranked]:
            return [
                Ranked(_rank(row.ahead or 0, skipped), row.player, decode_standing(row.standing))
                for row in wanted
                if row.standing and row.player not in question.hidden
            ]

        of_players = [rows[player] for player in dict.fromkeys(question.players) if player in rows]
        return Answer(sql.days.results(day) - len(skipped), ranked(page), ranked(of_players))

    return await archive.read(ask)


def _span(question: Question, skipped: Sequence[int]) -> tuple[int, int]:
    """The positions of the page's first and last results."""
    first, last = question.offset, question.offset + question.limit - 1
    for position in skipped:
        first += position <= first
        last += position <= last
    return first, last


def _rank(ahead: int, skipped: Sequence[int]) -> int:
    """Equal results share a rank."""
    return 1 + ahead - bisect_left(skipped, ahead)
