"""Sessions and their tokens, which stand outside the story."""

from datetime import datetime
from typing import Literal

import asyncpg
from msgspec.structs import asdict
from sqlalchemy import Integer, bindparam, delete, func, insert, select, tuple_, update

from rollbook.store.database import BULK_SECONDS, Connection, Database, Query
from rollbook.store.log import SESSION
from rollbook.store.tables import actions, sessions, tokens
from rollbook_rules.data import Data
from rollbook_rules.refusal import Illegal

MAX_TOKENS = 2000
"""For each role, so that a session full of spectators can still be given a new GM."""

Role = Literal["gm", "player", "spectator"]


class Session(Data):
    """`seq` is the number of actions so far."""

    id: str
    name: str
    system: str
    created_at: datetime
    seq: int


class Token(Data):
    id: str
    role: Role
    name: str
    characters: tuple[str, ...] = ()


class Grant(Data):
    """A token, and the session that it opens."""

    token: Token
    session: str
    system: str


_seq = select(func.coalesce(func.max(actions.c.seq), 0)).where(actions.c.session == sessions.c.id)
_described = select(
    sessions.c.id,
    sessions.c.name,
    sessions.c.system,
    sessions.c.created_at,
    _seq.scalar_subquery().label("seq"),
)
_age = sessions.c.created_at, sessions.c.id
_live = tokens.c.revoked_at.is_(None)
_token = select(tokens.c.id, tokens.c.role, tokens.c.name, tokens.c.characters).where(_live)
_revoke = update(tokens).values(revoked_at=func.now()).where(tokens.c.session == bindparam("of"), _live)

ADD_SESSION = Query(insert(sessions).values({c: bindparam(c) for c in ("id", "name", "system", "origin")}))
SESSION_BY_ID = Query(_described.where(sessions.c.id == SESSION))
SESSIONS = Query(
    _described.where(tuple_(*_age) > tuple_(bindparam("at", type_=sessions.c.created_at.type), SESSION))
    .order_by(*_age)
    .limit(bindparam("limit", type_=Integer))
)
ERASE = Query(delete(sessions).where(sessions.c.id == SESSION).returning(sessions.c.id))
ADD_TOKEN = Query(
    insert(tokens).values({c: bindparam(c) for c in ("id", "session", "hash", "role", "name", "characters")})
)
LOCK_SESSION = Query(select(sessions.c.id).where(sessions.c.id == SESSION).with_for_update(key_share=True))
COUNT_TOKENS = Query(
    select(func.count()).where(tokens.c.session == SESSION, tokens.c.role == bindparam("role"), _live)
)
GRANT = Query(
    _token.add_columns(tokens.c.session, sessions.c.system)
    .join(sessions)
    .where(tokens.c.hash == bindparam("hash"))
)
TOKENS = Query(_token.where(tokens.c.session == SESSION).order_by(tokens.c.created_at, tokens.c.id))
TOKEN = Query(_token.where(tokens.c.session == SESSION, tokens.c.id == bindparam("token")))
REVOKE = Query(_revoke.where(tokens.c.id == bindparam("token")).returning(tokens.c.id))
REVOKE_ALL = Query(_revoke)


async def describe(database: Database, session: str) -> Session | None:
    return next((Session(**row) for row in await database.fetch(SESSION_BY_ID, session=session)), None)


async def listed(database: Database, at: datetime, session: str, limit: int) -> list[Session]:
    """The sessions made after `session`, which was made `at`."""
    return [Session(**row) for row in await database.fetch(SESSIONS, at=at, session=session, limit=limit)]


async def erase(database: Database, session: str) -> bool:
    """A trigger takes the log with it. Tokens die first, so that no append waits for the long delete."""
    await database.fetch(REVOKE_ALL, of=session)
    return bool(await database.fetch(ERASE, BULK_SECONDS, session=session))


async def add_token(connection: Connection, session: str, token: Token, digest: bytes) -> None:
    async with connection.transaction():
        await LOCK_SESSION.run(connection, session=session)
        ((held,),) = await COUNT_TOKENS.run(connection, session=session, role=token.role)
        if held >= MAX_TOKENS:
            detail = f"A session has at most {MAX_TOKENS:,} tokens of each role. Revoke one first."
            raise Illegal("too_many_tokens", detail)
        await ADD_TOKEN.run(connection, session=session, hash=digest, **asdict(token))


async def grant_for(database: Database, digest: bytes) -> Grant | None:
    for row in await database.fetch(GRANT, hash=digest):
        return Grant(token=_token_from(row), session=row["session"], system=row["system"])
    return None


async def tokens_of(database: Database, session: str) -> list[Token]:
    return [_token_from(row) for row in await database.fetch(TOKENS, session=session)]


async def token_by_id(database: Database, session: str, token: str) -> Token | None:
    return next(map(_token_from, await database.fetch(TOKEN, session=session, token=token)), None)


async def revoke(database: Database, session: str, token: str) -> bool:
    return bool(await database.fetch(REVOKE, of=session, token=token))


def _token_from(row: asyncpg.Record) -> Token:
    return Token(id=row["id"], role=row["role"], name=row["name"], characters=tuple(row["characters"]))
