"""The one exception that stands for a failed request, on either side of the wire."""


class RequestError(Exception):
    """`code` is one of those in docs/protocol.md; `message` names the cause.

    `reason` tells cases of one code apart, and `values` has what the message names, so that a
    client can say the same in its own words.
    """

    def __init__(
        self,
        code: str,
        message: str,
        reason: str | None = None,
        values: dict[str, str | int] | None = None,
    ) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
        self.reason = reason
        self.values = values
