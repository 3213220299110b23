"""The commands that need no server: deal, solve and replay."""

import json as json_format
import math
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from typing import Annotated

from cyclopts import Parameter

import cellrace_engine as engine
import cellrace_solver as solver
from cellrace.errors import UsageError
from cellrace_engine.texts import MAX_TEXT_BYTES

# Work that may take longer than this many seconds gets a progress bar.
PROGRESS_AFTER = 2.0

Switch = Annotated[bool, Parameter(negative="")]


def deal(number: int, /, *, variant: str = "freecell") -> int:
    """Print a board as dealt, a column to a line, as fc-solve reads it.

    Parameters
    ----------
    number
        The deal, from 1 to 1000000.
    variant
        freecell, freecell-3, freecell-2, freecell-1, bakers or seahaven.
    """
    _check(number, variant)
    print(board_text(engine.dealt_board(number, variant)), end="")
    return 0


def solve(
    *deals: str,
    variant: str = "freecell",
    budget: float = 1.0,
    first: Switch = False,
    json: Switch = False,
) -> int:
    """Find a short win for each deal, or prove that it has none.

    Parameters
    ----------
    deals
        Deal numbers, or ranges such as 1-32000.
    variant
        freecell, freecell-3, freecell-2, freecell-1, bakers or seahaven.
    budget
        Seconds for each deal. A longer search finds a shorter win.
    first
        Stop at each deal's first win.
    json
        Print each deal as a line of JSON.
    """
    ranges = [_deal_range(part, variant) for text in deals for part in text.split(",") if part]
    if not ranges:
        raise UsageError("name a deal, such as 617, or a range, such as 1-32000")
    if not 0 < budget < math.inf:
        raise UsageError(f"--budget is a number of seconds above 0, not {budget:g}")

    for number in _with_progress(ranges, budget):
        solution = solver.solve(engine.Game(number, variant), budget, first=first)
        if json:
            line = json_format.dumps({"deal": number} | asdict(solution))
        else:
            line = f"#{number} {variant} {solution.verdict}"
            if solution.commands is not None:
                line += f" in {len(solution.commands)} moves: {' '.join(solution.commands)}"
        print(line, flush=True)
    return 0


def replay(
    number: int,
    file: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    variant: str = "freecell",
    json: Switch = False,
) -> int:
    """Translate a solution, ours or one written elsewhere, and play it.

    Parameters
    ----------
    number
        The deal, from 1 to 1000000.
    file
        The solution, or - for standard input.
    variant
        freecell, freecell-3, freecell-2, freecell-1, bakers or seahaven.
    json
        Print the commands and the tally as JSON.
    """
    _check(number, variant)
    try:
        commands = engine.translate(_read(file), number, variant)
    except engine.TranslationError as error:
        print(f"cellrace: {error.message}", file=sys.stderr)
        return 1
    tally = engine.replay(number, variant, commands).tally
    if json:
        print(json_format.dumps({"commands": commands, "tally": asdict(tally) | {"hints": 0}}))
    else:
        print(engine.export(number, variant, commands), end="")
        # As a remark, so that the whole output can be imported again.
        print(
            f"({tally.status}: home {tally.home}, moves {tally.moves}, "
            f"undos {tally.undos}, score {tally.score})"
        )
    return 0


def board_text(board: engine.Board) -> str:
    """A newly dealt board in fc-solve's input format."""
    lines = [" ".join(column) for column in board.columns]
    if any(board.cells):
        lines.insert(0, "Freecells: " + " ".join(card or "-" for card in board.cells))
    return "\n".join(lines) + "\n"


def _check(number: int, variant: str) -> None:
    try:
        engine.dealt_board(number, variant)
    except ValueError as error:
        raise UsageError(str(error)) from None


def _deal_range(text: str, variant: str) -> range:
    match = re.fullmatch(r"#?([0-9]{1,20})(?:(?:-|\.\.)([0-9]{1,20}))?", text.strip())
    if match is None:
        raise UsageError(f"{text!r} is neither a deal, such as 617, nor a range, such as 1-32000")
    low, high = int(match[1]), int(match[2] or match[1])
    _check(low, variant)
    _check(high, variant)
    if low > high:
        raise UsageError(f"the range {text} runs backwards")
    return range(low, high + 1)


def _with_progress(ranges: list[range], budget: float) -> Iterator[int]:
    total = sum(map(len, ranges))
    if total == 1 or total * budget <= PROGRESS_AFTER or not sys.stderr.isatty():
        yield from chain(*ranges)
        return

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        # Results that go to a file or a pipe must not follow the bar to the terminal.
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        yield from progress.track(chain(*ranges), total, description="Solving")


def _read(file: str) -> bytes:
    """Read just enough to tell that a text is too long."""
    try:
        if file == "-":
            return sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
        with open(file, "rb") as stream:
            return stream.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {file!r}: {error.strerror}") from None
