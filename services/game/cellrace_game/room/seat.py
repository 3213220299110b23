"""A taken seat: its stored record, and the game that follows from it."""

from cellrace_engine import Game
from cellrace_protocol.shapes import Board, Player, Tally
from cellrace_store.schema.room_log import SeatRecord
from cellrace_store.schema.updates import SeatState


class Seat:
    __slots__ = ("game", "player", "record")

    def __init__(self, record: SeatRecord, player: Player, game: Game | None = None) -> None:
        self.record = record
        self.player = player
        self.game = game

    @property
    def is_scripted(self) -> bool:
        return self.record.kind == "ghost" or self.record.pace is not None

    @property
    def is_playing(self) -> bool:
        return self.game is not None and self.game.status == "playing"

    @property
    def has_won(self) -> bool:
        return self.game is not None and self.game.status == "won"

    @property
    def seq(self) -> int:
        return len(self.record.commands)

    def next_scripted(self) -> tuple[int, str] | None:
        script = self.record.script
        return script[self.seq] if script and self.is_playing and self.seq < len(script) else None

    def tally(self) -> Tally:
        game = self.game
        assert game is not None
        return Tally(game.status, game.home, game.moves, game.undos, self.record.hints, game.score)

    def state(self, wins: int, full: bool) -> SeatState:
        record, tally, board = self.record, None, None
        if self.game is not None:
            tally, laid = self.tally(), self.game.board
            board = Board(list(map(list, laid.columns)), list(laid.cells), dict(laid.homes))
        return SeatState(
            player=self.player,
            kind=record.kind,
            scripted=self.is_scripted,
            ready=record.ready,
            ranked=record.ranked,
            barred=record.barred,
            place=record.place,
            wins=wins,
            seq=self.seq,
            tally=tally,
            board=board,
            commands=record.commands.copy() if full else None,
            times=record.times.copy() if full else None,
        )
