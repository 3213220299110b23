"""The body of a failure."""

from msgspec import Struct


class Problem(Struct, omit_defaults=True):
    """The body of every 4xx and 503."""

    code: str
    message: str
    reason: str | None = None
    values: dict[str, str | int] | None = None
