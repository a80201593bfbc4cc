"""NOTIFY between processes, of sessions to look at again. One may be lost: the poll finds it all."""

import asyncio
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress

from asyncpg import PostgresError
from sqlalchemy import Text, bindparam, func, select, text

from rollbook.history.log import NO_MARK, Head
from rollbook.refusals import Unavailable
from rollbook.store.database import Database, Query, translating_errors

CHANNEL = "rollbook"
PAUSE_SECONDS = 0.02
"""Between two notifications. NOTIFY takes a lock that every commit in the cluster waits behind."""
SESSIONS_PER_NOTIFY = 400

NOTIFY = Query(select(func.pg_notify(CHANNEL, bindparam("payload", type_=Text))))
MOVED = Query(
    text("""
    SELECT known.session
    FROM unnest(CAST(:sessions AS text[]), CAST(:marks AS text[])) AS known (session, mark)
    WHERE known.mark <> coalesce(
        (SELECT mark FROM actions WHERE session = known.session ORDER BY seq DESC LIMIT 1), :no_mark
    )
    """).bindparams(no_mark=NO_MARK)
)


class Notifier:
    """The sender and listener of this process's notifications, each of which names many sessions."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sender = secrets.token_hex(4)
        self._unsent: set[str] = set()
        self._pending = asyncio.Event()

    def notify(self, session: str) -> None:
        self._unsent.add(session)
        self._pending.set()

    async def send(self) -> None:
        # Behind a pooler nobody can listen.
        while await self._pending.wait():
            self._pending.clear()
            sessions, self._unsent = list(self._unsent), set()
            for start in range(0, 0 if self._database.shared else len(sessions), SESSIONS_PER_NOTIFY):
                payload = " ".join([self._sender, *sessions[start : start + SESSIONS_PER_NOTIFY]])
                with suppress(Unavailable, PostgresError):
                    await self._database.fetch(NOTIFY, payload=payload)
            await asyncio.sleep(PAUSE_SECONDS)

    async def listen(self, on_change: Callable[[list[str]], None]) -> None:
        def on_notify(connection: object, pid: int, channel: str, payload: object) -> None:
            sender, *sessions = str(payload).split(" ")
            if sender != self._sender:
                on_change(sessions)

        while not self._database.shared:
            with suppress(Unavailable, PostgresError), translating_errors():
                connection = await self._database.connect()
                try:
                    await connection.add_listener(CHANNEL, on_notify)
                    while not connection.is_closed():  # noqa: ASYNC110
                        await asyncio.sleep(1)
                finally:
                    connection.terminate()
            await asyncio.sleep(1)


async def moved(database: Database, heads: Mapping[str, Head]) -> list[str]:
    """The sessions whose head in the database is not the one given."""
    rows = await database.fetch(MOVED, sessions=list(heads), marks=[head.mark for head in heads.values()])
    return [row[0] for row in rows]
