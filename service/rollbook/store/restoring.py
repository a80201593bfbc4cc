"""Loading a backup of any schema: all of its sessions, or one.

The rows go into scratch tables of the backup's own schema, which the ordinary migrations bring up to date.
Only then are the real tables locked. It is one transaction, so running processes never see a part.
"""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from rollbook.store import backups
from rollbook.store.backups import TABLES, Backup, BadBackup, count_sessions, rows_of
from rollbook.store.connecting import UnusableDatabase
from rollbook.store.database import Connection
from rollbook.store.migrating import execute_until_no_deadlock, transaction, upgrade
from rollbook.store.schema import SCHEMA, metadata

SCRATCH = "rollbook_restore"
REPLACED = [table for table in TABLES[SCHEMA] if table != "revocations"]
"""A token that has leaked is no safer for a restore, so revocations are only ever added to."""

SETTLE_TOKENS = f"""
    INSERT INTO revocations SELECT * FROM {SCRATCH}.revocations ON CONFLICT DO NOTHING;
    DELETE FROM {SCRATCH}.access_tokens WHERE id IN (SELECT token FROM revocations);
    UPDATE {SCRATCH}.access_tokens AS restored
    SET confirmed_in = (SELECT confirmed_in FROM access_tokens WHERE id = restored.id)
"""
"""A restored token works if the database still holds it. Any other may have been revoked since the backup."""
CONFIRM_TOKENS = f"UPDATE {SCRATCH}.access_tokens SET confirmed_in = (SELECT id FROM installation)"
COUNT_UNCONFIRMED = f"""
    SELECT count(*) FROM {SCRATCH}.access_tokens
    WHERE confirmed_in IS DISTINCT FROM (SELECT id FROM installation)
"""


class Restored(NamedTuple):
    """The result of a restore. `saved` is the backup of what was replaced, if anything was."""

    sessions: int
    unconfirmed_tokens: int
    saved: Path | None


async def restore(
    url: str,
    backup: Backup,
    *,
    session: str | None = None,
    replace: Callable[[], Path] | None = None,
    confirm_tokens: bool = False,
) -> Restored:
    """Load a backup into a database that is already migrated.

    `replace` allows replacing, and names a file to save to first.
    """
    names = backup.sessions()
    if session is not None and session not in names:
        raise BadBackup(f"The backup has no session {session!r}. --list shows those that it has.")
    async with transaction(url) as connection:
        await _is_occupied(connection, session, replace is not None)
        await _load_scratch(connection, backup, session)
        await _lock(connection, session)
        saved = None
        if await _is_occupied(connection, session, replace is not None) and replace:
            await backups.write(connection, saved := replace(), session)
        await connection.execute(SETTLE_TOKENS)
        if confirm_tokens:
            await connection.execute(CONFIRM_TOKENS)
        unconfirmed = await connection.fetchval(COUNT_UNCONFIRMED)
        await (_replace_all(connection) if session is None else _replace_one(connection, session))
        await connection.execute(f"DROP SCHEMA {SCRATCH} CASCADE")
    return Restored(len(names) if session is None else 1, unconfirmed, saved)


async def _is_occupied(connection: Connection, session: str | None, may_replace: bool) -> bool:
    held = await count_sessions(connection, session)
    if held and not may_replace:
        what = f"already has session {session}" if session else f"is not empty (sessions: {held:,})"
        raise UnusableDatabase(f"The database {what}. --replace saves what is there, and then replaces it.")
    return held > 0


async def _load_scratch(connection: Connection, backup: Backup, session: str | None) -> None:
    search_path = await connection.fetchval("SHOW search_path")
    await connection.execute(f"CREATE SCHEMA {SCRATCH}; SET LOCAL search_path = {SCRATCH}")
    await upgrade(connection, backup.schema)
    for table in TABLES[backup.schema]:
        with backup.archive.open(table) as rows:
            await connection.copy_to_table(table, source=cast(BinaryIO, rows), where=rows_of(session, table))
    await upgrade(connection)
    await connection.execute("SELECT set_config('search_path', $1, true)", search_path)


async def _lock(connection: Connection, session: str | None) -> None:
    """Stop all writing to what will be replaced. An append needs its token's row."""
    locks = [f"LOCK {', '.join(metadata.tables)}"]
    if session is not None:
        locks = [
            f"SELECT FROM {t} WHERE {rows_of(session, t)} FOR UPDATE" for t in ("sessions", "access_tokens")
        ]
    await execute_until_no_deadlock(connection, ";".join(locks))


async def _replace_all(connection: Connection) -> None:
    for table in REPLACED:
        await connection.execute(f"ALTER TABLE {table} DISABLE TRIGGER USER")
    await connection.execute(f"TRUNCATE {', '.join(REPLACED)} CASCADE")
    for table in REPLACED:
        await connection.execute(f"ALTER TABLE {table} ENABLE TRIGGER USER")
    await _insert_scratch(connection)
    await connection.execute(f"ANALYZE {', '.join(REPLACED)}")


async def _replace_one(connection: Connection, session: str) -> None:
    await connection.execute("DELETE FROM sessions WHERE id = $1", session)
    # Whoever asks for a session by name wants to play it, even if it lay erased when the backup was made.
    await connection.execute(f"UPDATE {SCRATCH}.sessions SET kept_until = NULL")
    await _insert_scratch(connection)


async def _insert_scratch(connection: Connection) -> None:
    for table in REPLACED:
        columns = ", ".join(metadata.tables[table].c.keys())
        await connection.execute(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM {SCRATCH}.{table}")
