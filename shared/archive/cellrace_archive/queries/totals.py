"""What each player's games add up to. The sums outlive the games."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, bindparam, delete, select, update

from cellrace_archive.queries.writing import in_parts, put
from cellrace_archive.rows import GameRow
from cellrace_archive.tables import game_streaks, game_totals

_OF_PLAYERS = (
    select(game_streaks.c.player, game_streaks.c.streak, game_streaks.c.best_streak)
    .add_columns(*list(game_totals.columns)[1:])
    .outerjoin(game_totals, game_totals.c.player == game_streaks.c.player)
    .where(game_streaks.c.player.in_(bindparam("players", expanding=True)))
)


@dataclass
class Sums:
    """`beaten` counts the games that were won, but behind someone else in a race.

    `best_time` is that of the fastest timed win, in ms.
    """

    played: int = 0
    won: int = 0
    beaten: int = 0
    best_time: int | None = None


@dataclass
class Totals:
    """`kinds` are by variant and difficulty, where "" stands for none.

    `streak` counts the games won since the last that was not.
    """

    streak: int = 0
    best_streak: int = 0
    kinds: dict[tuple[str, str], Sums] = field(default_factory=dict)

    @property
    def played(self) -> int:
        return sum(sums.played for sums in self.kinds.values())

    @property
    def won(self) -> int:
        return sum(sums.won for sums in self.kinds.values())

    @property
    def beaten(self) -> int:
        return sum(sums.beaten for sums in self.kinds.values())

    def sums_of(self, game: GameRow) -> Sums:
        return self.kinds.setdefault((game.variant, game.difficulty or ""), Sums())

    def add(self, game: GameRow) -> None:
        """Count a game that has just ended."""
        if not game.counts:
            return
        self.shift(game, 1)
        self.streak = self.streak + 1 if game.status == "won" else 0
        self.best_streak = max(self.best_streak, self.streak)
        if game.status == "won" and game.time is not None:
            sums = self.sums_of(game)
            sums.best_time = game.time if sums.best_time is None else min(sums.best_time, game.time)

    def shift(self, game: GameRow, by: int) -> None:
        """Put a game into the counts (1), or take it out (-1)."""
        if game.counts:
            sums, is_won = self.sums_of(game), game.status == "won"
            sums.played += by
            sums.won += by * is_won
            sums.beaten += by * (is_won and (game.place or 1) > 1)

    def strike_from_streaks(self, games: Sequence[tuple[bool, bool]]) -> None:
        """Take struck games out of the streaks, before they are taken out of the counts.

        `games` are those that are still kept, oldest first: whether each is a win, and is struck.
        """
        streak, best = _streaks(won for won, is_struck in games if not is_struck)
        if len(games) == self.played:
            self.streak, self.best_streak = streak, best
            return
        # Where games are missing, runs of wins can look longer than they were, so neither grows.
        self.streak -= sum(is_struck for _, is_struck in games[::-1][: self.streak])
        if _streaks(won for won, _ in games)[1] >= self.best_streak:
            self.best_streak = max(self.streak, min(self.best_streak, best))


def _streaks(wins: Iterable[bool]) -> tuple[int, int]:
    """The last run of wins, and the longest."""
    streak = best = 0
    for won in wins:
        streak = streak + 1 if won else 0
        best = max(best, streak)
    return streak, best


class TotalsQueries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def of(self, players: Sequence[str]) -> dict[str, Totals]:
        """The totals of those of the players who have any."""
        found: dict[str, Totals] = {}
        for part in in_parts(players):
            for row in self._connection.execute(_OF_PLAYERS, {"players": part}).all():
                player, streak, best_streak, variant, difficulty, *sums = row
                totals = found.setdefault(player, Totals(streak, best_streak))
                if variant is not None:
                    totals.kinds[variant, difficulty] = Sums(*sums)
        return found

    def put(self, totals: dict[str, Totals], now: int) -> None:
        streaks = [
            {"player": player, "streak": own.streak, "best_streak": own.best_streak, "seen_at": now}
            for player, own in totals.items()
        ]
        kinds = [
            {"player": player, "variant": variant, "difficulty": difficulty, **vars(sums)}
            for player, own in totals.items()
            for (variant, difficulty), sums in own.kinds.items()
        ]
        put(self._connection, game_streaks, streaks, replace=True)
        put(self._connection, game_totals, kinds, replace=True)

    def unseen(self, since: int, limit: int) -> list[str]:
        """Some players whose accounts have not been known to exist since then."""
        query = select(game_streaks.c.player).where(game_streaks.c.seen_at < since)
        return list(self._connection.scalars(query.limit(limit)))

    def note_accounts(self, seen: Collection[str], expired: Collection[str], now: int) -> None:
        """Totals last as long as their player's account."""
        run = self._connection.execute
        run(update(game_streaks).where(game_streaks.c.player.in_(seen)).values(seen_at=now))
        for table in (game_streaks, game_totals):
            run(delete(table).where(table.c.player.in_(expired)))
