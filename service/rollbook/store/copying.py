"""Whole logs: reading one out in order, and filling a session that is not yet committed."""

from collections.abc import AsyncIterator
from typing import Any

from sqlalchemy import Integer, Table, Text, bindparam, func, insert, null, select, union_all

from rollbook.history.archive import Record, Stamp
from rollbook.store.chunks import as_versions, versions_in_chunks
from rollbook.store.database import BULK_SECONDS, Connection, Database, Query
from rollbook.store.log import Log
from rollbook.store.rows import Rows
from rollbook.store.schema import SESSION, actions, events, revisions, sessions, snapshots
from rollbook.store.sessions import ERASED
from rollbook.store.writer import copy_in
from rollbook_rules.engine.system import AnySystem

ACTIONS_PER_READ = 100

_first, _last = (bindparam(name, type_=Integer) for name in ("first", "last"))
WRITTEN = versions_in_chunks(
    union_all(
        *(
            as_versions(table, table.c.seq).where(
                table.c.session == SESSION, table.c.seq.between(_first, _last)
            )
            for table in (actions, revisions)
        )
    ).subquery()
)


def _copy(table: Table) -> Query:
    changed = {"session": bindparam("session", type_=Text), "key": null(), "fingerprint": null()}
    rows = select(*(changed.get(column.name, column) for column in table.c))
    rows = rows.where(table.c.session == bindparam("parent"), table.c.seq <= _last)
    return Query(insert(table).from_select(table.c.keys(), rows))


COPIES = [_copy(table) for table in (actions, revisions, events, snapshots)]

_origin = func.coalesce(sessions.c.origin, sessions.c.id)
# The first lock keeps the parent from being erased meanwhile, and the second makes a line's forks take turns.
LOCK_ORIGIN = Query(
    select(_origin, sessions.c.name, func.pg_advisory_xact_lock(func.hashtext(_origin)).is_(None))
    .where(sessions.c.id == SESSION, ~ERASED)
    .with_for_update(key_share=True, read=True)
)
COUNT_FORKS = Query(
    select(func.count().filter(~ERASED), func.count()).where(sessions.c.origin == bindparam("origin"))
)


async def in_order(log: Log, last: int) -> AsyncIterator[tuple[Record, int]]:
    """Every version that the actions up to `last` wrote, by seq and then slot, each with its size."""
    for first in range(1, last + 1, ACTIONS_PER_READ):
        async for row, version in log.read(
            WRITTEN, first=first, last=min(first + ACTIONS_PER_READ - 1, last)
        ):
            stamp = Stamp(mark=row["mark"], at=row["at"]) if row["mark"] else None
            yield Record(stamp=stamp, version=version), row["size"]


class Draft(Log):
    """The log of a session that so far exists only in one connection's transaction."""

    def __init__(self, database: Database, session: str, system: AnySystem, connection: Connection) -> None:
        super().__init__(database, session, system)
        self.connection = connection

    async def fetch(self, query: Query, seconds: float = BULK_SECONDS, /, **values: object) -> list[Any]:
        return await query.run(self.connection, seconds, session=self.session, **values)

    async def add(self, rows: Rows) -> None:
        await copy_in(self.connection, rows)

    async def copy(self, parent: str, last: int) -> None:
        """Take another session's log up to `last`, without its idempotency keys."""
        for query in COPIES:
            await self.fetch(query, parent=parent, last=last)
