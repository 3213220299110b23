"""How the archive fails."""


class ArchiveFailure(Exception):
    """The database refused or did not answer. A write may or may not have landed."""


class ArchiveMismatch(Exception):
    """Waiting will not help: it is another store's archive, or a newer version's."""


class ArchiveLost(ArchiveMismatch):
    """The database that held the store's history is empty, or its file is gone."""
