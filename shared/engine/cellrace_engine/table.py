"""Where the cards are, and which moves the rules allow. It knows nothing of score or history."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from cellrace_engine.cards import CARD_NAMES, DECK_SIZE, KING, OTHER_COLOUR, SUITS, shuffled
from cellrace_engine.notation import HOME, Move
from cellrace_engine.refusals import Refusal
from cellrace_engine.variants import Variant

# A card, with those on top of it, went from one pile to another or home.
Transfer = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Board:
    """A position, by card names. The free card of a column is its last."""

    columns: tuple[tuple[str, ...], ...]
    cells: tuple[str | None, ...]
    homes: dict[str, int]


class Table:
    __slots__ = ("homes", "piles", "variant")

    def __init__(self, variant: Variant, piles: list[bytes], homes: list[int]) -> None:
        self.variant = variant
        # The columns, then the cells: a cell is a pile of at most one card.
        self.piles = piles
        self.homes = homes

    @classmethod
    def dealt(cls, deal: int, variant: Variant) -> Self:
        deck = shuffled(deal)
        in_columns = DECK_SIZE - variant.dealt_to_cells
        piles = [deck[column : in_columns : variant.columns] for column in range(variant.columns)]
        piles += [b""] * variant.cells
        for cell, card in enumerate(deck[in_columns:], start=variant.columns + 1):
            piles[cell] = bytes([card])
        return cls(variant, piles, [0] * len(SUITS))

    def copy(self) -> Self:
        return type(self)(self.variant, self.piles.copy(), self.homes.copy())

    def board(self) -> Board:
        columns = self.variant.columns
        return Board(
            tuple([tuple([CARD_NAMES[card] for card in pile]) for pile in self.piles[:columns]]),
            tuple([CARD_NAMES[pile[0]] if pile else None for pile in self.piles[columns:]]),
            dict(zip(SUITS, self.homes, strict=True)),
        )

    def run_length(self, pile: bytes) -> int:
        """How many cards at the end of a pile form a run."""
        bases = self.variant.bases
        length = min(1, len(pile))
        while length < len(pile) and pile[-length - 1] in bases[pile[-length]]:
            length += 1
        return length

    def empty_cells(self) -> int:
        return self.piles[self.variant.columns :].count(b"")

    def run_limit(self, *, to_empty_column: bool) -> int:
        limit = self.empty_cells() + 1
        if self.variant.kings_only:
            return limit
        return limit << (self.piles[: self.variant.columns].count(b"") - to_empty_column)

    def check(self, source: int, target: int, cards: int) -> int:
        """Return how many cards a move takes, or raise the first refusal that applies."""
        variant = self.variant
        pile = self.piles[source]
        if not pile:
            kind = "column" if source < variant.columns else "cell"
            raise Refusal(
                "source_empty",
                f"{kind} {variant.places[source]} is empty",
                place=variant.places[source],
            )
        if target == HOME:
            card = pile[-1]
            if self.homes[card & 3] != card >> 2:
                wanted = CARD_NAMES[self.homes[card & 3] * 4 + (card & 3)]
                name = CARD_NAMES[card]
                message = f"{name} cannot go home before {wanted}"
                raise Refusal("does_not_fit", message, "not_next_home", card=name, wanted=wanted)
            return 1
        if target >= variant.columns:
            if source >= variant.columns:
                raise Refusal("pointless", "a card does not move from cell to cell", "cell_to_cell")
            if held := self.piles[target]:
                cell, name = variant.places[target], CARD_NAMES[held[0]]
                raise Refusal("cell_taken", f"cell {cell} holds {name}", place=cell, card=name)
            return 1

        onto = self.piles[target]
        if onto:
            cards = self._run_onto(pile, onto[-1], cards)
        else:
            cards = cards or 1
            self._check_empty_column(source, cards)
        if cards > 1 and cards > (limit := self.run_limit(to_empty_column=not onto)):
            message = f"{cards} cards, but you can move {limit}"
            raise Refusal("run_too_long", message, cards=cards, limit=limit)
        return cards

    def _run_onto(self, pile: bytes, base: int, asked: int) -> int:
        cards = (base >> 2) - (pile[-1] >> 2)
        if (
            not 0 < cards <= len(pile)
            or base not in self.variant.bases[pile[-cards]]
            or (cards > 1 and cards > self.run_length(pile))
        ):
            moved = card = CARD_NAMES[pile[-1]]
            if self.run_length(pile) > 1:
                moved = f"the run that ends in {moved}"
            message = f"{moved} does not go on {CARD_NAMES[base]}"
            raise Refusal("does_not_fit", message, "not_on_card", card=card, base=CARD_NAMES[base])
        if asked and asked != cards:
            message = f"{CARD_NAMES[base]} takes a run of {cards}, not of {asked}"
            raise Refusal("does_not_fit", message, "wrong_count", cards=cards, asked=asked)
        return cards

    def _check_empty_column(self, source: int, cards: int) -> None:
        pile = self.piles[source]
        if cards > 1 and cards > self.run_length(pile):
            column = self.variant.places[source]
            message = f"column {column} does not end in a run of {cards}"
            raise Refusal("does_not_fit", message, "not_a_run", place=column, cards=cards)
        if self.variant.kings_only and pile[-cards] >> 2 != KING:
            raise Refusal("does_not_fit", "only a king fills an empty column", "kings_only")
        if cards == len(pile) and source < self.variant.columns:
            raise Refusal(
                "pointless", "a whole column does not move to an empty one", "whole_column"
            )

    def shift(self, source: int, target: int, cards: int) -> Transfer:
        """Move cards without asking the rules."""
        piles = self.piles
        pile = piles[source]
        card = pile[-cards]
        piles[source] = pile[:-cards]
        if target == HOME:
            self.homes[card & 3] += 1
        else:
            piles[target] += pile[-cards:]
        return card, source, target

    def take_back(self, card: int, source: int, target: int) -> None:
        if target == HOME:
            self.homes[card & 3] -= 1
            self.piles[source] += bytes([card])
        else:
            pile = self.piles[target]
            self.shift(target, source, len(pile) - pile.index(card))

    def is_automove(self, card: int) -> bool:
        """Whether this card goes home by itself once it is free."""
        homes = self.homes
        rank = card >> 2
        if homes[card & 3] != rank:
            return False
        first, second = OTHER_COLOUR[card & 3]
        return rank < 2 or self.variant.same_suit or homes[first] >= rank <= homes[second]

    def settle(self) -> list[Transfer]:
        """Play automoves until none is left."""
        transfers: list[Transfer] = []
        homes = self.homes
        played = -1
        while played < len(transfers):
            played = len(transfers)
            for source, pile in enumerate(self.piles):
                # The middle test spares most cards a call.
                if pile and homes[pile[-1] & 3] == pile[-1] >> 2 and self.is_automove(pile[-1]):
                    transfers.append(self.shift(source, HOME, 1))
        return transfers

    def lowest_for_home(self) -> int | None:
        """The pile with the lowest card that can go home."""
        ready = [
            (pile[-1], source)
            for source, pile in enumerate(self.piles)
            if pile and self.homes[pile[-1] & 3] == pile[-1] >> 2
        ]
        return min(ready)[1] if ready else None

    def legal_moves(self) -> Iterator[Move]:
        for move in self._likely_moves():
            try:
                self.check(*move)
            except Refusal:
                continue
            yield move

    def _likely_moves(self) -> Iterator[Move]:
        columns = self.variant.columns
        for source, pile in enumerate(self.piles):
            if not pile:
                continue
            if self.homes[pile[-1] & 3] == pile[-1] >> 2:
                yield Move(source, HOME)
            run = self.run_length(pile)
            for target, onto in enumerate(self.piles):
                if target >= columns:
                    if not onto and source < columns:
                        yield Move(source, target)
                elif not onto:
                    yield Move(source, target)
                    yield from (Move(source, target, cards) for cards in range(2, run + 1))
                elif 0 < (onto[-1] >> 2) - (pile[-1] >> 2) <= run:
                    yield Move(source, target)
