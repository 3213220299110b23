"""Why a solution was not imported."""

from cellrace_engine.refusals import Values


class TranslationError(ValueError):
    """A text could not be played.

    `number` (from 1) and `move` name the furthest move reached, unless the fault is in no move.
    `commands` is the translation of those before it. `reason` tells the faults apart, and `values`
    has what the message names, so that a page can say the same in another language.
    """

    def __init__(
        self,
        message: str,
        number: int | None = None,
        move: str | None = None,
        commands: list[str] | None = None,
        *,
        reason: str = "unreadable",
        values: Values | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.number = number
        self.move = move
        self.commands = commands or []
        self.reason = reason
        self.values = values or {}
