"""Why a command was not played."""

from typing import Literal

RefusalCode = Literal[
    "game_over",
    "bad_notation",
    "source_empty",
    "does_not_fit",
    "pointless",
    "cell_taken",
    "run_too_long",
    "nothing_to_undo",
    "cannot_finish",
]
Values = dict[str, str | int]


class Refusal(Exception):
    """The rules do not allow a command. The game is as it was.

    `reason` tells the cases of one code apart, and `values` has what the message names.
    """

    def __init__(
        self, code: RefusalCode, message: str, reason: str | None = None, **values: str | int
    ) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.reason = reason or code
        self.values: Values = values

    def __str__(self) -> str:
        return self.message
