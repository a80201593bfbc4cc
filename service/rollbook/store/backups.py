"""A backup is a zip file with each table's rows, as COPY writes them.

Unlike pg_dump's, it needs no program that matches the server, and restores into any supported Postgres.
"""

import os
import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, BinaryIO, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import asyncpg
from sqlalchemy import Table

from rollbook.store import tables
from rollbook.store.cluster.creation import flush_folder
from rollbook.store.connecting import LOST, UnusableDatabase, connect, one_line
from rollbook.store.database import Connection
from rollbook.store.migrating import migrate, require_schema, schema

KEPT = (tables.sessions, tables.tokens, tables.actions, tables.revisions, tables.events)
"""Snapshots are left out: reads write them again."""
ALL = ", ".join(tables.metadata.tables)
SCHEMA = "rollbook-schema"

# A token that has leaked is no safer for a restore.
REVOKED = "SELECT array_agg(id), array_agg(revoked_at) FROM tokens WHERE revoked_at IS NOT NULL"
REVOKE_AGAIN = """
    UPDATE tokens SET revoked_at = was.revoked_at
    FROM unnest(CAST($1 AS text[]), CAST($2 AS timestamptz[])) AS was (id, revoked_at)
    WHERE tokens.id = was.id
"""


class BadBackup(Exception):
    """Its message is one line for the operator."""


async def back_up(url: str, path: Path) -> int:
    """One moment of the database, while play goes on. The file appears whole, or not at all."""
    async with _transaction(url, isolation="repeatable_read", readonly=True) as connection:
        # The locks come before the snapshot, which would otherwise miss the rows of a restore under way.
        await connection.execute(f"LOCK {ALL} IN ACCESS SHARE MODE")
        await require_schema(connection, "back it up")
        with _new_file(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(SCHEMA, schema())
            for table in KEPT:
                with archive.open(table.name, "w", force_zip64=True) as rows:
                    await connection.copy_from_table(
                        table.name, columns=_columns(table), output=cast(BinaryIO, rows)
                    )
            return await _sessions(connection)


@contextmanager
def opened(path: Path) -> Iterator[ZipFile]:
    """A backup that is whole, and that this program can restore."""
    try:
        archive = ZipFile(path)
        if set(archive.namelist()) != {SCHEMA, *(table.name for table in KEPT)} or archive.testzip():
            raise BadZipFile
        found = archive.read(SCHEMA).decode(errors="replace")
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise BadBackup(f"{path} is not a Rollbook backup, or is damaged.") from None
    except OSError as error:
        raise BadBackup(f"Cannot read {path}: {error.strerror}.") from None
    with archive:
        if found != schema():
            raise BadBackup(f"{path} has schema {found[:32]!r}: restore it with the Rollbook that made it.")
        yield archive


async def restore(url: str, archive: ZipFile, replace: bool) -> int:
    """One transaction, so running processes see the old history or the restored one, and never a part."""
    await migrate(url)
    async with _transaction(url) as connection:
        await _lock_everything(connection)
        if not replace and (held := await _sessions(connection)):
            raise UnusableDatabase(
                f"The database is not empty (sessions: {held:,}). --replace erases it first."
            )
        (revoked,) = await connection.fetch(REVOKED)
        await _set_triggers(connection, "DISABLE")
        await connection.execute(f"TRUNCATE {ALL}")
        for table in KEPT:
            with archive.open(table.name) as rows:
                await connection.copy_to_table(
                    table.name, columns=_columns(table), source=cast(BinaryIO, rows)
                )
        await _set_triggers(connection, "ENABLE")
        await connection.execute(REVOKE_AGAIN, *revoked)
        await connection.execute(f"ANALYZE {ALL}")
        return await _sessions(connection)


async def _lock_everything(connection: Connection) -> None:
    # Queries take their locks in many orders. Whichever side Postgres picks to fail tries again.
    while True:
        with suppress(asyncpg.DeadlockDetectedError):
            async with connection.transaction():
                await connection.execute(f"LOCK {ALL}")
                return


async def _set_triggers(connection: Connection, state: str) -> None:
    for table in KEPT:
        await connection.execute(f"ALTER TABLE {table.name} {state} TRIGGER USER")


async def _sessions(connection: Connection) -> int:
    return int(await connection.fetchval("SELECT count(*) FROM sessions"))


def _columns(table: Table) -> list[str]:
    return table.c.keys()


@asynccontextmanager
async def _transaction(url: str, **options: object) -> AsyncIterator[Connection]:
    connection = await connect(url)
    try:
        async with connection.transaction(**options):  # type: ignore[arg-type]
            yield connection
    except asyncpg.UndefinedTableError:
        raise UnusableDatabase("The database holds no Rollbook tables.") from None
    except (*LOST, asyncpg.PostgresError) as error:
        raise UnusableDatabase(f"The database failed: {one_line(error)}") from error
    finally:
        connection.terminate()


@contextmanager
def _new_file(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it, since it holds every secret of every game."""
    try:
        if path.exists():
            raise BadBackup(f"{path} already exists.")
        with NamedTemporaryFile(dir=path.parent, prefix=".rollbook-", delete=False) as draft:
            try:
                yield draft
                draft.flush()
                os.fsync(draft.fileno())
                Path(draft.name).rename(path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
        flush_folder(path.parent)
    except OSError as error:
        raise BadBackup(f"Cannot write {path}: {error.strerror}.") from None
