"""Alembic runs on the connection that `rollbook.store.migrating` hands it."""

from alembic import context

from rollbook.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
