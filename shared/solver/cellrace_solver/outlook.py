"""How far a position is from a win: the quick searches behind a spectator's analysis."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from cellrace_engine import replay
from cellrace_solver.search import Verdict, search, search_once
from cellrace_solver.tasks import undos_to_winnable

GLANCE_WIDTH = 256
# A closer look goes on to this width however busy the machine is, and then for its budget.
CLOSER_WIDTH = 2048
CLOSER_BUDGET = 0.1

# The moves that lead from the deal to a position, without those that were taken back.
Path = tuple[str, ...]


class Outlook(NamedTuple):
    verdict: Verdict
    # The shortest win that is known.
    line: Path | None = None
    # In a lost position, how many undos lead to one that is proved winnable, if any do.
    undos: int | None = None


def path_after(path: Path, commands: Iterable[str]) -> Path:
    moves = list(path)
    for command in commands:
        if command == "undo":
            moves.pop()
        elif command != "resign":
            moves.append(command)
    return tuple(moves)


def carried(earlier: Outlook, since: Path) -> Outlook:
    """What an earlier position's outlook proves about the position that these moves lead to."""
    if earlier.verdict == "lost":
        return Outlook("lost", None, earlier.undos and earlier.undos + len(since))
    if earlier.line is not None and earlier.line[: len(since)] == since:
        return Outlook("winnable", earlier.line[len(since) :])
    return Outlook("unknown")


def glance(variant: str, deal: int, path: Path, known: Outlook) -> Outlook:
    """Improve on what is known with one narrow search, which takes about two milliseconds.

    A known win is replaced only by a shorter one, so following it lowers the count at each move.
    The verdict is never `lost`, since the way back is left to `look_closer`.
    """
    if known.line is not None and len(known.line) <= 1:
        return known
    longest = None if known.line is None else len(known.line) - 1
    line = search_once(replay(deal, variant, path), GLANCE_WIDTH, longest)
    return known if line is None else Outlook("winnable", tuple(line))


def look_closer(variant: str, deal: int, path: Path, is_after_winnable: bool) -> Outlook:
    """Try to settle a position in which a glance found no win."""
    game = replay(deal, variant, path)
    found = search(game, CLOSER_BUDGET, first=True, at_least=CLOSER_WIDTH)
    if found.commands is not None:
        return Outlook("winnable", tuple(found.commands))
    if found.verdict == "unknown":
        return Outlook("unknown")
    if is_after_winnable:
        return Outlook("lost", None, 1)
    return Outlook("lost", None, undos_to_winnable(game, time.monotonic() + CLOSER_BUDGET))
