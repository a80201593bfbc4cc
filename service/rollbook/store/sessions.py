"""Sessions: describing, listing, erasing and bringing back."""

from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import (
    Boolean,
    Integer,
    Interval,
    bindparam,
    cast,
    delete,
    func,
    insert,
    select,
    tuple_,
    update,
)

from rollbook.models import Model
from rollbook.refusals import NotFound
from rollbook.store.database import BULK_SECONDS, Connection, Database, Query
from rollbook.store.schema import SESSION, actions, sessions

KEPT_FOR = timedelta(days=30)
"""How long an erased session can be brought back."""


class Source(Model):
    """How a copy was made, with `seq` actions. `number` counts from 1 among the imports of one name, or
    the forks of one name in one line.

    `session` is the id of the one that was forked, which only the GM and the admin are told.
    """

    kind: Literal["fork", "import"]
    seq: int
    number: int
    session: str | None


class Session(Model):
    """A session, with `seq` actions so far. An `erased` one can be brought back until `kept_until`.

    Only a fork or an import has a `source`.
    """

    id: str
    name: str
    system: str
    created_at: datetime
    seq: int
    erased: bool
    kept_until: datetime | None
    source: Source | None


ERASED = sessions.c.kept_until.is_not(None)
_expired = sessions.c.kept_until <= func.now()
_kept = _expired.is_not(True)
_seq = select(func.coalesce(func.max(actions.c.seq), 0)).where(actions.c.session == sessions.c.id)
_described = select(
    sessions.c.id,
    sessions.c.name,
    sessions.c.system,
    sessions.c.created_at,
    _seq.scalar_subquery().label("seq"),
    ERASED.label("erased"),
    sessions.c.kept_until,
    sessions.c.source,
).where(_kept)
_age = sessions.c.created_at, sessions.c.id
_change = update(sessions).where(sessions.c.id == SESSION).returning(sessions.c.id)

ADD = Query(insert(sessions).values({c: bindparam(c) for c in ("id", "name", "system", "origin")}))
BY_ID = Query(_described.where(sessions.c.id == SESSION))
PAGE = Query(
    _described.where(tuple_(*_age) > tuple_(bindparam("at", type_=sessions.c.created_at.type), SESSION))
    .where(bindparam("erased", type_=Boolean) == ERASED)
    .order_by(*_age)
    .limit(bindparam("limit", type_=Integer))
)
ERASE = Query(_change.where(~ERASED).values(kept_until=func.now() + bindparam("span", type_=Interval)))
EXPIRE = Query(_change.values(kept_until=func.now()))
BRING_BACK = Query(_change.where(_kept).values(kept_until=None))
EXPIRED = Query(select(sessions.c.id).where(_expired))
PURGE = Query(delete(sessions).where(sessions.c.id == SESSION, _expired))

_other = sessions.alias()
LOCK_NAME = Query(
    select(func.pg_advisory_xact_lock(func.hashtext(sessions.c.name)).is_(None)).where(
        sessions.c.id == SESSION
    )
)
LAST_NUMBER = Query(
    select(func.max(cast(func.json_extract_path_text(_other.c.source, "number"), Integer))).where(
        sessions.c.id == SESSION,
        _other.c.name == sessions.c.name,
        _other.c.origin.is_not_distinct_from(sessions.c.origin),
    )
)
SET_SOURCE = Query(_change.values(source=bindparam("source")))


async def set_source(connection: Connection, session: str, seq: int, parent: str | None) -> None:
    """Mark a session as a fork of `parent`, or as an import. Do it last: namesakes wait for its commit."""
    await LOCK_NAME.run(connection, session=session)
    ((last,),) = await LAST_NUMBER.run(connection, session=session)
    source = Source(kind="fork" if parent else "import", seq=seq, number=(last or 0) + 1, session=parent)
    await SET_SOURCE.run(connection, session=session, source=source.model_dump_json().encode())


def _session(row: Any) -> Session:
    return Session(**{**row, "source": row["source"] and Source.model_validate_json(row["source"])})


async def describe(database: Database, session: str) -> Session:
    for row in await database.fetch(BY_ID, session=session):
        return _session(row)
    raise NotFound("no_such_session", f"There is no session {session}.")


async def listed(database: Database, at: datetime, session: str, limit: int, erased: bool) -> list[Session]:
    """The sessions made after `session`, which was made `at`."""
    rows = await database.fetch(PAGE, at=at, session=session, limit=limit, erased=erased)
    return [_session(row) for row in rows]


async def erase(database: Database, session: str) -> bool:
    """Close a session to its tokens, and keep it for a while. False if there is none, or it is erased."""
    return bool(await database.fetch(ERASE, session=session, span=KEPT_FOR))


async def erase_forever(database: Database, session: str) -> bool:
    """The session closes at once. If the long delete is then cut short, `purge_expired` finishes it."""
    found = await database.fetch(EXPIRE, session=session)
    await database.fetch(PURGE, BULK_SECONDS, session=session)
    return bool(found)


async def bring_back(database: Database, session: str) -> None:
    await database.fetch(BRING_BACK, session=session)


async def purge_expired(database: Database) -> None:
    """Delete the erased sessions whose time is up. A trigger takes each one's log with it."""
    for (session,) in await database.fetch(EXPIRED):
        await database.fetch(PURGE, BULK_SECONDS, session=session)
