"""Connections to SQLite or PostgreSQL, and the schema's migrations."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, create_engine, event, exc, inspect, make_url, text

from cellrace_archive.errors import ArchiveMismatch

# The newest migration. Alembic is imported only where an archive has another.
REVISION = "1"
CONNECTIONS = 4
WAIT_SECONDS = 3
# Any number would do, as long as every process uses the same.
_WRITE_LOCK = 0x63656C6C


def open_engine(url: str) -> Engine:
    """It connects when it is first used. A URL that can never work raises `ValueError`."""
    try:
        address = make_url(url)
    except (exc.ArgumentError, ValueError):
        raise ValueError("it is not a URL such as postgresql://USER@HOST/DATABASE") from None
    pool = {"pool_size": CONNECTIONS, "max_overflow": 0, "pool_timeout": WAIT_SECONDS}
    if address.drivername in ("postgresql", "postgres", "postgresql+psycopg"):
        # Without keepalives, a connection to a machine that has vanished would hang for hours.
        waits = {
            "connect_timeout": str(WAIT_SECONDS),
            "keepalives_idle": "10",
            "keepalives_interval": "5",
            "tcp_user_timeout": "30000",
        }
        address = address.set(drivername="postgresql+psycopg", query=waits | dict(address.query))
        return create_engine(address, pool_pre_ping=True, hide_parameters=True, **pool)
    if address.drivername != "sqlite":
        raise ValueError("it must start with postgresql:// or sqlite:///")
    if address.host or address.database in (None, "", ":memory:"):
        raise ValueError("it must name a file, as sqlite:////var/lib/cellrace/archive.sqlite does")
    options = {"timeout": WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(address, connect_args=options, hide_parameters=True, **pool)
    event.listen(engine, "connect", _set_up_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def begin_writing(connection: Connection) -> None:
    """Begin a transaction that no other writer overlaps, as SQLite has it anyway."""
    connection.execution_options(writes=True).begin()
    if connection.dialect.name == "postgresql":
        # A writer that freezes must not hold the lock for ever, and Redis drops its copy of what
        # is committed, so a commit must reach the disk whatever the server's default.
        connection.exec_driver_sql(
            "SELECT set_config('idle_in_transaction_session_timeout', '30s', true), "
            f"set_config('lock_timeout', '{WAIT_SECONDS}s', true), "
            "CASE current_setting('synchronous_commit') "
            "WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END"
        )
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})")


def begin_reading(connection: Connection) -> None:
    """Begin a transaction whose statements all see one moment."""
    if connection.dialect.name == "postgresql":
        connection.execution_options(isolation_level="REPEATABLE READ")
    connection.begin()


def revision(connection: Connection) -> str | None:
    """The migration that the archive has reached, or None where it has no tables."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return found


def migrate(connection: Connection, revision: str = "head") -> None:
    """Bring the schema up to a revision, inside the connection's transaction."""
    from alembic import command, config, util

    settings = config.Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    settings.set_main_option("script_location", folder.replace("%", "%%"))
    try:
        command.upgrade(settings, revision)
    except util.CommandError as error:
        raise ArchiveMismatch(f"it is from a newer version, so upgrade cellrace: {error}") from None


def _set_up_sqlite(driver: Any, _: object) -> None:
    # The driver's own BEGIN is off, because it would begin no transaction for a SELECT.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "journal_size_limit = 67108864"):
        driver.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
