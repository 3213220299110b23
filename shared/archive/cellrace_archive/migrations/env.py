"""Alembic runs this file, with the connection that `schema.migrate` hands it."""

from alembic import context

from cellrace_archive.migrations.schema import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    transactional_ddl=True,
    version_table=VERSION_TABLE,
)
context.run_migrations()
