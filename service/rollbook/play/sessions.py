"""Making sessions and tokens. A session appears whole, with the log that it starts from, or not at all."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rollbook.history.deciding import decide
from rollbook.models import Model
from rollbook.play.access import digest, new_token
from rollbook.play.committing import new_action
from rollbook.randomness import roll_die
from rollbook.store import sessions, tokens
from rollbook.store.copying import Draft
from rollbook.store.database import Connection, Database
from rollbook.store.rows import Rows
from rollbook.store.tokens import Role, Token
from rollbook_rules.engine.messages import Actor, Command
from rollbook_rules.engine.system import AnySystem


class CreatedSession(Model):
    """A new session, with its first GM token, which is shown this once."""

    id: str
    gm_token: str


@asynccontextmanager
async def creating(
    database: Database, connection: Connection, name: str, system: AnySystem, origin: str | None = None
) -> AsyncIterator[tuple[CreatedSession, Draft]]:
    """Create a session whose log the block fills. It is committed at the end of the block."""
    session, (token, secret) = secrets.token_hex(8), new_token("gm", "GM")
    async with connection.transaction():
        await sessions.ADD.run(connection, id=session, name=name, system=system.name, origin=origin)
        await tokens.add(connection, session, token, digest(secret))
        yield CreatedSession(id=session, gm_token=secret), Draft(database, session, system, connection)


async def create(
    database: Database, name: str, system: AnySystem, house_rules: Command | None
) -> CreatedSession:
    """Create a session. House rules, if any are given, are its first action."""
    async with (
        database.connection() as connection,
        creating(database, connection, name, system) as (created, draft),
    ):
        if house_rules:
            gm = Actor(name="GM", role="gm")
            version, _ = decide(system, system.initial_state(), house_rules, gm, 1, roll_die)
            await draft.add(Rows.of(created.id, new_action("play", version)))
    return created


async def issue_token(
    database: Database, session: str, role: Role, name: str, characters: tuple[str, ...]
) -> tuple[Token, str]:
    token, secret = new_token(role, name, characters)
    async with database.connection() as connection:
        await tokens.add(connection, session, token, digest(secret))
    return token, secret
