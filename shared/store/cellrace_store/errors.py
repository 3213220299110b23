"""How the store fails."""


class StoreUnavailable(Exception):
    """Redis refused or did not answer. A write may or may not have landed."""


class StoreUnusable(Exception):
    """Waiting will not help: a wrong URL or password, an old Redis, or a newer format."""


class LeaseLost(Exception):
    """The partition has a newer epoch, and the commit wrote nothing."""


class ArchiveUnavailable(StoreUnavailable):
    """The archive refused or did not answer. Redis may be well, and play goes on."""
