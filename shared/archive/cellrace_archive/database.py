"""Connections to SQLite or PostgreSQL."""

from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url

from cellrace_archive.urls import postgres_address, unreadable_error

CONNECTIONS = 4
WAIT_SECONDS = 3
# Any number would do, as long as every process uses the same.
_WRITE_LOCK = 0x63656C6C


def open_engine(url: str) -> Engine:
    """It connects when it is first used. A URL that can never work raises `ValueError`."""
    scheme = url.partition("://")[0]
    pool = {"pool_size": CONNECTIONS, "max_overflow": 0, "pool_timeout": WAIT_SECONDS}
    if scheme in ("postgresql", "postgres", "postgresql+psycopg"):
        # A SQL_ASCII database would else give bytes for text, and a pooler in transaction mode
        # does not keep prepared statements.
        driver = {"client_encoding": "utf8", "prepare_threshold": None}
        return create_engine(
            _postgres_url(url),
            connect_args=driver,
            pool_pre_ping=True,
            hide_parameters=True,
            **pool,
        )
    if not url.startswith("sqlite://"):
        raise ValueError("it must start with postgresql:// or sqlite:///")
    address = make_url(url)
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


def _postgres_url(url: str) -> URL:
    from psycopg.pq import Conninfo

    *parts, given = postgres_address(url)
    # An unknown option may be a piece of the password, which the driver's error would repeat.
    if not {name for name, _ in given} <= {o.keyword.decode() for o in Conninfo.get_defaults()}:
        raise unreadable_error()
    # Without keepalives, a connection to a machine that has vanished would hang for hours.
    waits = {
        "connect_timeout": str(WAIT_SECONDS),
        "keepalives_idle": "10",
        "keepalives_interval": "5",
        "tcp_user_timeout": "30000",
    }
    address = URL.create("postgresql+psycopg", *parts, query=waits)  # type: ignore[arg-type,misc]
    return address.update_query_pairs(given)


def _set_up_sqlite(driver: Any, _: object) -> None:
    # The driver's own BEGIN is off, because it would begin no transaction for a SELECT.
    durable = ("journal_mode = WAL", "synchronous = FULL", "journal_size_limit = 67108864")
    for pragma in (*durable, "secure_delete = ON"):
        driver.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
