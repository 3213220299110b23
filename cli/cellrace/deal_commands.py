"""The commands that need no server: deal, solve and replay."""

import json as json_format
import math
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from typing import Annotated, BinaryIO

from cyclopts import Parameter

import cellrace_engine as engine
import cellrace_solver as solver
from cellrace.errors import UsageError
from cellrace_engine.deal_numbers import deal_number
from cellrace_engine.texts import MAX_TEXT_BYTES, SOLVER_BANNER
from cellrace_engine.translation import read_solution
from cellrace_engine.variants import VARIANTS, variant_named

# Work that may take longer than this many seconds gets a progress bar.
PROGRESS_AFTER = 2.0
# With -sam, fc-solve prints a board of about 400 bytes after each move.
MAX_SOLVER_BYTES = 4 * 1024 * 1024

Switch = Annotated[bool, Parameter(negative="")]
VARIANT_HELP = f"One of {', '.join(VARIANTS)}."
VariantName = Annotated[str, Parameter(help=VARIANT_HELP)]


def deal(number: str, /, *, variant: VariantName = "freecell") -> int:
    """Print a board as dealt, a column to a line, as fc-solve reads it.

    Parameters
    ----------
    number
        The deal, from 1 to 1000000.
    """
    print(board_text(engine.dealt_board(_deal(number), _variant(variant))), end="")
    return 0


def solve(
    *deals: str,
    variant: VariantName = "freecell",
    budget: float = 1.0,
    first: Switch = False,
    json: Switch = False,
) -> int:
    """Find a short win for each deal, or prove that it has none.

    Parameters
    ----------
    deals
        Deal numbers, or ranges such as 1-32000.
    budget
        Seconds for each deal. A longer search finds a shorter win.
    first
        Stop at each deal's first win.
    json
        Print each deal as a line of JSON.
    """
    _variant(variant)
    ranges = [_deal_range(part) for text in deals for part in _list_parts(text)]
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
    number: str,
    file: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    variant: Annotated[
        str | None, Parameter(help=f"{VARIANT_HELP} By default, the text's own.")
    ] = None,
    json: Switch = False,
) -> int:
    """Translate a solution, ours or one written elsewhere, and play it.

    Parameters
    ----------
    number
        The deal, from 1 to 1000000.
    file
        The solution, or - for standard input.
    json
        Print the commands and the tally as JSON.
    """
    asked = _deal(number), _variant(variant) if variant else None
    try:
        played, variant, commands = read_solution(_read(file), *asked)
    except engine.TranslationError as error:
        print(f"cellrace: {error.message}", file=sys.stderr)
        return 1
    tally = engine.replay(played, variant, commands).tally
    if json:
        print(json_format.dumps({"commands": commands, "tally": asdict(tally) | {"hints": 0}}))
    else:
        print(engine.export(played, variant, commands), end="")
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


def _deal(text: str) -> int:
    try:
        return deal_number(text)
    except ValueError as error:
        raise UsageError(str(error)) from None


def _variant(name: str) -> str:
    try:
        return variant_named(name).name
    except ValueError as error:
        raise UsageError(str(error)) from None


def _list_parts(text: str) -> list[str]:
    """The parts between commas, unless those group a number's digits."""
    if re.search(",0[0-9]{2}", text):
        return [text]
    if re.fullmatch("[#№ ]*[0-9]{1,3},[0-9]{3}", text):
        one, two = text.replace(",", ""), text.replace(",", " ")
        raise UsageError(
            f"the comma in {text} is ambiguous: write {one} for one deal, or {two} for two"
        )
    return [part for part in text.split(",") if part]


def _deal_range(text: str) -> range:
    ends = re.split(r"-|–|\.\.", text)
    if len(ends) > 2 or not all(re.search(r"[0-9]\s*$", end) for end in ends):
        raise UsageError(f"{text!r} is neither a deal, such as 617, nor a range, such as 1-32000")
    low, high = _deal(ends[0]), _deal(ends[-1])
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
    try:
        if file == "-":
            return _read_solution_from(sys.stdin.buffer)
        with open(file, "rb") as stream:
            return _read_solution_from(stream)
    except OSError as error:
        raise UsageError(f"cannot read {file!r}: {error.strerror}") from None


def _read_solution_from(stream: BinaryIO) -> bytes:
    """Read just enough to tell that a text is too long. Of fc-solve's long ones, keep the moves."""
    data = stream.read(MAX_TEXT_BYTES + 1)
    banner = SOLVER_BANNER.encode()
    if len(data) <= MAX_TEXT_BYTES or not data.startswith(banner):
        return data
    data += stream.read(MAX_SOLVER_BYTES)
    moves = [line for line in data.splitlines() if line.startswith(b"Move")]
    return b"\n".join([banner, *moves]) if moves and len(data) <= MAX_SOLVER_BYTES else data
