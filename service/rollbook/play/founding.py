"""Making sessions and tokens. A session appears whole, with the log that it starts from, or not at all."""

import secrets
from collections.abc import AsyncIterable, AsyncIterator

import asyncpg

from rollbook.history.deciding import decide
from rollbook.play.committing import roll_die, stamp
from rollbook.play.seats import digest, mint
from rollbook.refusals import NotFound
from rollbook.store import sessions
from rollbook.store.database import Database
from rollbook.store.rows import Rows
from rollbook.store.sessions import Grant, Role, Token
from rollbook_rules.core.messages import Actor, Command
from rollbook_rules.core.system import AnySystem
from rollbook_rules.data import Data


class Founded(Data):
    """The token is shown this once."""

    id: str
    gm_token: str


def new_session_id() -> str:
    return secrets.token_hex(8)


def no_such_session() -> NotFound:
    return NotFound("no_such_session", "There is no such session, or the token is for another.")


async def found(
    database: Database, session: str, name: str, system: AnySystem, log: AsyncIterable[Rows]
) -> Founded:
    token, secret = mint("gm", "GM")
    grant = Grant(token=token, session=session, system=system.name)
    async with database.connection() as connection, connection.transaction():
        await sessions.create(connection, grant, digest(secret), name, log)
    return Founded(id=session, gm_token=secret)


async def begin(database: Database, name: str, system: AnySystem, house_rules: Command | None) -> Founded:
    """House rules, if any are given, are the first action."""
    session = new_session_id()

    async def log() -> AsyncIterator[Rows]:
        if house_rules:
            gm = Actor(name="GM", role="gm")
            version, _ = decide(system, system.initial_state(), house_rules, gm, 1, roll_die)
            rows = Rows.none()
            rows.add(session, stamp("play", version))
            yield rows

    return await found(database, session, name, system, log())


async def issue(
    database: Database, session: str, role: Role, name: str, characters: tuple[str, ...]
) -> tuple[Token, str]:
    token, secret = mint(role, name, characters)
    try:
        async with database.connection() as connection:
            await sessions.add_token(connection, session, token, digest(secret))
    except asyncpg.ForeignKeyViolationError:
        raise no_such_session() from None
    return token, secret
