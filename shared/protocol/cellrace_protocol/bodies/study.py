"""Pars, reviews, analysis and imports."""

from typing import Literal

from msgspec import Struct

from cellrace_protocol.shapes import Tally, Variant, Verdict


class Par(Struct):
    """Our best line for a deal. While `state` is `working`, ask again."""

    state: Literal["working", "done"]
    verdict: Verdict | None = None
    commands: list[str] | None = None
    score: int | None = None


class ReviewedPosition(Struct):
    """The position after `seq` commands; `needed` is the length of `line`, our best from there."""

    seq: int
    verdict: Verdict
    needed: int | None
    line: list[str] | None


class Mark(Struct):
    """Command `seq` cost `cost` moves, or lost the game; `better` wins from just before it."""

    seq: int
    kind: Literal["costly", "losing"]
    cost: int | None
    better: list[str]


class Review(Struct):
    """While `state` is `working`, `done` of `total` positions are searched: ask again.

    A working review has `positions` once it has had a rough look at them all. Its lines then still
    get shorter, and it has no `costly` marks until it is done.
    """

    state: Literal["working", "done"]
    done: int
    total: int
    positions: list[ReviewedPosition] = []
    marks: list[Mark] = []


class Finding(Struct, frozen=True, gc=False):
    """The solver's view of one position, as in the `analysis` message."""

    verdict: Verdict
    to_go: int | None
    undos: int | None


class Findings(Struct):
    """For each seat whose board is shown, the finding after each number of commands, from 0.

    While `state` is `working`, some findings are still null: ask again.
    """

    state: Literal["working", "done"]
    seats: list[list[Finding | None] | None]


class Imported(Struct):
    deal: int
    variant: Variant
    commands: list[str]
    tally: Tally
