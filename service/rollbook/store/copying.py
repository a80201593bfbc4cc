"""Whole logs: reading one out in order, and filling a session that is not yet committed."""

from collections.abc import AsyncIterator
from typing import Any

from sqlalchemy import Integer, Table, Text, bindparam, func, insert, null, select, true, tuple_, union_all

from rollbook.history.archive import Record, Stamp
from rollbook.history.log import Version
from rollbook.store.database import BULK_SECONDS, Connection, Database, Query
from rollbook.store.log import SESSION, Log, with_events
from rollbook.store.rows import Rows, version_from
from rollbook.store.tables import actions, events, revisions, sessions, snapshots
from rollbook.store.writer import copy_in
from rollbook_rules.core.system import AnySystem

VERSIONS_PER_READ = 100

_seq, _slot, _last = (bindparam(name, type_=Integer) for name in ("seq", "slot", "last"))
_own = {"slot": actions.c.seq.label("slot"), "standing": true().label("standing")}
_firsts = select(
    *(_own[name] if name in _own else actions.c[name] for name in revisions.c.keys()),  # noqa: SIM118
    actions.c.mark,
    actions.c.at,
).where(actions.c.session == SESSION, actions.c.seq >= _seq, actions.c.seq <= _last)
_later = select(revisions, null(), null()).where(
    revisions.c.session == SESSION,
    tuple_(revisions.c.seq, revisions.c.slot) >= tuple_(_seq, _slot),
    revisions.c.seq <= _last,
)
_both = union_all(
    _firsts.order_by(actions.c.seq).limit(VERSIONS_PER_READ),
    _later.order_by(revisions.c.seq, revisions.c.slot).limit(VERSIONS_PER_READ),
).subquery()
IN_ORDER = with_events(select(_both).order_by(_both.c.seq, _both.c.slot).limit(VERSIONS_PER_READ))


def _copy(table: Table) -> Query:
    changed = {"session": bindparam("session", type_=Text), "key": null(), "fingerprint": null()}
    rows = select(*(changed.get(column.name, column) for column in table.c))
    rows = rows.where(table.c.session == bindparam("parent"), table.c.seq <= _last)
    return Query(insert(table).from_select(table.c.keys(), rows))


COPIES = [_copy(table) for table in (actions, revisions, events, snapshots)]

_origin = func.coalesce(sessions.c.origin, sessions.c.id)
# The first lock keeps the parent from being erased meanwhile, and the second makes a line's forks take turns.
HOLD_LINE = Query(
    select(_origin, sessions.c.name, func.pg_advisory_xact_lock(func.hashtext(_origin)).is_(None))
    .where(sessions.c.id == SESSION)
    .with_for_update(key_share=True, read=True)
)
COUNT_FORKS = Query(select(func.count()).where(sessions.c.origin == bindparam("origin")))


async def in_order(log: Log, last: int) -> AsyncIterator[list[Record[Version]]]:
    """Every version that the actions up to `last` wrote, by seq and then slot, a few at a time."""
    seq = slot = 1
    while rows := await log.fetch(IN_ORDER, seq=seq, slot=slot, last=last):
        yield [
            Record(
                stamp=Stamp(mark=row["mark"], at=row["at"]) if row["mark"] else None,
                version=version_from(row, log.codec),
            )
            for row in rows
        ]
        seq, slot = rows[-1]["seq"], rows[-1]["slot"] + 1
        if slot > seq:
            seq, slot = seq + 1, 1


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
