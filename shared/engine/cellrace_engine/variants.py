"""The games that the engine plays. After changing their list, run scripts/schemas."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

from cellrace_engine.cards import DECK_SIZE, OTHER_COLOUR


@dataclass(frozen=True)
class Variant:
    name: str
    columns: int = 8
    cells: int = 4
    # Columns are built down in one suit, not in alternating colours.
    same_suit: bool = False
    # Only a king fills an empty column, so empty columns add nothing to the run limit.
    kings_only: bool = False
    # How many of the last cards are dealt to the cells, from the second cell on.
    dealt_to_cells: int = 0
    # What the game is called in English, where that is not FreeCell.
    title: str = "FreeCell"

    @cached_property
    def places(self) -> str:
        """The name of each pile: the columns, then the cells."""
        return "1234567890"[: self.columns] + "abcd"[: self.cells]

    @cached_property
    def bases(self) -> tuple[bytes, ...]:
        """For each card, the cards that it may be put on."""
        return tuple(
            bytes(
                (card | 3) + 1 + suit
                for suit in ((card & 3,) if self.same_suit else OTHER_COLOUR[card & 3])
            )
            for card in range(DECK_SIZE)
        )


VARIANTS: Mapping[str, Variant] = MappingProxyType(
    {
        variant.name: variant
        for variant in (
            Variant("freecell"),
            Variant("freecell-3", cells=3),
            Variant("freecell-2", cells=2),
            Variant("freecell-1", cells=1),
            Variant("bakers", same_suit=True, title="Baker’s Game"),
            Variant(
                "seahaven",
                columns=10,
                same_suit=True,
                kings_only=True,
                dealt_to_cells=2,
                title="Seahaven Towers",
            ),
        )
    }
)


def variant_named(name: str) -> Variant:
    if name not in VARIANTS:
        raise ValueError(f"there is no variant {name!r}; choose from {', '.join(VARIANTS)}")
    return VARIANTS[name]
