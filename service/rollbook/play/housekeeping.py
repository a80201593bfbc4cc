"""Deleting what is no longer wanted: erased sessions whose time is up, and other programs' snapshots."""

import asyncio
from contextlib import suppress

from rollbook.play.background import surviving
from rollbook.refusals import Unavailable
from rollbook.store import sessions, snapshots
from rollbook.store.database import Database

PAUSE_SECONDS = 3600


async def keep_house(database: Database) -> None:
    """Once when the process starts, and then every hour."""
    while True:
        with surviving(), suppress(Unavailable):
            await sessions.purge_expired(database)
            await snapshots.delete_foreign(database)
        await asyncio.sleep(PAUSE_SECONDS)
