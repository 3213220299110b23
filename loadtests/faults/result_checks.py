"""Works leaderboards, streaks, ratings and past games out from the logs, and asks the API."""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping
from datetime import date
from itertools import groupby

import httpx
import msgspec

from cellrace_protocol.bodies.daily import Entry, Leaderboard
from cellrace_protocol.bodies.games import Games
from cellrace_protocol.bodies.players import Me
from cellrace_protocol.bodies.ratings import Ladder
from cellrace_protocol.shapes import Tally
from cellrace_store.data.ratings import Skill
from cellrace_store.schema.purposes import DuelGame, QuickMatch
from cellrace_store.schema.room_log import RoomRecord
from loadtests.faults.room_checks import Violation, final_tally

PAGE = 200


class Results:
    """What the logs say, for each player or each day."""

    def __init__(self, records: Mapping[str, RoomRecord]) -> None:
        self.attempts: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
        self.boards: defaultdict[str, dict[str, tuple[str, Tally]]] = defaultdict(dict)
        self.rated: defaultdict[str, list[str]] = defaultdict(list)
        self.ended: defaultdict[str, dict[str, Tally]] = defaultdict(dict)
        self.uncounted: set[str] = set()
        self.beaten: set[tuple[str, str]] = set()
        for room, record in records.items():
            for seat in record.seats:
                if seat.is_scripted or (tally := final_tally(record, seat)) is None:
                    continue
                purpose = record.purpose
                if isinstance(purpose, QuickMatch) and purpose.rated and _is_decided(record):
                    self.rated[seat.player].append(room)
                # The duels' own checks vouch for their places.
                if isinstance(purpose, DuelGame) and not seat.place:
                    self.uncounted.add(room)
                elif isinstance(purpose, DuelGame) and purpose.rated:
                    self.rated[seat.player].append(purpose.race or "")
                if (seat.place or 1) > 1:
                    self.beaten.add((seat.player, room))
                if record.day:
                    ranked = self.attempts[record.day].setdefault(seat.player, [])
                    ranked += [room] * seat.ranked
                if tally.status != "playing" and not seat.barred:
                    self.ended[seat.player][room] = tally
                    if record.purpose.name == "solo" and not (
                        seat.ranked or tally.moves or tally.undos
                    ):
                        self.uncounted.add(room)
                    if seat.ranked and record.day:
                        self.boards[record.day][seat.player] = (room, tally)

    async def check(
        self, http: httpx.AsyncClient, tokens: Mapping[str, str]
    ) -> AsyncIterator[Violation]:
        for day, attempts in self.attempts.items():
            for player, rooms in attempts.items():
                if len(rooms) != 1:
                    yield "attempt", f"{player} played on {day}, and is ranked in {rooms}"
            for violation in self._check_board(day, await _entries(http, day)):
                yield violation
        for player, token in tokens.items():
            headers = {"Authorization": f"Bearer {token}"}
            answer = await http.get("/api/me", headers=headers)
            me = msgspec.json.decode(answer.raise_for_status().content, type=Me)
            for kind, text in self._check_player(player, me):
                yield kind, f"{player} {text}"
            # A draw moves no rating, so only this count shows that one was rated twice.
            answer = await http.get("/api/ladder", params={"limit": 1}, headers=headers)
            rung = msgspec.json.decode(answer.raise_for_status().content, type=Ladder).you
            if rung and rung.races != len(self.rated[player]):
                yield "rating", f"{player} has {rung.races} races for {len(self.rated[player])}"
            answer = await http.get("/api/me/games", params={"limit": PAGE}, headers=headers)
            games = msgspec.json.decode(answer.raise_for_status().content, type=Games).games
            listed = Counter[object]((game.room, game.tally) for game in games)
            ended = Counter[object](self.ended[player].items())
            if listed != ended:
                yield "games", f"{player}'s list lacks {ended - listed}, and has {listed - ended}"

    def _check_board(self, day: str, entries: list[Entry]) -> Iterable[Violation]:
        board = self.boards[day]
        merits = [(tally.home, tally.score) for _, tally in board.values()]
        expected = Counter(
            (player, room, tally, 1 + sum(merit > (tally.home, tally.score) for merit in merits))
            for player, (room, tally) in board.items()
        )
        shown = Counter((each.player.id, each.room, each.tally, each.rank) for each in entries)
        for entry in expected - shown:
            yield "leaderboard", f"{day} lacks {entry}"
        for entry in shown - expected:
            yield "leaderboard", f"{day} has too many of {entry}"

    def _check_player(self, player: str, me: Me) -> Iterable[Violation]:
        profile, ended = me.profile, self.ended[player]
        days = {
            day: board[player][1].status == "won"
            for day, board in self.boards.items()
            if player in board
        }
        streaks = _streaks(days, me.today.day)
        if (me.days, (profile.streak, profile.best_streak)) != (days, streaks):
            shown = (me.days, profile.streak, profile.best_streak)
            yield "streak", f"has days and streaks {shown}, not {(days, *streaks)}"
        history = profile.history
        if sorted(change.room for change in history) != sorted(self.rated[player]):
            yield "rating", f"was rated {len(history)} times for {len(self.rated[player])} races"
        # A race has one row of history even if it is rated twice, but the rows then leave a gap.
        reached = [Skill().rating, *(change.after for change in history)]
        if [change.before for change in history] != reached[:-1] or (
            profile.rating != (reached[-1] if history else None)
        ):
            yield "rating", "has a rating that does not follow from its changes"
        counted = ended.keys() - self.uncounted
        won = [room for room in counted if ended[room].status == "won"]
        counts = (len(counted), len(won), sum((player, room) not in self.beaten for room in won))
        if (totals := (profile.played, profile.won, profile.won_outright)) != counts:
            yield "games", f"has played, won and won outright {totals}, not {counts}"
        for game in me.running:
            if game.room in ended:
                yield "games", f"has the ended game {game.room} among the running ones"


def _is_decided(race: RoomRecord) -> bool:
    tallies = [final_tally(race, seat) for seat in race.seats]
    wins = sum(tally is not None and tally.status == "won" for tally in tallies)
    has_leaver = any(seat.counted for seat in race.seats)
    return race.phase == "ended" or has_leaver or 0 < wins == len(race.seats) - 1


def _streaks(days: Mapping[str, bool], today: str) -> tuple[int, int]:
    won = sorted(date.fromisoformat(day).toordinal() for day, is_won in days.items() if is_won)
    rows = [[day for _, day in row] for _, row in groupby(enumerate(won), lambda n: n[1] - n[0])]
    last = date.fromisoformat(today).toordinal() - (today not in days)
    return sum(len(row) for row in rows if row[-1] == last), max(map(len, rows), default=0)


async def _entries(http: httpx.AsyncClient, day: str) -> list[Entry]:
    entries: list[Entry] = []
    while True:
        query = {"offset": len(entries), "limit": PAGE}
        answer = await http.get(f"/api/daily/{day}/leaderboard", params=query)
        page = msgspec.json.decode(answer.raise_for_status().content, type=Leaderboard).entries
        entries += page
        if len(page) < PAGE:
            return entries
