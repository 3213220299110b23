"""Runs Freecell Solver's fast preset, the reference that our solver is measured against."""

import resource
import subprocess

from cellrace.deal_commands import board_text
from cellrace_engine import dealt_board, replay, translate

PRESET = ("-l", "lg")
TIMEOUT = 600


def line_length(deal: int) -> int | None:
    """How many of our moves its solution takes, or None where it finds none."""
    text = subprocess.run(
        ["fc-solve", *PRESET, "-m", "-snx"],
        input=board_text(dealt_board(deal)),
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
        check=False,
    ).stdout
    if "This game is solveable" not in text:
        return None
    game = replay(deal, "freecell", translate(text, deal))
    if game.status != "won":
        raise RuntimeError(f"fc-solve's solution does not win deal {deal} here")
    return game.moves


def cpu_seconds(deals: range) -> float:
    """Its time for a range of deals, in one process, so that start-up is paid once."""
    before = _children_cpu()
    bounds = (deals[0], deals[-1], len(deals))
    subprocess.run(
        # In spite of its name, this one uses a single thread.
        ["freecell-solver-range-parallel-solve", *map(str, bounds), *PRESET],
        stdout=subprocess.DEVNULL,
        timeout=TIMEOUT,
        check=True,
    )
    return _children_cpu() - before


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
