"""Which revision of the schema a database has, and bringing it up to another.

The database may be shared with other programs, so nothing here touches a table that is not ours.
"""

from pathlib import Path

from sqlalchemy import Connection, inspect, select, text

from cellrace_archive.errors import ArchiveMismatch
from cellrace_archive.tables import identity, metadata

# The newest migration. Alembic is imported only where an archive has another.
REVISION = "2"
VERSION_TABLE = "cellrace_version"
_TABLES_OF_1 = {"identity", "logs", "games", "days", "attempts", "gaps", "ratings", "erased"}


def revision(connection: Connection) -> str | None:
    """The migration that the archive has reached, or None where the database holds no archive."""
    names = set(inspect(connection).get_table_names())
    if VERSION_TABLE in names:
        found: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
        return found
    # Revision 1 was noted in Alembic's default table, which any other program may have too.
    return "1" if names >= _TABLES_OF_1 | {"alembic_version"} else None


def archive_id(connection: Connection) -> str | None:
    """The archive's id, or None where the database holds no archive."""
    return None if revision(connection) is None else connection.scalar(select(identity.c.id))


def own_tables(connection: Connection) -> set[str]:
    found = revision(connection)
    return set() if found is None else _TABLES_OF_1 if found == "1" else set(metadata.tables)


def check_names_are_free(connection: Connection) -> None:
    found = inspect(connection)
    others = {*found.get_table_names(), *found.get_view_names()} - own_tables(connection)
    if taken := sorted(others & metadata.tables.keys()):
        raise ArchiveMismatch(
            f"it has tables that cellrace did not make, under names that it needs "
            f"({', '.join(taken)}): give cellrace a database of its own"
        )


def migrate(connection: Connection, to: str = "head") -> None:
    """Bring the schema up to a revision, inside the connection's transaction."""
    from alembic import command, config, util

    check_names_are_free(connection)
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    if revision(connection) and not inspect(connection).has_table(VERSION_TABLE):
        command.stamp(settings, "1")
        connection.execute(text("DELETE FROM alembic_version WHERE version_num = '1'"))
        if not connection.scalar(text("SELECT count(*) FROM alembic_version")):
            connection.execute(text("DROP TABLE alembic_version"))
    try:
        command.upgrade(settings, to)
    except util.CommandError as error:
        raise ArchiveMismatch(f"it is from a newer version, so upgrade cellrace: {error}") from None
