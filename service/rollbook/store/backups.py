"""Backups: zip files with the schema's name, and each table's rows as COPY writes them.

Unlike pg_dump's, it needs no program that matches the server, and restores into any supported Postgres.
"""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, BinaryIO, NamedTuple, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from rollbook.store.database import Connection
from rollbook.store.migrating import require_schema, transaction
from rollbook.store.schema import SCHEMA

TABLES = {
    "0001": ("sessions", "tokens", "actions", "revisions", "events"),
    "0002": ("sessions", "access_tokens", "revocations", "actions", "revisions", "events"),
}
"""What a backup of each schema holds. Snapshots are left out: reads write them again."""
SCHEMA_FILE = "rollbook-schema"


class BadBackup(Exception):
    """A backup cannot be read or written. The message is one line for the operator."""


class Backup(NamedTuple):
    """An open backup that is whole, and whose schema this program knows."""

    archive: ZipFile
    schema: str

    def sessions(self) -> dict[str, str]:
        """Each session's name, by its id."""
        rows = (row.split("\t") for row in self.archive.read("sessions").decode().split("\n") if row)
        return {session: name.replace("\\\\", "\\") for session, name, *_ in rows}


def rows_of(session: str | None, table: str) -> str:
    """SQL for whether a row belongs to the session, or to any if there is none."""
    if session is None:
        return "true"
    quoted = session.replace("'", "''")
    return f"{'id' if table == 'sessions' else 'session'} = '{quoted}'"


async def count_sessions(connection: Connection, session: str | None = None) -> int:
    return int(
        await connection.fetchval(f"SELECT count(*) FROM sessions WHERE {rows_of(session, 'sessions')}")
    )


async def back_up(url: str, path: Path) -> int:
    """Save one moment of the database, in the schema that it has, while play goes on. Counts the sessions."""
    async with transaction(url) as connection:
        schema = await require_schema(connection)
    async with transaction(url, isolation="repeatable_read", readonly=True) as connection:
        # The locks come before the snapshot, which would otherwise miss the rows of a restore under way.
        await connection.execute(f"LOCK {', '.join(TABLES[schema])} IN ACCESS SHARE MODE")
        await write(connection, path)
        return await count_sessions(connection)


async def write(connection: Connection, path: Path, session: str | None = None) -> None:
    """Save one session or all, as the connection sees them. The file appears whole, or not at all."""
    schema = await require_schema(connection)
    with _new_file(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(SCHEMA_FILE, schema)
        for table in TABLES[schema]:
            with archive.open(table, "w", force_zip64=True) as rows:
                query = f"SELECT * FROM {table} WHERE {rows_of(session, table)}"
                await connection.copy_from_query(query, output=cast(BinaryIO, rows))


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    try:
        archive = ZipFile(path)
        schema = archive.read(SCHEMA_FILE).decode()
        if schema.isdigit() and schema > SCHEMA:
            raise BadBackup(
                f"{path} has schema {schema[:32]}, which is newer than this program: upgrade Rollbook."
            )
        if set(archive.namelist()) != {SCHEMA_FILE, *TABLES[schema]} or archive.testzip():
            raise BadZipFile
    except BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, RuntimeError, ValueError:
        raise BadBackup(f"{path} is not a Rollbook backup, or is damaged.") from None
    except OSError as error:
        raise BadBackup(f"Cannot read {path}: {error.strerror}.") from None
    with archive:
        yield Backup(archive, schema)


def flush_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _new_file(path: Path) -> Iterator[IO[bytes]]:
    """Create a file, whole or not at all. Only its owner can read it, since it holds every secret."""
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
