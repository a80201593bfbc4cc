"""Connections, and queries that SQLAlchemy compiles once and asyncpg runs."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any, Self
from weakref import WeakSet

import asyncpg
from cachetools import TTLCache, cached
from sqlalchemy import ClauseElement
from sqlalchemy.dialects.postgresql.asyncpg import dialect

from rollbook.refusals import Outdated, Unavailable
from rollbook.store.connecting import LOST, open_connection
from rollbook.store.schema import SCHEMA
from rollbook.store.watchdog import Watchdog

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record] | asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Connection = asyncpg.Connection

CONNECT_SECONDS = 2
QUERY_SECONDS = 10
BULK_SECONDS = 600

REFUSED = (
    asyncpg.InsufficientResourcesError,
    asyncpg.InternalServerError,
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
    asyncpg.ObjectNotInPrerequisiteStateError,
    asyncpg.OperatorInterventionError,
    asyncpg.PostgresSystemError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.TransactionRollbackError,
    asyncpg.UndefinedColumnError,
    asyncpg.UndefinedObjectError,
    asyncpg.UndefinedTableError,
)
"""The database is stopping, starting, full, read-only or in the middle of a restore or a migration."""

logger = logging.getLogger("rollbook")


class Query:
    """A statement that is compiled once, and run with named values."""

    def __init__(self, statement: ClauseElement) -> None:
        compiled: Any = statement.compile(dialect=dialect())  # type: ignore[no-untyped-call]
        self.sql = str(compiled)
        self._names: list[str] = compiled.positiontup
        self._constants = {
            name: bind.value for bind, name in compiled.bind_names.items() if not bind.required
        }

    async def run(
        self, connection: Connection, seconds: float = QUERY_SECONDS, /, **values: object
    ) -> list[Any]:
        values = self._constants | values
        return await connection.fetch(self.sql, *[values[name] for name in self._names], timeout=seconds)


@contextmanager
def translating_errors() -> Iterator[None]:
    try:
        yield
    except (*LOST, *REFUSED) as error:
        _report(error)
        raise unavailable() from error


def unavailable() -> Unavailable:
    return Unavailable("database_unavailable", "The database is not available. Try again shortly.")


@cached(TTLCache(maxsize=100, ttl=10), key=type)
def _report(error: Exception) -> None:
    """Log an outage's cause, which clients are not told: each kind at most once in ten seconds."""
    logger.warning("The database is not available: %r", error)


class Database:
    """A pool of connections, with a watchdog.

    Behind a pooler such as PgBouncer, connections are `shared`: they keep no statements or settings.
    """

    def __init__(self, url: str, size: int = 8) -> None:
        self.url = url
        self.shared = False
        self._size = size
        self._connections: WeakSet[asyncpg.Connection[asyncpg.Record]] = WeakSet()
        self._watchdog = Watchdog(url, self._disconnect)

    async def __aenter__(self) -> Self:
        probe = await open_connection(self.url, CONNECT_SECONDS)
        # A pooler makes up the process id that it announces.
        self.shared = probe.get_server_pid() != await probe.fetchval("SELECT pg_backend_pid()")
        await probe.close()
        self._pool = await asyncpg.create_pool(
            connect=self.connect, reset=_skip_reset, min_size=0, max_size=self._size
        )
        self._watching = asyncio.create_task(self._watchdog.run())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._watching.cancel()
        self._pool.terminate()
        await asyncio.wait([self._watching])

    async def connect(self, *_: object, **__: object) -> asyncpg.Connection[asyncpg.Record]:
        if self._watchdog.silent:
            raise TimeoutError("The database has stopped answering")
        connection = await open_connection(self.url, CONNECT_SECONDS, statements=0 if self.shared else 200)
        self._connections.add(connection)
        await connection.set_type_codec(
            "json", schema="pg_catalog", format="binary", encoder=bytes, decoder=bytes
        )
        if not self.shared:
            # Every query has an index. A plan made while a table was tiny would go on scanning it.
            await connection.execute("SET enable_seqscan = off; SET jit = off", timeout=QUERY_SECONDS)
        return connection

    def require_own_schema(self) -> None:
        """Raise `Outdated` after a migration, which may give rows a meaning this program does not know."""
        if (found := self._watchdog.schema) != SCHEMA:
            error = Outdated(f"The database has schema {found}, and this Rollbook runs on {SCHEMA}")
            _report(error)
            raise error

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        self.require_own_schema()
        with translating_errors():
            async with self._pool.acquire(timeout=QUERY_SECONDS) as connection:
                try:
                    yield connection
                except asyncpg.InternalServerError:
                    # A restore that makes the tables anew leaves prepared statements naming dead types.
                    connection.terminate()
                    raise

    async def fetch(self, query: Query, seconds: float = QUERY_SECONDS, /, **values: object) -> list[Any]:
        async with self.connection() as connection:
            return await query.run(connection, seconds, **values)

    def _disconnect(self) -> None:
        """Fail every query under way, rather than let each wait out its own time limit."""
        logger.warning("The database has stopped answering")
        for connection in list(self._connections):
            connection.terminate()


async def _skip_reset(connection: object) -> None:
    """Do nothing in place of the pool's reset. No query leaves anything behind, so a round trip is saved."""
