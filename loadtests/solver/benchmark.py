"""Measures the solver beside `fc-solve -l lg`, and exits 1 if it misses a target.

    python -m loadtests.solver.benchmark [PART ...] [--cpu-clock]

All parts together take about four minutes. fc-solve is in Debian's freecell-solver-bin.
"""

import argparse
import resource
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import mean, median, quantiles
from typing import NamedTuple
from unittest import mock

from cellrace_engine import MAX_DEAL, VARIANTS, Game
from cellrace_solver import solve, tasks, warm_up
from loadtests.solver import reference

CLASSIC_DEALS = range(1, 32_001)
LOST_DEALS = (11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948)
# The two solvers take turns at blocks of this many deals, so both meet the same machine.
BLOCK = 2000


class Figure(NamedTuple):
    name: str
    value: str
    target: str = ""
    met: bool = True


@dataclass(frozen=True)
class Trial:
    deal: int
    verdict: str
    moves: int
    seconds: float


def drawn(count: int) -> list[int]:
    return Random("benchmark").sample(range(1, MAX_DEAL + 1), count)


def trials(variant: str, deals: Iterable[int], budget: float, *, first: bool) -> list[Trial]:
    """Each time includes dealing and the engine's replay of the line."""
    results = []
    for deal in deals:
        started = time.monotonic()
        solution = solve(Game(deal, variant), budget, first=first)
        seconds = time.monotonic() - started
        results.append(Trial(deal, solution.verdict, len(solution.commands or ()), seconds))
    return results


def having(verdict: str, results: list[Trial]) -> list[Trial]:
    return [trial for trial in results if trial.verdict == verdict]


def within(name: str, seconds: float, limit: float) -> Figure:
    return Figure(name, f"{seconds * 1000:.1f} ms", f"at most {limit * 1000:g}", seconds <= limit)


def length() -> Iterator[Figure]:
    results = trials("freecell", drawn(1000), 0.1, first=False)
    wins = having("winnable", results)
    yield Figure("drawn deals won in 0.1 s each", str(len(wins)), "1000", len(wins) == 1000)
    yield within("longest search", max(trial.seconds for trial in results), 0.1)
    pairs = [(win.moves, moves) for win in wins if (moves := reference.line_length(win.deal))]
    ours, theirs = (mean(lengths) for lengths in zip(*pairs, strict=True))
    yield Figure(f"mean moves on the {len(pairs)} that both won", f"{ours:.2f} to {theirs:.2f}")
    yield Figure("ratio to fc-solve", f"{ours / theirs:.3f}", "at most 0.47", ours / theirs <= 0.47)


def first_win() -> Iterator[Figure]:
    results = []
    ours = theirs = 0.0
    for start in range(0, len(CLASSIC_DEALS), BLOCK):
        block = CLASSIC_DEALS[start : start + BLOCK]
        theirs += reference.cpu_seconds(block)
        started = time.process_time()
        results += trials("freecell", block, 10, first=True)
        ours += time.process_time() - started
    others = [(trial.deal, trial.verdict) for trial in results if trial.verdict != "winnable"]
    yield Figure("not won of 1 to 32,000", str(others), "11982", others == [(11982, "lost")])
    yield Figure("CPU time for them", f"{ours:.1f} s to {theirs:.1f} s")
    yield Figure("ratio to fc-solve", f"{ours / theirs:.2f}", "at most 5", ours / theirs <= 5)
    wins = having("winnable", results)
    yield Figure("median first win", f"{median(win.seconds for win in wins) * 1000:.2f} ms")
    yield Figure("mean moves of a first win", f"{mean(win.moves for win in wins):.1f}")


def lost() -> Iterator[Figure]:
    results = trials("freecell", LOST_DEALS, 0.25, first=False)
    proved = len(having("lost", results))
    yield Figure("lost deals proved", str(proved), "8", proved == len(LOST_DEALS))
    yield within("longest proof", max(trial.seconds for trial in results), 0.25)


def three_cells(unwinnable: Path | None) -> Iterator[Figure]:
    results = trials("freecell-3", CLASSIC_DEALS, 2, first=True)
    proofs = having("lost", results)
    yield Figure("lost of 1 to 32,000", str(len(proofs)), "199", len(proofs) == 199)
    yield within("longest proof", max(trial.seconds for trial in proofs), 2)
    yield Figure("unknown", str([trial.deal for trial in having("unknown", results)]))
    if unwinnable:
        listed = set(map(int, unwinnable.read_text().split()))
        differing = sorted(listed ^ {trial.deal for trial in proofs})
        yield Figure("differences from the list", str(differing), "none", not differing)


def variants() -> Iterator[Figure]:
    for variant in VARIANTS:
        results = trials(variant, drawn(500), 0.05, first=True)
        counts = Counter(trial.verdict for trial in results)
        cost = sum(trial.seconds for trial in results) / counts["winnable"]
        yield Figure(
            f"{variant}, 500 deals, first win within 0.05 s",
            f"{counts['winnable']} won, {counts['lost']} lost, {counts['unknown']} unknown; "
            f"{cost * 1000:.1f} ms for each deal won",
        )


def hints() -> Iterator[Figure]:
    """Ask at every position of games that follow the hints but stray on one move in three."""
    random = Random("hints")
    waits = []
    verdicts: Counter[str] = Counter()
    for deal in drawn(20):
        game = Game(deal)
        commands: list[str] = []
        while game.status == "playing" and len(commands) < 80:
            started = time.monotonic()
            advice = tasks.advise("freecell", deal, commands)
            waits.append(time.monotonic() - started)
            verdicts[advice.verdict] += 1
            if not advice.line:
                break
            strays = random.random() < 1 / 3
            commands.append(random.choice(game.legal_moves()) if strays else advice.line[0])
            game.play(commands[-1])
    yield Figure("hints", ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    yield within("95th percentile", quantiles(waits, n=20)[-1], 0.2)
    yield Figure("longest", f"{max(waits) * 1000:.0f} ms")


def memory() -> Iterator[Figure]:
    """Give searches so much time that they stop at the widest beam instead."""
    for variant in ("freecell", "bakers", "seahaven"):
        (trial,) = trials(variant, [1], 600, first=False)
        yield Figure(f"{variant} #1 with no hurry", f"{trial.verdict} in {trial.seconds:.1f} s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    yield Figure("peak of this process", f"{peak:.0f} MB", "at most 300", peak <= 300)


def main() -> int:
    parts = {
        "length": length,
        "first-win": first_win,
        "lost": lost,
        "three-cells": lambda: three_cells(options.unwinnable),
        "variants": variants,
        "hints": hints,
        "memory": memory,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument(
        "--cpu-clock",
        action="store_true",
        help="count budgets and times in CPU seconds, for a machine that has other work",
    )
    parser.add_argument(
        "--unwinnable", type=Path, metavar="FILE", help="the deals that three cells cannot win"
    )
    options: argparse.Namespace = parser.parse_args()
    if unknown := [name for name in options.parts if name not in parts]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(parts)}")
    if not shutil.which("fc-solve"):
        parser.error("fc-solve is not on PATH; on Debian, install freecell-solver-bin")

    started = time.process_time()
    warm_up()
    print(f"start-up: {time.process_time() - started:.2f} s of CPU")
    missed = False
    with mock.patch("time.monotonic", time.process_time if options.cpu_clock else time.monotonic):
        for name in options.parts or parts:
            print(name)
            for figure in parts[name]():
                verdict = f" ({figure.target}: {'met' if figure.met else 'MISSED'})"
                print(f"  {figure.name}: {figure.value}{verdict * bool(figure.target)}", flush=True)
                missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
