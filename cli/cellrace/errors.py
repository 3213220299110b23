"""Failures that the command reports in one line."""


class UsageError(Exception):
    """A wrong call. The command prints the message and exits 2."""


class StoreAway(UsageError):
    """The call is right, but Redis does not answer."""
