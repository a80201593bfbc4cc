"""Tokens. One works while it is unrevoked and confirmed, and its session is not erased."""

from collections.abc import Collection
from typing import Any, Literal

import asyncpg
from sqlalchemy import Text, any_, bindparam, delete, func, insert, select, update
from sqlalchemy.dialects.postgresql import ARRAY

from rollbook.models import Model
from rollbook.refusals import Unauthorized, no_such_session
from rollbook.store.database import BULK_SECONDS, Connection, Database, Query
from rollbook.store.schema import SESSION, installation, revocations, sessions, tokens
from rollbook.store.sessions import ERASED
from rollbook_rules.data import Data
from rollbook_rules.refusal import Illegal

MAX_TOKENS = 2000
"""For each role, so that a session full of spectators can still be given a new GM."""

Role = Literal["gm", "player", "spectator"]


class Token(Model):
    """A token, without its secret. A player acts for `characters`."""

    id: str
    role: Role
    name: str
    characters: tuple[str, ...] = ()


class ListedToken(Token):
    """A token that a restore brought back does not work until it is `confirmed`."""

    confirmed: bool


class Grant(Data):
    """A token, and the session that it opens."""

    token: Token
    session: str
    system: str


_here = select(installation.c.id).scalar_subquery()
_confirmed = tokens.c.confirmed_in.is_not_distinct_from(_here)
# EXISTS would be planned as a join, for which Postgres may read every token in the order of its session.
_erased = (
    select(sessions.c.id).where(sessions.c.id == tokens.c.session, ERASED).scalar_subquery().is_not(None)
)
WORKS = _confirmed & ~_erased

_ours, _named = tokens.c.session == SESSION, tokens.c.id == bindparam("token")
_token = select(tokens.c.id, tokens.c.role, tokens.c.name, tokens.c.characters)
_given: dict[str, Any] = {
    name: bindparam(name) for name in ("id", "session", "hash", "role", "name", "characters")
}
_revoked = delete(tokens).where(_ours, _named).returning(tokens.c.id, tokens.c.session).cte()
_confirm = update(tokens).where(~_confirmed).values(confirmed_in=_here).returning(tokens.c.id)

LOCK_SESSION = Query(
    select(sessions.c.id).where(sessions.c.id == SESSION, ~ERASED).with_for_update(key_share=True)
)
COUNT = Query(select(func.count()).where(_ours, tokens.c.role == bindparam("role")))
_last_revoked = select(tokens.c.last_revoked).where(_ours).limit(1).scalar_subquery()
ADD = Query(
    insert(tokens).values(**_given, confirmed_in=_here, last_revoked=func.coalesce(_last_revoked, ""))
)
GRANT = Query(
    _token.add_columns(tokens.c.session, sessions.c.system)
    .join(sessions)
    .where(tokens.c.hash == bindparam("hash"))
)
LIST = Query(
    _token.add_columns(_confirmed.label("confirmed")).where(_ours).order_by(tokens.c.created_at, tokens.c.id)
)
BY_ID = Query(_token.where(_ours, _named, WORKS))
WORKING = Query(
    select(func.array_agg(tokens.c.id)).where(tokens.c.id == any_(bindparam("ids", type_=ARRAY(Text))), WORKS)
)
STANDING = Query(select(_erased, _confirmed).where(_named))
REVOKE = Query(
    insert(revocations).from_select(["token", "session"], select(_revoked)).returning(revocations.c.token)
)
TELL_OTHERS = Query(
    update(tokens).where(tokens.c.session == bindparam("of")).values(last_revoked=bindparam("token"))
)
CONFIRM, CONFIRM_ALL = Query(_confirm.where(tokens.c.session == bindparam("of"))), Query(_confirm)


def invalid_token(detail: str = "The token is unknown, or has been revoked.") -> Unauthorized:
    return Unauthorized("invalid_token", detail)


async def refusal_of(database: Database, token: str) -> Unauthorized:
    """The refusal that says why a token does not work."""
    for erased, confirmed in await database.fetch(STANDING, token=token):
        if erased:
            return invalid_token("The session has been erased. For a while, the host can bring it back.")
        if not confirmed:
            detail = "The session has been restored from a backup. Its host or a GM must confirm this token."
            return Unauthorized("token_unconfirmed", detail)
    return invalid_token()


async def add(connection: Connection, session: str, token: Token, digest: bytes) -> None:
    async with connection.transaction():
        if not await LOCK_SESSION.run(connection, session=session):
            raise no_such_session()
        ((held,),) = await COUNT.run(connection, session=session, role=token.role)
        if held >= MAX_TOKENS:
            detail = f"A session has at most {MAX_TOKENS:,} tokens of each role. Revoke one first."
            raise Illegal("too_many_tokens", detail)
        await ADD.run(connection, session=session, hash=digest, **dict(token))


async def grant_for(database: Database, digest: bytes) -> Grant | None:
    """The grant of the token with this digest. The query that serves a request checks that it works."""
    for row in await database.fetch(GRANT, hash=digest):
        return Grant(token=Token(**_fields(row)), session=row["session"], system=row["system"])
    return None


async def listed(database: Database, session: str) -> list[ListedToken]:
    rows = await database.fetch(LIST, session=session)
    return [ListedToken(**_fields(row), confirmed=row["confirmed"]) for row in rows]


async def by_id(database: Database, session: str, token: str) -> Token | None:
    rows = await database.fetch(BY_ID, session=session, token=token)
    return next((Token(**_fields(row)) for row in rows), None)


async def not_working(database: Database, ids: Collection[str]) -> set[str]:
    ((working,),) = await database.fetch(WORKING, ids=list(ids))
    return set(ids).difference(working or ())


async def revoke(database: Database, session: str, token: str) -> bool:
    """Revoke a token, if it exists. This waits for any append under way, and every later one knows of it."""
    async with database.connection() as connection, connection.transaction():
        await LOCK_SESSION.run(connection, session=session)
        if revoked := bool(await REVOKE.run(connection, session=session, token=token)):
            await TELL_OTHERS.run(connection, of=session, token=token)
    return revoked


async def confirm(database: Database, session: str | None) -> int:
    """Let the restored tokens of a session work, or those of every session. Counts them."""
    return len(await database.fetch(CONFIRM if session else CONFIRM_ALL, BULK_SECONDS, of=session))


def _fields(row: asyncpg.Record) -> dict[str, Any]:
    return {"id": row["id"], "role": row["role"], "name": row["name"], "characters": tuple(row["characters"])}
