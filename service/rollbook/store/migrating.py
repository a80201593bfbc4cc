"""Bringing a database up to this program's schema."""

from importlib.resources import files
from pathlib import Path

import asyncpg
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from rollbook.store import database
from rollbook.store.connecting import UnusableDatabase, connect, one_line

OLDEST_POSTGRES = 15
MIGRATION_LOCK = 0x726F6C6C


def scripts() -> Path:
    """The wheel carries the migrations inside the package, and a checkout has them at its root."""
    package = Path(str(files("rollbook")))
    return package / "migrations" if (package / "migrations").is_dir() else package.parents[1] / "alembic"


def schema() -> str:
    """The revision that this program runs on."""
    return str(ScriptDirectory(scripts()).get_current_head())


async def require_schema(connection: database.Connection, task: str) -> None:
    """For a `task` that only reads, and so must not migrate a database that an older program still serves."""
    try:
        found = await connection.fetchval("SELECT version_num FROM alembic_version")
    except asyncpg.UndefinedTableError:
        raise UnusableDatabase("The database has none of Rollbook's tables.") from None
    except asyncpg.PostgresError as error:
        raise UnusableDatabase(f"Cannot read the database: {one_line(error)}") from error
    if found != schema():
        raise UnusableDatabase(f"The database has schema {found}: {task} with the Rollbook that made it.")


async def migrate(url: str) -> None:
    """Any number of processes may call this at once."""
    raw = await connect(url)

    async def connected() -> object:
        return raw

    # Unnamed statements are the only kind that a transaction pooler can carry.
    def creator() -> object:
        return engine.dialect.loaded_dbapi.connect(
            async_creator_fn=connected, prepared_statement_cache_size=0, prepared_statement_name_func=str
        )

    engine = create_async_engine("postgresql+asyncpg://", creator=creator, poolclass=NullPool)
    try:
        if (major := raw.get_server_version().major) < OLDEST_POSTGRES:
            raise UnusableDatabase(
                f"The database is Postgres {major}: Rollbook needs {OLDEST_POSTGRES} or later."
            )
        if (encoding := raw.get_settings().server_encoding) != "UTF8":
            raise UnusableDatabase(f"The database's encoding is {encoding}: Rollbook needs UTF8.")
        async with engine.begin() as connection:
            await connection.run_sync(_upgrade)
    except DBAPIError as error:
        raise UnusableDatabase(f"Cannot migrate the database: {one_line(error.orig)}") from error
    finally:
        raw.terminate()


def _upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts()).replace("%", "%%"))
    connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    current = MigrationContext.configure(connection).get_current_revision()
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if current is not None and current not in known:
        raise UnusableDatabase(
            f"The database has schema {current}, which is newer than this program: upgrade Rollbook."
        )
    command.upgrade(config, "head")
