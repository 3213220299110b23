"""The field: those who played a deal before, as progress over time and nothing more."""

from typing import Literal

from msgspec import Struct

from cellrace_protocol.shapes import Player, SeatKind

# Whole seconds from a game's start, each with the progress from then on. It is 0 before the first.
Trace = list[tuple[int, int]]
Role = Literal["club", "leader", "median"]


class FieldGhost(Struct):
    player: Player
    kind: SeatKind
    role: Role
    trace: Trace


class Field(Struct):
    """`total` games have ended. `sample` has all of them, or some from evenly spaced places."""

    total: int
    ghosts: list[FieldGhost]
    sample: list[Trace]
