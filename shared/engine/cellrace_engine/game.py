"""A game: a table, its history and its score."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Literal, Self

from cellrace_engine.cards import CARD_NAMES, DECK_SIZE
from cellrace_engine.notation import HOME, bad_notation, well_formed_moves, write_move
from cellrace_engine.progress import covering, progress_of
from cellrace_engine.refusals import Refusal
from cellrace_engine.table import Board, Table
from cellrace_engine.variants import variant_named

UNDO_DEPTH = 300
CARD_POINTS = 10
UNDO_PRICE = 10
WIN_BONUS = 700
MOVE_PRICE = 2

Status = Literal["playing", "won", "resigned"]
# That card, with those on top of it, goes to that place.
Step = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Tally:
    status: Status
    home: int
    moves: int
    undos: int
    score: int


class Game:
    """One deal, played command by command.

    >>> game = Game(1)
    >>> game.play("6a")
    [('3D', 'a')]
    >>> game.play("6b")
    [('2C', 'b'), ('AC', 'h'), ('2C', 'h'), ('AS', 'h')]
    >>> game.score
    30
    """

    __slots__ = (
        "_counted",
        "_covering",
        "_covering_at_deal",
        "_history",
        "_table",
        "deal",
        "home",
        "moves",
        "score",
        "status",
        "undos",
        "variant",
    )

    def __init__(self, deal: int, variant: str = "freecell") -> None:
        self._table = Table.dealt(deal, variant_named(variant))
        # For each move that can be undone, its transfers packed as bytes: a server holds
        # thousands of games.
        self._history: list[bytes] = []
        self.deal = deal
        self.variant = variant
        self.status: Status = "playing"
        self.home = len(self._table.settle())
        # The piles as they were when `progress` was last asked for, and each one's count.
        self._counted = self._table.piles.copy()
        self._covering = list(map(covering, self._counted))
        self._covering_at_deal = sum(self._covering) or 1
        self.moves = 0
        self.undos = 0
        self.score = CARD_POINTS * self.home

    def __repr__(self) -> str:
        return f"<Game {self.variant} #{self.deal}: {self.status}, {self.home} home>"

    @property
    def tally(self) -> Tally:
        return Tally(self.status, self.home, self.moves, self.undos, self.score)

    @property
    def progress(self) -> int:
        """From 0 to 100, and 100 only for a win."""
        if self.status == "won":
            return 100
        counted = self._counted
        for index, pile in enumerate(self._table.piles):
            if pile is not counted[index]:
                counted[index], self._covering[index] = pile, covering(pile)
        return progress_of(sum(self._covering), self._covering_at_deal)

    @property
    def board(self) -> Board:
        return self._table.board()

    @property
    def can_finish(self) -> bool:
        """Whether ``finish`` would be accepted."""
        if self.status != "playing":
            return False
        table = self._table.copy()
        while (source := table.lowest_for_home()) is not None:
            table.shift(source, HOME, 1)
        return not any(table.piles)

    def legal_moves(self) -> list[str]:
        """Every move that would be accepted, each in its shortest spelling."""
        if self.status != "playing":
            return []
        return [write_move(self._table.variant, *move) for move in self._table.legal_moves()]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        for name in Game.__slots__:
            setattr(twin, name, getattr(self, name))
        twin._table = self._table.copy()
        twin._history = self._history.copy()
        twin._counted, twin._covering = self._counted.copy(), self._covering.copy()
        return twin

    def play(self, command: str) -> list[Step]:
        """Apply a command and return its steps, or raise `Refusal` and change nothing."""
        if self.status != "playing":
            raise Refusal("game_over", f"the game is already {self.status}")
        move = well_formed_moves(self.variant).get(command)
        if move is not None:
            source, target, cards = move
            return self._move(source, target, self._table.check(source, target, cards))
        if command == "undo":
            return self._undo()
        if command == "finish":
            return self._finish()
        if command == "resign":
            self.status = "resigned"
            self._history.clear()
            return []
        raise bad_notation(self._table.variant, command)

    def _move(self, source: int, target: int, cards: int) -> list[Step]:
        table = self._table
        transfer = table.shift(source, target, cards)
        steps = [(CARD_NAMES[transfer[0]], "h" if target == HOME else table.variant.places[target])]
        record = bytes(transfer)
        # Unless a home has grown, only the card just uncovered can start automoves.
        uncovered = table.piles[source]
        if target == HOME or (uncovered and table.is_automove(uncovered[-1])):
            automoves = table.settle()
            steps += [(CARD_NAMES[card], "h") for card, _, _ in automoves]
            record += bytes(chain.from_iterable(automoves))
            self._count_home()

        self.moves += 1
        self._history.append(record)
        if len(self._history) > UNDO_DEPTH:
            del self._history[0]
        if self.home == DECK_SIZE:
            self.status = "won"
            self.score += max(0, WIN_BONUS - MOVE_PRICE * self.moves)
            self._history.clear()
        return steps

    def _undo(self) -> list[Step]:
        if not self._history:
            raise Refusal("nothing_to_undo", "there is no move left to take back")
        record = self._history.pop()
        steps = []
        for end in range(len(record), 0, -3):
            card, source, target = record[end - 3 : end]
            self._table.take_back(card, source, target)
            steps.append((CARD_NAMES[card], self._table.variant.places[source]))
        self._count_home()
        self.moves += 1
        self.undos += 1
        self.score = max(0, self.score - UNDO_PRICE)
        return steps

    def _finish(self) -> list[Step]:
        if not self.can_finish:
            raise Refusal("cannot_finish", "moves home alone do not win the game yet")
        steps = []
        while (source := self._table.lowest_for_home()) is not None:
            steps += self._move(source, HOME, 1)
        return steps

    def _count_home(self) -> None:
        home = sum(self._table.homes)
        self.score += CARD_POINTS * (home - self.home)
        self.home = home


def replay(deal: int, variant: str, commands: Iterable[str]) -> Game:
    """Play commands on a new game. The first that the rules refuse raises `Refusal`.

    >>> replay(1, "freecell", ["6a", "6b", "undo"]).tally
    Tally(status='playing', home=0, moves=3, undos=1, score=0)
    """
    game = Game(deal, variant)
    for command in commands:
        game.play(command)
    return game


def dealt_board(deal: int, variant: str = "freecell") -> Board:
    """The board as it is laid out, before the deal's automoves."""
    return Table.dealt(deal, variant_named(variant)).board()
