"""The protocol's tally and board of a game. The engine and the protocol import no other package."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from cellrace_protocol.shapes import Board, Status, Tally


class _Board(Protocol):
    @property
    def columns(self) -> Sequence[Sequence[str]]: ...
    @property
    def cells(self) -> Sequence[str | None]: ...
    @property
    def homes(self) -> Mapping[str, int]: ...


class _Game(Protocol):
    status: Status
    home: int
    moves: int
    undos: int
    score: int

    @property
    def progress(self) -> int: ...
    @property
    def board(self) -> _Board: ...


def tally_of(game: _Game, hints: int = 0) -> Tally:
    return Tally(game.status, game.home, game.moves, game.undos, hints, game.score, game.progress)


def board_of(game: _Game) -> Board:
    board = game.board
    return Board(list(map(list, board.columns)), list(board.cells), dict(board.homes))
