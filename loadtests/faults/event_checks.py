"""Works an event's standings out afresh from its games' logs, with none of the server's sums."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cellrace_engine import replay
from cellrace_protocol.bodies.events import StandingsEntry
from cellrace_protocol.shapes import Tally
from cellrace_store.schema import event_log as log
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord
from loadtests.faults.ledger import EventTold
from loadtests.faults.room_checks import Violation, tally_of

# A player, and a round.
Turn = tuple[str, int]


@dataclass(frozen=True)
class Result:
    room: str
    tally: Tally
    ms: int


class EventStory:
    """An ended event, as its own log and those of the rooms that name it tell it."""

    def __init__(self, entries: Sequence[log.Entry], rooms: Mapping[str, RoomRecord]) -> None:
        self.rooms = rooms
        self.entrants: set[str] = set()
        self.starts: dict[int, int] = {}
        self.moved_starts = 0
        self.dealt: dict[Turn, log.Dealt] = {}
        self.finished: dict[Turn, log.Finished] = {}
        self.repeated: list[log.Entry] = []
        for entry in entries:
            self._read(entry)

    def check(self, told: EventTold, outages: Sequence[tuple[int, int]]) -> Iterator[Violation]:
        for player in told.entered - self.entrants:
            yield "entry", f"the entry of {player} is lost"
        for player in told.withdrawn & self.entrants:
            yield "entry", f"{player} has withdrawn, and is an entrant"
        for entry in self.repeated:
            yield "doubled", f"the log has {entry} after one like it"
        for round_, start in self.starts.items():
            if any(began < start < ended for began, ended in outages):
                yield "short round", f"the time of round {round_} began to run in an outage"
        for room, record in self.rooms.items():
            if record.is_dealt:
                yield from self._check_game(room, record)
        for turn, dealt in self.dealt.items():
            result, stored = self._result(dealt), self.finished.get(turn)
            expected = (result.tally, result.ms) if result else None
            if stored is None or (stored.tally and (stored.tally, stored.time)) != expected:
                yield "result", f"{dealt.room} came to {expected}, and the event has {stored}"

    def check_standings(self, entries: Sequence[StandingsEntry]) -> Iterator[Violation]:
        shown = Counter[object](
            (e.player.id, e.rank, e.points, e.wins, tuple(_games_of(e))) for e in entries
        )
        expected = Counter[object](self._standings())
        for line in expected - shown:
            yield "standings", f"lack {line}"
        for line in shown - expected:
            yield "standings", f"have too many of {line}"
        if [each.rank for each in entries] != sorted(each.rank for each in entries):
            yield "standings", "are not in the order of their ranks"

    def _read(self, entry: log.Entry) -> None:
        match entry:
            case log.Founded() | log.Edited():
                self.terms = entry.terms
            case log.Entered() if entry.player not in self.entrants:
                self.entrants.add(entry.player)
            case log.Left():
                self.entrants.discard(entry.player)
                self.dealt = {t: each for t, each in self.dealt.items() if t[0] != entry.player}
            case log.Planned():
                self.moved_starts += entry.round in self.starts
                self.starts[entry.round] = entry.starts_at
            case log.Dealt() if (entry.player, entry.round) not in self.dealt:
                self.dealt[entry.player, entry.round] = entry
            case log.Finished() if (entry.player, entry.round) not in self.finished:
                self.finished[entry.player, entry.round] = entry
            case log.Entered() | log.Dealt() | log.Finished():
                self.repeated.append(entry)

    def _check_game(self, room: str, record: RoomRecord) -> Iterator[Violation]:
        purpose, player = record.purpose, record.seats[0].player
        assert isinstance(purpose, EventGame)
        dealt = self.dealt.get((player, purpose.round))
        if dealt is None or dealt.room != room:
            yield "second game", f"{player} had {room} in round {purpose.round}, besides {dealt}"
        elif (found := (record.starts_at, purpose.ends_at)) != self._span(dealt):
            yield "short round", f"{room} ran over {found}, not {self._span(dealt)}"
        elif self.terms.deals and record.deal != self.terms.deals[purpose.round - 1]:
            yield "untrue", f"{room} was dealt #{record.deal}, which is not its round's"

    def _span(self, dealt: log.Dealt) -> tuple[int, int]:
        start = self.starts[dealt.round] if self.terms.pace == "live" else dealt.at
        end = start + 1000 * self.terms.time_limit
        return start, min(end, self.terms.ends_at or end)

    def _result(self, dealt: log.Dealt) -> Result | None:
        """None where no cards went out in the round."""
        record, (start, end) = self.rooms.get(dealt.room), self._span(dealt)
        if record is None or record.deal is None or not record.is_dealt:
            return None
        seat, count = record.seats[0], len(record.seats[0].commands)
        stored = self.finished.get((dealt.player, dealt.round))
        if seat.counted and stored and stored.time < end - start:
            # The round was decided without this game, which went on.
            game = replay(record.deal, record.variant, seat.commands[: seat.counted.moves])
            return Result(dealt.room, tally_of(game), stored.time)
        if self.terms.source == "daily":
            # The game goes on past the round, and its attempt may be granted only after it.
            count = sum(time < end - start for time in seat.times)
            if count == 0 and stored and stored.tally is None:
                return None
        tally = tally_of(replay(record.deal, record.variant, seat.commands[:count]))
        ms = end - start if tally.status == "playing" else seat.times[count - 1]
        return Result(dealt.room, tally, ms)

    def _standings(self) -> Iterator[tuple[object, ...]]:
        rounds: defaultdict[int, dict[str, Result]] = defaultdict(dict)
        for (player, round_), dealt in self.dealt.items():
            if result := self._result(dealt):
                rounds[round_][player] = result
        games: dict[str, list[object]] = {p: [None] * self.terms.rounds for p in self.entrants}
        totals = dict.fromkeys(self.entrants, (0.0, 0, 0))
        for round_, results in rounds.items():
            merits = list(map(self._merit, results.values()))
            for (player, result), merit in zip(results.items(), merits, strict=True):
                # One for playing, one for each game beaten, and a half for each other that ties.
                earned = 1 + sum(merit > other for other in merits) + (merits.count(merit) - 1) / 2
                games[player][round_ - 1] = (result.room, result.tally, result.ms, earned)
                won, (points, wins, speed) = result.tally.status == "won", totals[player]
                totals[player] = (points + earned, wins + won, speed - won * result.ms)
        for player, total in totals.items():
            rank = 1 + sum(other > total for other in totals.values())
            yield player, rank, *total[:2], tuple(games[player])

    def _merit(self, result: Result) -> tuple[bool, int, int]:
        """The greater is the better."""
        tally = result.tally
        if tally.status != "won":
            return False, tally.home, tally.score
        if self.terms.rank_by == "time":
            return True, -result.ms, tally.score
        return True, tally.score, -result.ms


def _games_of(entry: StandingsEntry) -> Iterator[object]:
    for game in entry.games:
        yield game and (game.room, game.tally, round(1000 * (game.time or 0)), game.points)
