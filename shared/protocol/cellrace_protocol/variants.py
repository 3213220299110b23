"""The variants' names. scripts/schemas writes this file from the engine's list."""

from typing import Literal

Variant = Literal[
    "freecell",
    "freecell-3",
    "freecell-2",
    "freecell-1",
    "bakers",
    "seahaven",
]
