"""The database's watchdog: whether it still answers, and whether another program has migrated it.

One that is down refuses, but a frozen one hangs.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import asyncpg

from rollbook.store.connecting import open_connection
from rollbook.store.schema import SCHEMA, VERSION_TABLE

PAUSE_SECONDS = 1
SILENCE_SECONDS = 3
SLICES = 12
"""Silence is counted in slices, so that a pause of this process is not blamed on the database."""


class Watchdog:
    """A loop that queries the database each second, and calls `on_silence` if it hangs.

    It has a connection of its own, so a slow query or a busy pool is not taken for silence.
    """

    def __init__(self, url: str, on_silence: Callable[[], None]) -> None:
        self.silent = False
        self.schema = SCHEMA
        self._url = url
        self._on_silence = on_silence
        self._connection: asyncpg.Connection[asyncpg.Record] | None = None

    async def run(self) -> None:
        try:
            while True:
                self.silent = not await self._answers()
                if self.silent:
                    self._disconnect()
                    self._on_silence()
                else:
                    await asyncio.sleep(PAUSE_SECONDS)
        finally:
            self._disconnect()

    async def _answers(self) -> bool:
        asking = asyncio.create_task(self._ask())
        try:
            for _ in range(SLICES):
                await asyncio.wait([asking], timeout=SILENCE_SECONDS / SLICES)
                if asking.done():
                    return True
            return False
        finally:
            asking.cancel()

    async def _ask(self) -> None:
        # An error is an answer too, and requests get their own just as quickly.
        with suppress(Exception):
            if self._connection is None or self._connection.is_closed():
                self._connection = await open_connection(self._url, 2 * SILENCE_SECONDS)
            self.schema = await self._connection.fetchval(f"SELECT version_num FROM {VERSION_TABLE}")

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.terminate()
