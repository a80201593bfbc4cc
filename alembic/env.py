"""Alembic only writes out the migrations' SQL, which `rollbook.store.migrating` runs."""

from alembic import context

from rollbook.store.schema import VERSION_TABLE

context.configure(
    url="postgresql+asyncpg://", literal_binds=True, transactional_ddl=False, version_table=VERSION_TABLE
)
context.run_migrations()
