"""Bringing a database up to this program's schema."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from io import StringIO
from pathlib import Path
from typing import Any

import asyncpg
lazy from alembic import command
lazy from alembic.config import Config

from rollbook.store.connecting import LOST, UnusableDatabase, connect, one_line
from rollbook.store.database import Connection
from rollbook.store.schema import SCHEMA, VERSION_TABLE

OLDEST_POSTGRES = 15
MIGRATION_LOCK = 0x726F6C6C

# Schema 0001 is recorded under Alembic's usual name, which any other program may use too.
VERSION_KEPT_IN = f"""
    SELECT CAST(coalesce(
        to_regclass('{VERSION_TABLE}'),
        CASE WHEN to_regproc('refuse_partial_erasure') IS NOT NULL THEN to_regclass('alembic_version') END
    ) AS text)
"""
RENAME_VERSION_TABLE = f"""
    ALTER TABLE alembic_version RENAME TO {VERSION_TABLE};
    ALTER INDEX alembic_version_pkc RENAME TO {VERSION_TABLE}_pkc
"""


def scripts() -> Path:
    """The migrations' folder: inside the package in a wheel, and at the root of a checkout."""
    package = Path(str(files("rollbook")))
    return package / "migrations" if (package / "migrations").is_dir() else package.parents[1] / "alembic"


@asynccontextmanager
async def transaction(url: str, **options: Any) -> AsyncIterator[Connection]:
    """One transaction of an operator's command, which fails with `UnusableDatabase`."""
    connection = await connect(url)
    try:
        async with connection.transaction(**options):
            yield connection
    except (*LOST, asyncpg.PostgresError) as error:
        raise UnusableDatabase(f"The database failed: {one_line(error)}") from error
    finally:
        connection.terminate()


async def schema_of(connection: Connection) -> str | None:
    """The schema that the database has, if Rollbook has used it. A newer one than ours is refused."""
    table = await connection.fetchval(VERSION_KEPT_IN)
    found: str | None = table and await connection.fetchval(f"SELECT version_num FROM {table}")
    if found and found > SCHEMA:
        raise UnusableDatabase(
            f"The database has schema {found}, which is newer than this program: upgrade Rollbook."
        )
    return found


async def require_schema(connection: Connection) -> str:
    if found := await schema_of(connection):
        return found
    raise UnusableDatabase("The database has none of Rollbook's tables.")


async def require_current_schema(url: str) -> None:
    """Refuse an older schema, for a command that must not migrate what an older program may be serving."""
    async with transaction(url) as connection:
        if (found := await require_schema(connection)) != SCHEMA:
            raise UnusableDatabase(f"The database has the older schema {found}: run rollbook migrate first.")


async def is_outdated(url: str) -> bool:
    """Whether the database has data that `migrate` would change."""
    async with transaction(url) as connection:
        return await schema_of(connection) not in (None, SCHEMA)


async def migrate(url: str) -> None:
    """Check the database, and bring it up to this program's schema. Many processes may do so at once."""
    async with transaction(url) as connection:
        if (major := connection.get_server_version().major) < OLDEST_POSTGRES:
            raise UnusableDatabase(
                f"The database is Postgres {major}: Rollbook needs {OLDEST_POSTGRES} or later."
            )
        if (encoding := connection.get_settings().server_encoding) != "UTF8":
            raise UnusableDatabase(f"The database's encoding is {encoding}: Rollbook needs UTF8.")
        await connection.execute(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
        try:
            await upgrade(connection)
        except asyncpg.DuplicateTableError as error:
            raise UnusableDatabase(
                f"Another program's table has a name that Rollbook needs ({one_line(error)}): "
                "give Rollbook a database of its own."
            ) from None


async def upgrade(connection: Connection, schema: str = SCHEMA) -> None:
    """Migrate the tables on the connection's search path, within its transaction."""
    if (found := await schema_of(connection)) == schema:
        return
    if await connection.fetchval(VERSION_KEPT_IN) == "alembic_version":
        await connection.execute(RENAME_VERSION_TABLE)
    await execute_until_no_deadlock(connection, _sql_between(found, schema))


async def execute_until_no_deadlock(connection: Connection, sql: str) -> None:
    """Run SQL, again if it loses a deadlock. Other queries take their locks in many orders."""
    while True:
        with suppress(asyncpg.DeadlockDetectedError):
            async with connection.transaction():
                await connection.execute(sql)
                return


def _sql_between(found: str | None, wanted: str) -> str:
    config = Config(output_buffer=(sql := StringIO()))
    config.set_main_option("script_location", str(scripts()).replace("%", "%%"))
    command.upgrade(config, f"{found or 'base'}:{wanted}", sql=True)
    return sql.getvalue()
