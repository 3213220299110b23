"""Measures how closely a game's `progress` follows the share of a won game's moves played.

python -m loadtests.solver.progress [FILE]

It plays the bots' paced lines in every variant, and the wins in FILE, each under a heading such
as `#617`.
"""

import random
import re
import sys
import timeit
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean

from cellrace_engine import MAX_DEAL, VARIANTS, Game, TranslationError, heading_of, translate
from cellrace_solver import pacing, solve

DEALS = 200
BUDGET = 0.05

Win = tuple[int, str, list[str]]


def distances(wins: Iterable[Win]) -> tuple[float, float]:
    """The mean distance in points, after each command, of `progress` and of cards home."""
    by_progress, by_home = [], []
    for deal, variant, commands in wins:
        game = Game(deal, variant)
        for played, command in enumerate(commands, start=1):
            game.play(command)
            share = 100 * played / len(commands)
            by_progress.append(abs(game.progress - share))
            by_home.append(abs(100 * game.home / 52 - share))
    return mean(by_progress), mean(by_home)


def bots_wins(variant: str) -> Iterator[Win]:
    for deal in random.Random(0).sample(range(1, MAX_DEAL + 1), DEALS):
        if line := solve(Game(deal, variant), BUDGET).commands:
            timed = pacing.pace_line(variant, deal, line, pacing.PACES[deal % 3], deal)
            yield deal, variant, [command for _, command in timed]


def published_wins(text: str) -> Iterator[Win]:
    for solution in re.split("(?m)^(?=#)", text):
        if deal := heading_of(solution)[0]:
            try:
                yield deal, "freecell", translate(solution, deal)
            except TranslationError as error:
                print(f"left out #{deal}: {error}", file=sys.stderr)


def microseconds_a_move(wins: list[Win]) -> float:
    """What reading `progress` after each command adds."""

    def play(read: bool) -> None:
        for deal, variant, commands in wins:
            game = Game(deal, variant)
            for command in commands:
                game.play(command)
                _ = read and game.progress

    added = min(timeit.repeat(lambda: play(True), number=1, repeat=9))
    added -= min(timeit.repeat(lambda: play(False), number=1, repeat=9))
    return 1e6 * added / sum(len(commands) for _, _, commands in wins)


def main(files: list[str]) -> None:
    sets = {f"bots, {variant}": list(bots_wins(variant)) for variant in VARIANTS}
    sets |= {file: list(published_wins(Path(file).read_text("utf-8"))) for file in files}
    for name, wins in sets.items():
        progress, home = distances(wins)
        print(f"{name}: {len(wins)} wins, progress is off by {progress:.1f}, home by {home:.1f}")
    print(f"{microseconds_a_move(sets['bots, freecell']):.1f} µs a move")


if __name__ == "__main__":
    main(sys.argv[1:])
