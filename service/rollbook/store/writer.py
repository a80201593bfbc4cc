"""Appending. Actions that wait in different sessions share one statement, and so one commit."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import NamedTuple

import asyncpg
from msgspec.json import encode
from sqlalchemy import text

from rollbook.refusals import Unavailable
from rollbook.store.connecting import LOST
from rollbook.store.database import BULK_SECONDS, QUERY_SECONDS, Connection, Database, Query, reaching
from rollbook.store.rows import Rows, as_records
from rollbook.store.tables import actions

BULKY = 2000
"""An action with more rows than this is committed by itself, so that it holds up no other session."""

_COLUMNS = ", ".join(f"wanted.{name}" for name in actions.c.keys())  # noqa: SIM118

# Rows travel as JSON, which msgspec writes several times faster than asyncpg does an array of records.
_ROWS = {
    table: f"json_populate_recordset(CAST(NULL AS {table}), CAST(:{table} AS json))" for table in Rows._fields
}


def _append(*tables: str) -> Query:
    """Insert the actions that may follow their sessions' heads, and their rows of these tables.

    The primary key settles a race for a seq, and a unique index a race for an idempotency key. The
    token's row is locked, so that a revocation is wholly before or wholly after the commit.
    """
    followers = "".join(
        f""", new_{table} AS (
            INSERT INTO {table} SELECT * FROM {_ROWS[table]} WHERE session IN (SELECT session FROM won)
        )"""
        for table in tables
    )
    return Query(
        text(f"""
        WITH won AS (
            INSERT INTO actions
            SELECT {_COLUMNS}
            FROM {_ROWS["actions"]} WITH ORDINALITY AS wanted
            WHERE (
                SELECT true FROM tokens
                WHERE id = (CAST(:tokens AS text[]))[ordinality] AND revoked_at IS NULL FOR SHARE
            ) AND (wanted.seq = 1 OR (CAST(:marks AS text[]))[ordinality] = (
                SELECT mark FROM actions WHERE session = wanted.session AND seq = wanted.seq - 1
            ))
            ON CONFLICT DO NOTHING
            RETURNING session
        ){followers}
        SELECT session FROM won
        """)
    )


# Postgres would open a table and its indexes even to insert nothing.
APPEND, APPEND_REVISING = _append("events"), _append("revisions", "events")


class Append(NamedTuple):
    """One action's rows, to be written if the session's head is `mark` and `token` is unrevoked."""

    session: str
    mark: str
    token: str
    rows: Rows


class Writer:
    """It keeps a connection of its own, so that no number of readers can make a command wait."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection: asyncpg.Connection[asyncpg.Record] | None = None
        self._waiting: dict[str, tuple[Append, asyncio.Future[bool]]] = {}
        self._draining: asyncio.Task[None] | None = None

    def append(self, append: Append) -> Awaitable[bool]:
        """Whether the action is now committed. A session has at most one append under way."""
        if len(append.rows.events) + len(append.rows.revisions) > BULKY:
            return self._append_alone(append)
        won = asyncio.get_running_loop().create_future()
        self._waiting[append.session] = append, won
        # The commit runs in a task of its own, which no caller's cancellation reaches.
        self._draining = self._draining or asyncio.create_task(self._drain())
        return won

    async def _append_alone(self, append: Append) -> bool:
        """The action claims its seq, and the rest follows piece by piece in the same transaction."""
        claim = append._replace(rows=Rows(append.rows.actions, [], []))
        async with self._database.connection() as connection:
            with _committing():
                async with connection.transaction():
                    if won := bool(await _write(connection, [claim])):
                        await copy_in(connection, append.rows._replace(actions=[]))
        return won

    async def close(self) -> None:
        if self._draining:
            await self._draining
        if self._connection:
            self._connection.terminate()

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting.values(), {}
            try:
                winners = await self._commit([append for append, _ in batch])
            except Exception as error:
                for _, won in batch:
                    if not won.cancelled():
                        won.set_exception(error)
            else:
                for append, won in batch:
                    if not won.cancelled():
                        won.set_result(append.session in winners)
        self._draining = None

    async def _commit(self, batch: list[Append]) -> set[str]:
        if self._connection is None or self._connection.is_closed():
            with reaching():
                self._connection = await self._database.connect()
                if not self._database.shared:
                    # Postgres would plan each small batch anew, which costs more than running it.
                    await self._connection.execute(
                        "SET plan_cache_mode = force_generic_plan", timeout=QUERY_SECONDS
                    )
        try:
            return await _write(self._connection, batch)
        except Exception:
            # The next batch starts afresh: after a restore, this connection's statement may name dead types.
            self._connection.terminate()
            raise


async def _write(connection: Connection, batch: list[Append]) -> set[str]:
    # One order of sessions for all processes, so that their batches cannot deadlock.
    batch.sort(key=attrgetter("session"))
    revisions = [row for append in batch for row in append.rows.revisions]
    with reaching(), _committing():
        winners = await (APPEND_REVISING if revisions else APPEND).run(
            connection,
            marks=[append.mark for append in batch],
            tokens=[append.token for append in batch],
            actions=encode([row for append in batch for row in append.rows.actions]),
            revisions=encode(revisions),
            events=encode([row for append in batch for row in append.rows.events]),
        )
    return {winner["session"] for winner in winners}


async def copy_in(connection: Connection, rows: Rows) -> None:
    """Add rows with no questions asked, a few at a time so that other sessions get their turn."""
    for table, records in rows._asdict().items():
        for start in range(0, len(records), BULKY):
            piece = as_records(table, records[start : start + BULKY])
            await connection.copy_records_to_table(table, records=piece, timeout=BULK_SECONDS)


@contextmanager
def _committing() -> Iterator[None]:
    try:
        yield
    except (*LOST, asyncpg.OperatorInterventionError) as error:
        detail = "The command may or may not have been recorded. Send it again with its Idempotency-Key."
        raise Unavailable("outcome_unknown", detail) from error
