"""The one exception that stands for a failed request, on either side of the wire."""


class RequestError(Exception):
    """`code` is one of those in docs/protocol.md; `message` names the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message
