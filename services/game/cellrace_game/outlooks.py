"""The positions that the solver has analysed for spectators, so that each is worked out once."""

import sys
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from cellrace_game.metrics import SOLVER_SECONDS
from cellrace_solver.outlook import Outlook, Path, carried, glance, look_closer
from cellrace_solver.pool import SolverPool

KEPT_POSITIONS = 20_000
# An earlier position is looked for this many moves back, which covers those that were skipped.
LOOK_BACK = 8

Last = TypeVar("Last")


class Position(NamedTuple):
    """Players who have made the same moves on a deal share a position, whatever their rooms."""

    variant: str
    deal: int
    path: Path


class Outlooks:
    """It makes one search at a time, and begins one only when no hint or bot waits."""

    def __init__(self, solver: SolverPool) -> None:
        self._solver = solver
        # None marks a position in which a glance found no win, and that has had no closer look.
        self._kept: OrderedDict[tuple[str, int, str], Outlook | None] = OrderedDict()

    async def at_a_glance(self, position: Position) -> Outlook | None:
        """The position's outlook, or None if that needs a closer look."""
        key = _key(position)
        if key in self._kept:
            self._kept.move_to_end(key)
            return self._kept[key]
        outlook = self._carried_to(position)
        if outlook.verdict != "lost":
            outlook = await self._search(glance, position, outlook)
        self._keep(position, None if outlook.verdict == "unknown" else outlook)
        return self._kept[key]

    async def settled(self, position: Position) -> Outlook:
        """The position's outlook, after a closer look if it needs one."""
        if outlook := await self.at_a_glance(position):
            return outlook
        before = self._earlier(position, 1)
        is_after_winnable = before is not None and before.verdict == "winnable"
        outlook = await self._search(look_closer, position, is_after_winnable)
        self._keep(position, outlook)
        return outlook

    def _carried_to(self, position: Position) -> Outlook:
        for back in range(1, LOOK_BACK + 1):
            if earlier := self._earlier(position, back):
                return carried(earlier, position.path[-back:])
        return Outlook("unknown")

    def _earlier(self, position: Position, back: int) -> Outlook | None:
        if back > len(position.path):
            return None
        return self._kept.get(_key(position._replace(path=position.path[:-back])))

    async def _search(
        self, task: Callable[[str, int, Path, Last], Outlook], position: Position, last: Last
    ) -> Outlook:
        await self._solver.until_idle()
        with SOLVER_SECONDS.labels("analysis").time():
            return await self._solver.run(task, *position, last)

    def _keep(self, position: Position, outlook: Outlook | None) -> None:
        if outlook and outlook.line:
            outlook = outlook._replace(line=tuple(map(sys.intern, outlook.line)))
        self._kept[_key(position)] = outlook
        if len(self._kept) > KEPT_POSITIONS:
            self._kept.popitem(last=False)


def _key(position: Position) -> tuple[str, int, str]:
    """One text takes a tenth of the memory of a text for each move."""
    return position.variant, position.deal, " ".join(position.path)
