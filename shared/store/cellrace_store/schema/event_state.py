"""What follows from an event's log. Its worker decides by it, and gateways answer from it."""

from dataclasses import dataclass, field
from typing import assert_never

from cellrace_protocol.shapes import EventPhase, Tally
from cellrace_store.clock import day_of
from cellrace_store.schema import event_log as log


@dataclass(slots=True)
class Game:
    """While it runs, `tally` is the last that was heard of it, and is not stored.

    Nor is `is_unmoved`, so a game that is unheard of since a takeover is taken to have moves.
    """

    room: str
    seat: int
    dealt_at: int
    tally: Tally | None = None
    time: int = 0
    is_finished: bool = False
    is_unmoved: bool = False

    @property
    def is_void(self) -> bool:
        return self.is_finished and self.tally is None


@dataclass(slots=True)
class Entrant:
    bot: bool
    games: dict[int, Game] = field(default_factory=dict)


class EventState:
    """`round` is a live event's present or planned one; 0 before it begins, and in an open one."""

    def __init__(self, founded: log.Founded) -> None:
        self.v = 1
        self.terms = founded.terms
        self.host = founded.host
        self.created_at = founded.at
        self.began_at: int | None = None
        self.closed_at: int | None = None
        self.has_ended = False
        self.round = 0
        self.round_starts_at = 0
        self.started_rounds = 0
        self.entrants: dict[str, Entrant] = {}
        # The game that a challenge began with, where it is not the host's own.
        self.to_beat: Game | None = None
        self.removed: set[str] = set()
        self.peeked: dict[str, int] = {}
        # For each round, the games whose result is still to come, by player.
        self.unfinished: dict[int, dict[str, Game]] = {}
        self.rounds_with_a_result: set[int] = set()
        # The running round's wait for absent players, while their time is running.
        self.waited: log.Waited | None = None
        # For each round, the games of players who have left since. They keep others' points final.
        self.departed: dict[int, dict[str, Game]] = {}
        # Entries that anyone can cause again and again.
        self.requests = 0
        self.edits = 0

    @property
    def phase(self) -> EventPhase:
        return "ended" if self.has_ended else "waiting" if self.began_at is None else "running"

    @property
    def is_cancelled(self) -> bool:
        return self.has_ended and self.began_at is None

    @property
    def is_pause(self) -> bool:
        return self.round > self.started_rounds and self.closed_at is None

    @property
    def running_round(self) -> int | None:
        """The live round that is being played."""
        is_running = self.round == self.started_rounds > 0 and self.closed_at is None
        return self.round if is_running else None

    @property
    def round_ends_at(self) -> int:
        return self.round_starts_at + 1000 * self.terms.time_limit

    @property
    def day(self) -> str | None:
        """The day of its deal, where that is the daily one."""
        is_daily = self.terms.source == "daily" and self.began_at is not None
        return day_of(self.began_at or 0) if is_daily else None

    def has_started(self, round_: int) -> bool:
        """Whether a game of this round has its cards."""
        return self.terms.pace == "open" or round_ <= self.started_rounds

    def is_past(self, round_: int) -> bool:
        """Whether no more games of this round can be played."""
        return self.closed_at is not None or round_ < self.round

    def game(self, player: str | None, round_: int) -> Game | None:
        entrant = self.entrants.get(player or "")
        return entrant.games.get(round_) if entrant else None

    def note_progress(self, player: str, round_: int, tally: Tally) -> bool:
        """Return whether it is news."""
        game = self.unfinished.get(round_, {}).get(player)
        if game is None or game.tally == tally:
            return False
        game.tally = tally
        return True

    def apply(self, entry: log.Entry) -> None:
        self.v += 1
        self.requests += isinstance(entry, log.Edited | log.Entered | log.Peeked)
        match entry:
            case log.Dealt():
                game = Game(entry.room, entry.seat, entry.at)
                self.entrants[entry.player].games[entry.round] = game
                self.unfinished.setdefault(entry.round, {})[entry.player] = game
            case log.Finished():
                game = self.unfinished[entry.round].pop(entry.player)
                game.tally, game.time, game.is_finished = entry.tally, entry.time, True
                if entry.tally is not None:
                    self.rounds_with_a_result.add(entry.round)
                # Its player never asked to take part, so only the game stays.
                if game.room == self.terms.challenge and entry.player != self.host:
                    self.to_beat = game
                    del self.entrants[entry.player]
            case log.Entered():
                self.entrants[entry.player] = Entrant(entry.bot)
            case log.Left():
                # In an earlier format, a host could remove the player of the game to beat.
                for round_, game in self.entrants.pop(entry.player, Entrant(False)).games.items():
                    self.unfinished[round_].pop(entry.player, None)
                    if entry.keeps_points and game.is_finished and self.is_past(round_):
                        self.departed.setdefault(round_, {})[entry.player] = game
                if entry.removed:
                    self.removed.add(entry.player)
            case log.Peeked():
                self.peeked[entry.player] = entry.round
            case log.Edited():
                self.terms, self.edits = entry.terms, self.edits + 1
            case log.Began():
                self.began_at = entry.at
            case log.Planned():
                self.round, self.round_starts_at = entry.round, entry.starts_at
                self.waited = None
            case log.Waited():
                self.waited = entry if entry.until else None
            case log.Started():
                self.started_rounds = self.round
            case log.Closed():
                self.closed_at, self.waited = entry.at, None
            case log.Ended():
                self.has_ended = True
            case log.Founded():
                raise ValueError("an event is founded once")
            case _:
                assert_never(entry)


def applied(state: EventState | None, entries: list[log.Entry]) -> EventState:
    """The state after these entries, which with no state yet are the log's first."""
    if state is None:
        first, *entries = entries
        if not isinstance(first, log.Founded):
            raise ValueError("an event's log begins with its founding")
        state = EventState(first)
    for entry in entries:
        state.apply(entry)
    return state
