"""Making sessions and tokens. A session appears whole, with the log that it starts from, or not at all."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncpg

from rollbook.chance import roll_die
from rollbook.history.deciding import decide
from rollbook.play.committing import stamp
from rollbook.play.seats import digest, mint
from rollbook.refusals import NotFound
from rollbook.store import sessions
from rollbook.store.copying import Draft
from rollbook.store.database import Connection, Database
from rollbook.store.rows import Rows
from rollbook.store.sessions import Role, Token
from rollbook_rules.core.messages import Actor, Command
from rollbook_rules.core.system import AnySystem
from rollbook_rules.data import Data


class Founded(Data):
    """The token is shown this once."""

    id: str
    gm_token: str


def no_such_session() -> NotFound:
    return NotFound("no_such_session", "There is no such session, or the token is for another.")


@asynccontextmanager
async def founding(
    database: Database, connection: Connection, name: str, system: AnySystem, origin: str | None = None
) -> AsyncIterator[tuple[Founded, Draft]]:
    """A session whose log the block fills. It is committed at the end of the block."""
    session, (token, secret) = secrets.token_hex(8), mint("gm", "GM")
    async with connection.transaction():
        await sessions.ADD_SESSION.run(connection, id=session, name=name, system=system.name, origin=origin)
        await sessions.add_token(connection, session, token, digest(secret))
        yield Founded(id=session, gm_token=secret), Draft(database, session, system, connection)


async def begin(database: Database, name: str, system: AnySystem, house_rules: Command | None) -> Founded:
    """House rules, if any are given, are the first action."""
    async with (
        database.connection() as connection,
        founding(database, connection, name, system) as (founded, draft),
    ):
        if house_rules:
            gm = Actor(name="GM", role="gm")
            version, _ = decide(system, system.initial_state(), house_rules, gm, 1, roll_die)
            rows = Rows.none()
            rows.add(founded.id, stamp("play", version))
            await draft.add(rows)
    return founded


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
