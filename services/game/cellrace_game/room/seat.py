"""A taken seat: its stored record, and the game that follows from it."""

import sys

from cellrace_engine import Game
from cellrace_protocol.errors import RequestError
from cellrace_protocol.from_engine import board_of, tally_of
from cellrace_protocol.shapes import Player, Tally
from cellrace_store.schema.room_log import Position, SeatRecord, line_of


class Seat:
    """It has a `game` from the deal until that ends; then its record has the final position."""

    __slots__ = ("game", "is_scripted", "line", "player", "record")

    def __init__(self, record: SeatRecord, player: Player) -> None:
        self.record = record
        self.player = player
        self.is_scripted = record.is_scripted
        self.game: Game | None = None
        self.line = line_of(record.commands)

    @property
    def is_playing(self) -> bool:
        return self.game is not None

    @property
    def has_ended(self) -> bool:
        return self.record.final is not None

    @property
    def has_won(self) -> bool:
        return self.record.final is not None and self.record.final.tally.status == "won"

    @property
    def seq(self) -> int:
        return len(self.record.commands)

    def take_up(self, game: Game) -> None:
        """Go on from a game that has played the record's commands."""
        self.game = game
        if game.status != "playing":
            self.record.final, self.game = self.position(), None

    def play(self, command: str, time: int) -> list[tuple[str, str]]:
        game = self.game
        assert game is not None
        steps = game.play(command)
        self.record.commands.append(sys.intern(command))
        self.record.times.append(time)
        self.line = line_of((command,), self.line)
        if game.status != "playing":
            self.take_up(game)
        return steps

    def running_game(self) -> Game:
        if self.game is not None:
            return self.game
        if self.record.final is None:
            raise RequestError("not_started", "the cards are not dealt yet")
        raise RequestError("game_over", f"the game is already {self.record.final.tally.status}")

    def next_scripted(self) -> tuple[int, str] | None:
        script = self.record.script
        return script[self.seq] if script and self.is_playing and self.seq < len(script) else None

    def tally(self) -> Tally:
        if self.game is not None:
            return tally_of(self.game, self.record.hints)
        assert self.record.final is not None
        return self.record.final.tally

    def position(self) -> Position | None:
        return Position(self.tally(), board_of(self.game)) if self.game else self.record.final
