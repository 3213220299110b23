"""Runs Freecell Solver's fast preset, the reference that our solver is measured against."""

import resource
import subprocess

from cellrace.deal_commands import board_text
from cellrace_engine import Game, dealt_board, replay, translate

PRESET = ("-l", "lg")
TIMEOUT = 600
# Moves of one card at a time, with which its search misses no position.
EXHAUSTIVE = ("--method", "soft-dfs", "-to", "01ABCDE", "-mi", "300000")
QUICK = (*PRESET, "-mi", "100000")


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


def is_winnable(game: Game) -> bool | None:
    """Its verdict on a `freecell` position, or None where it gives up."""
    board = game.board
    homes = (f"{suit}-{'0A23456789TJQK'[count]}" for suit, count in board.homes.items())
    lines = [
        "Foundations: " + " ".join(homes),
        "Freecells: " + " ".join(card or "-" for card in board.cells),
        *(": " + " ".join(column) for column in board.columns),
    ]
    for options in QUICK, EXHAUSTIVE:
        text = subprocess.run(
            ["fc-solve", *options, "-sel", "-m"],
            input="\n".join(lines) + "\n",
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            check=False,
        ).stdout
        if "This game is solveable" in text:
            return True
    if "Iterations count exceeded" in text:
        return None
    if "I could not solve this game" not in text:
        raise RuntimeError(f"fc-solve did not read the position: {text}")
    return False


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
