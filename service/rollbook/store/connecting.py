"""Opening a connection to the Postgres at a URL."""

import asyncpg

LOST = (OSError, asyncpg.InterfaceError, asyncpg.InternalClientError, asyncpg.PostgresConnectionError)
"""The connection failed or timed out, so a statement may or may not have run."""


class UnusableDatabase(Exception):
    """Its message is one line for the operator, with no password in it."""


async def open_connection(
    url: str, seconds: float, statements: int = 0
) -> "asyncpg.Connection[asyncpg.Record]":
    """A connection that keeps this many prepared `statements`. It waits `seconds` for the server."""
    return await asyncpg.connect(url, timeout=seconds, statement_cache_size=statements)


async def connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    """A connection for an operator's command, which fails with `UnusableDatabase`."""
    try:
        return await open_connection(url, 5)
    except ValueError as error:
        # The parser's own words may quote a part of the password.
        form = (
            "postgresql://USER:PASSWORD@HOST:PORT/NAME, with any punctuation in the password percent-encoded"
        )
        raise UnusableDatabase(f"The database URL is not valid. Its form is {form}.") from error
    except (*LOST, asyncpg.PostgresError) as error:
        raise UnusableDatabase(f"Cannot reach the database: {one_line(error)}") from error


def one_line(error: BaseException | None) -> str:
    return " ".join(str(error).split()) or "it did not answer"
