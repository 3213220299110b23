"""The steps of each move. A process may die after any of them, and the move is then made again."""

from typing import Literal, get_args

Step = Literal[
    "logs read",
    "logs committed",
    "logs released",
    "ratings committed",
    "ratings released",
    "day sealed",
    "day's part committed",
    "day committed",
    "day released",
]
STEPS: tuple[Step, ...] = get_args(Step)


def done(step: Step) -> None:
    """Tests and the fault harness replace this function, to stop a move at the step."""
