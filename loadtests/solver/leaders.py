"""Measures how often the leader at half time wins, by spectators' analysis and by `progress`.

python -m loadtests.solver.leaders [RACES]

The racers are simulated. It also has fc-solve search a sample of the positions that the analysis
called lost or winnable, and exits 1 if that disagrees.
"""

import asyncio
import math
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import cast

from cellrace_engine import MAX_DEAL, Game, replay
from cellrace_game.outlooks import Outlooks, Position
from cellrace_solver.outlook import Outlook, path_after
from cellrace_solver.pool import SolverPool
from cellrace_solver.search import search_once
from loadtests.solver.reference import is_winnable

RACES = 300
CHECKED_POSITIONS = 60
LONGEST_GAME = 400

# Each command with its time in seconds.
Script = list[tuple[float, str]]


@dataclass(frozen=True)
class Strength:
    # The width of the search by which the player plans.
    width: int
    # The chance of a move that only looks tidy, in place of the planned one.
    slips: float
    # How many such moves the player goes on making once they see no win.
    stubbornness: int
    seconds_a_move: float


STRENGTHS = (Strength(128, 0.05, 3, 3.0), Strength(32, 0.15, 6, 3.5), Strength(16, 0.3, 10, 4.0))


def play(deal: int, strength: Strength, random: Random) -> Script | None:
    """A won game with wasted moves and dead ends, or None if the player does not get there."""
    game = Game(deal)
    commands: list[str] = []
    plan = search_once(game, strength.width, None)
    while plan and len(commands) < LONGEST_GAME:
        if random.random() >= strength.slips:
            commands.append(plan.pop(0))
            game.play(commands[-1])
            continue
        trial, detour, found = game.copy(), [], None
        for _ in range(1 + strength.stubbornness):
            if found is None and (move := _tidy_move(trial, random)):
                trial.play(move)
                detour.append(move)
                found = search_once(trial, strength.width, None)
        if found is None:
            commands += [*detour, *["undo"] * len(detour)]
        else:
            game, plan, commands = trial, found, commands + detour
    if game.status != "won":
        return None
    pace, now, script = strength.seconds_a_move * random.uniform(0.8, 1.2), 0.0, []
    for command in commands:
        now += pace * (0.3 if command == "undo" else 1) * random.lognormvariate(0, 0.6)
        script.append((now, command))
    return script


def _tidy_move(game: Game, random: Random) -> str | None:
    """The move that leaves the tidiest board, of three that the player happens to see."""

    def progress_after(move: str) -> int:
        trial = game.copy()
        trial.play(move)
        return trial.progress

    moves = game.legal_moves()
    return max(random.sample(moves, min(3, len(moves))), key=progress_after, default=None)


class _SolverHere:
    """Stands in for a pool, and searches in this process."""

    async def until_idle(self) -> None:
        pass

    async def run(self, task: Callable[..., Outlook], *arguments: object) -> Outlook:
        return task(*arguments)


def _leader(distances: list[float]) -> int | None:
    """As on the pages: nobody leads on a tie, or while a position is unknown."""
    if any(map(math.isnan, distances)) or distances[0] == distances[1]:
        return None
    return distances.index(min(distances))


async def main(races: int) -> int:
    random, outlooks = Random(0), Outlooks(cast(SolverPool, _SolverHere()))
    calls: list[tuple[int | None, int | None, int]] = []
    verdicts: dict[Position, str] = {}
    while len(calls) < races:
        deal = random.randint(1, MAX_DEAL)
        scripts = [game for _ in range(2) if (game := play(deal, random.choice(STRENGTHS), random))]
        if len(scripts) < 2:
            continue
        finishes = [script[-1][0] for script in scripts]
        to_go, untidiness = [], []
        for script in scripts:
            commands = [command for at, command in script if at <= min(finishes) / 2]
            for seq in range(len(commands) + 1):
                position = Position("freecell", deal, path_after((), commands[:seq]))
                outlook = await outlooks.settled(position)
                verdicts[position] = outlook.verdict
            no_win = math.inf if outlook.verdict == "lost" else math.nan
            to_go.append(no_win if outlook.line is None else len(outlook.line))
            untidiness.append(-float(replay(deal, "freecell", commands).progress))
        calls.append((_leader(to_go), _leader(untidiness), finishes.index(min(finishes))))

    for name, column in ("analysis", 0), ("progress", 1):
        named = [call for call in calls if call[column] is not None]
        right = sum(call[column] == call[2] for call in named)
        print(f"by {name}: a leader in {len(named)} of {races} races, who won {right}")
    apart = [call for call in calls if {call[0], call[1]} == {0, 1}]
    print(f"they differ in {len(apart)}: analysis is right in {sum(a == w for a, _, w in apart)}")
    print("positions:", dict(Counter(verdicts.values())))
    return _check(verdicts, random)


def _check(verdicts: dict[Position, str], random: Random) -> int:
    disagreements = 0
    for verdict in "lost", "winnable":
        called = [position for position, each in verdicts.items() if each == verdict]
        sample = random.sample(called, min(CHECKED_POSITIONS, len(called)))
        found = Counter(is_winnable(replay(deal, variant, path)) for variant, deal, path in sample)
        print(
            f"of {len(sample)} called {verdict}, fc-solve wins {found[True]}, "
            f"exhausts {found[False]}, and gives up on {found[None]}"
        )
        disagreements += found[verdict == "lost"]
    return int(disagreements > 0)


if __name__ == "__main__":
    sys.exit(asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else RACES)))
